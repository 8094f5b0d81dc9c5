// Time from launching the built command to its first model request, at a server on loopback.
// Usage: npm run build && npx tsx bench/launch.ts [RUNS] [MAIN], where MAIN is another build's dist/cli/main.js.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const runs = Number(process.argv[2] ?? 15);
const main = process.argv[3] ?? fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));

const server = createServer((request, response) => {
  if (request.method === "POST") server.emit("asked", performance.now());
  else response.writeHead(request.url === "/compat/models" ? 200 : 404).end('{ "data": [{ "id": "alpha" }] }');
});
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

const home = mkdtempSync(join(tmpdir(), "colosseum-launch-"));
const baseUrls = { compat: `${url}/compat`, anthropic: url, openai: url, ollama: url, wikipedia: url };
writeFileSync(join(home, "config.json"), JSON.stringify({ baseUrls }));
const env = { HOME: home, COLOSSEUM_HOME: home, ANTHROPIC_API_KEY: "bench-key", OPENAI_API_KEY: "bench-key" };

async function launch(args: string[]): Promise<number> {
  const start = performance.now();
  const child = spawn(process.execPath, args, { env, cwd: home, stdio: "ignore" });
  const exit = once(child, "exit");
  const early = exit.then(() => Promise.reject(new Error(`It ended with no request: ${args.join(" ")}`)));
  const [asked] = await Promise.race([once(server, "asked"), early]);
  child.kill("SIGKILL");
  await exit;
  return asked - start;
}

const ask = (...flags: string[]) => [main, "Is a tomato a fruit?", ...flags];
const CASES = {
  "Node alone, one request": ["-e", `http.request("${url}", { method: "POST" }).end()`],
  "compat, no search": ask("-m", "compat:alpha", "--search", "none"),
  "compat, Wikipedia": ask("-m", "compat:alpha"),
  "Anthropic and OpenAI, Wikipedia": ask("-m", "anthropic", "-m", "openai"),
};

try {
  const rows = [];
  for (const [name, args] of Object.entries(CASES)) {
    const times: number[] = [];
    for (let run = 0; run < runs; run++) times.push(Math.round(await launch(args)));
    times.sort((a, b) => a - b);
    rows.push({ case: name, "least ms": times[0], "median ms": times[runs >> 1], "most ms": times.at(-1) });
  }
  console.table(rows);
} finally {
  server.close();
  rmSync(home, { recursive: true, force: true });
}

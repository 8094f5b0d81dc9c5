// The rate and memory of `colosseum batch`, against scripted models that answer every call after a fixed delay.
// Usage: npm run build && npx tsx bench/batch.ts [DEBATES=1000] [AT_A_TIME=200] [DELAY_MS=1000] [--contested]
//        [--profile FOLDER]
// This process is the models' server, and the built command is its child. The ideal is a debate's chain of calls,
// which one debate alone shows first, times the delay, for every wave of AT_A_TIME debates.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import type { Script } from "../src/testing/script.ts";
import { scriptedReply } from "../src/testing/scripted.ts";

const MAIN = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';
const NOTES = [
  "The Harwick bridge reopened to lorries after its deck was rebuilt.",
  "Hauliers confirm that lorries cross the reopened Harwick bridge every morning.",
  "Engineers cleared the reopened Harwick bridge for lorries of any legal weight.",
];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { contested: { type: "boolean" }, profile: { type: "string" } },
});
const [debates = 1000, atATime = 200, delayMs = 1000] = positionals.map(Number);
const sideOf = (passage: string) => (passage.includes("reopened") ? "yes" : null);
const first = flags.contested ? "no" : "yes";
const scripts: Record<string, Script> = {
  alpha: { stance: first, sideOf },
  beta: { stance: first, sideOf },
  gamma: { stance: "yes", sideOf },
};

const seen = { calls: 0, longestChain: 0 };
const server = createServer(async (request, response) => {
  const send = (body: unknown) => response.setHeader("content-type", "application/json").end(JSON.stringify(body));
  if (request.method === "GET") return send({ data: Object.keys(scripts).map((id) => ({ id, owned_by: "scripted" })) });
  const [due, chain] = [sleep(delayMs), seen.longestChain + 1];
  const { model, messages, response_format, task } = JSON.parse(await text(request));
  const call = {
    name: response_format.json_schema.name,
    prompt: messages.at(-1).content,
    data: task,
    schema: response_format.json_schema.schema,
  };
  const content = await scriptedReply(scripts[model] ?? {}, call);
  await due;
  seen.calls++;
  seen.longestChain = Math.max(seen.longestChain, chain);
  return send({ choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] });
});
server.keepAliveTimeout = 60_000;
await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");

async function runBatch(count: number, profile?: string) {
  const cwd = mkdtempSync(join(tmpdir(), "colosseum-bench-"));
  const questions = Array.from({ length: count }, (_, index) => `Is the Harwick bridge open to lorry ${index + 1}?`);
  writeFileSync(join(cwd, "questions.txt"), questions.join("\n"));
  for (const [index, note] of NOTES.entries()) writeFileSync(join(cwd, `${index}.md`), note);
  const args = [
    ...(profile ? ["--cpu-prof", "--cpu-prof-dir", resolve(profile)] : []),
    ...["--import", REPORT_USAGE, MAIN, "batch", "questions.txt", "--quiet"],
    ...["--concurrency", String(atATime), "--max-cost", String(2 * count)],
    ...["--base-url", `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`],
    ...Object.keys(scripts).flatMap((name) => ["-m", `compat:${name}`]),
    ...NOTES.flatMap((_, index) => ["--sources", `${index}.md`]),
  ];
  const started = performance.now();
  const child = spawn(process.execPath, args, { cwd, env: { HOME: cwd, COLOSSEUM_HOME: join(cwd, "data"), PATH: "" } });
  const [errors, closed] = [text(child.stderr), once(child, "close")];
  let decided = 0;
  for await (const line of createInterface(child.stdout)) if (JSON.parse(line).outcome === "decided") decided++;
  const [code] = await closed;
  const seconds = (performance.now() - started) / 1000;
  rmSync(cwd, { recursive: true });
  if (code !== 0 || decided < count) throw new Error(`${decided} of ${count} were decided. ${await errors}`);
  return { seconds, usage: JSON.parse((await errors).trim().split("\n").at(-1) ?? "") as NodeJS.ResourceUsage };
}

try {
  await runBatch(1);
  const { calls, longestChain } = seen;
  const ideal = (Math.ceil(debates / atATime) * longestChain * delayMs) / 1000;
  const before = process.cpuUsage();
  const { seconds, usage } = await runBatch(debates, flags.profile);
  const { user, system } = process.cpuUsage(before);
  console.table({
    debates: `${debates}, ${atATime} at a time, ${delayMs} ms a call`,
    "calls a debate": `${((seen.calls - calls) / debates).toFixed(1)}, ${longestChain} in a row`,
    time: `${seconds.toFixed(1)} s with launch; ideal ${ideal.toFixed(1)} s`,
    "share of the ideal rate": `${((100 * ideal) / seconds).toFixed(0)}%`,
    "peak memory": `${Math.round(usage.maxRSS / 1024)} MB`,
    "CPU a debate": `${((usage.userCPUTime + usage.systemCPUTime) / 1000 / debates).toFixed(0)} ms`,
    "the models' server, besides": `${((user + system) / 1000 / debates).toFixed(0)} ms`,
  });
} finally {
  server.closeAllConnections();
  server.close();
}

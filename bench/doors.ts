// A debate with instant scripted models through each door, on a usual input and on ten times as much.
// Usage: npm run build && npx tsx bench/doors.ts [--door command|library|HTTP|MCP] [--input small|material|PDF|Korean]
import { readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { clientOf } from "../test/server/client.ts";
import { QUESTION, seat } from "../test/support/debates.ts";
import { stop } from "./asker.ts";
import { check, scratchEnvironment, startDaemon } from "./daemons.ts";
import { scripted, speakerOf } from "./peers/backends.ts";
import { INPUTS, type Input } from "./peers/inputs.ts";
import { MODELS, startMeter } from "./peers/meter.ts";
import { MAIN, modelFlags, runProcess } from "./peers/passes.ts";

const SCALE = 10;

/** Loaded into the door's process. On Linux, `maxRSS` starts from the parent's, so the kernel's own figure is read. */
const PROBE = `const fs = require("node:fs");
if (require("node:worker_threads").isMainThread) process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const kb = process.platform === "linux" ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1] : maxRSS;
  fs.writeFileSync(process.env.HOME + "/usage.json", JSON.stringify({ kb, cpu: userCPUTime + systemCPUTime }));
});`;

interface Job extends Pick<Input, "as"> {
  question: string;
  path: string;
  env: ReturnType<typeof scratchEnvironment>;
}

const { baseUrl } = await startMeter(scripted(speakerOf(MODELS.map(() => seat("yes")))));
const FLAGS = [...modelFlags(baseUrl), "--search", "none"];

/** Each starts a process, has it debate, ends it, and returns the answer. */
const DOORS: Record<string, (job: Job) => Promise<string>> = {
  async command({ question, as, path, env }) {
    const { stdout } = await runProcess(process.execPath, [MAIN, question, ...FLAGS, `--${as}`, path, "--json"], env);
    return JSON.parse(stdout).answer;
  },
  async library({ question, as, path, env }) {
    const options = {
      models: MODELS.map((model) => `compat:${model}`),
      baseUrl,
      seed: 1,
      search: "none",
      [as]: [path],
    };
    const program = `import { debate } from "${new URL("../dist/index.js", import.meta.url)}";
      console.log((await debate(...${JSON.stringify([question, options])})).answer);`;
    writeFileSync(join(env.HOME, "program.mjs"), program);
    return (await runProcess(process.execPath, ["program.mjs"], env)).stdout;
  },
  async HTTP({ question, as, path, env }) {
    const server = await startDaemon(["serve", "--port", "0", ...FLAGS], env, "stdout");
    const api = clientOf(server.line);
    const upload = await fetch(`${api.url}/api/documents?name=${basename(path)}`, {
      method: "POST",
      headers: { "content-type": "application/octet-stream" },
      body: readFileSync(path),
    });
    const { id } = await api.debate({
      question,
      [as === "context" ? "material" : "attachments"]: [await upload.json()],
    });
    const verdict = await api.get(`/api/runs/${id}`);
    await server.stop("SIGTERM");
    return verdict.body.answer;
  },
  async MCP({ question, as, path, env }) {
    const client = new Client({ name: "bench", version: "1.0.0" });
    const args = [MAIN, "mcp", ...FLAGS, "--folder", join(path, "..")];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }));
    const call = async (name: string, request: Record<string, unknown>) => {
      const { structuredContent, content } = await client.callTool({ name, arguments: request });
      return (structuredContent ?? { status: "failed", answer: JSON.stringify(content) }) as Record<string, string>;
    };
    let reply = await call("debate", { question, [as === "context" ? "files" : "sources"]: [path] });
    while (reply.status === "preparing" || reply.status === "running")
      reply = await call("get_debate", { id: reply.id });
    await client.close();
    return reply.answer ?? String(reply.next);
  },
};

async function measure(door: string, input: Input, scale: number) {
  const files = scratchEnvironment(tmpdir()).HOME;
  const [path, probe, content] = [join(files, input.file), join(files, "probe.cjs"), input.content(scale)];
  writeFileSync(path, content);
  writeFileSync(probe, PROBE);
  const env = scratchEnvironment(tmpdir(), { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` });
  const start = performance.now();
  const answer = await DOORS[door]?.({ question: input.question ?? QUESTION, as: input.as, path, env });
  const ms = Math.round(performance.now() - start);
  if (!answer?.includes(input.fact)) throw new Error(`${door} did not find the last line of ${input.file}: ${answer}`);
  const usage = JSON.parse(readFileSync(join(env.HOME, "usage.json"), "utf8"));
  const kB = Math.ceil(Buffer.byteLength(content) / 1000);
  return { kB, "wall ms": ms, "CPU ms": Math.round(usage.cpu / 1000), "peak MB": Math.round(usage.kb / 1024) };
}

const { values } = parseArgs({ options: { door: { type: "string" }, input: { type: "string" } } });
function chosen<Item>(items: Record<string, Item>, flag: "door" | "input") {
  const entries = Object.entries(items).filter(([name]) => name === (values[flag] ?? name));
  return entries.length > 0 ? entries : stop(`--${flag} takes one of ${Object.keys(items).join(", ")}.`);
}

const rows = [];
for (const [door] of chosen(DOORS, "door"))
  for (const [name, input] of chosen(INPUTS, "input")) {
    const usual = await measure(door, input, 1);
    rows.push({ door, input: name, ...usual });
    if (name === "small") continue;
    const large = await measure(door, input, SCALE);
    rows.push({ door, input: `${name} x${SCALE}`, ...large });
    const growth = (["wall ms", "CPU ms", "peak MB"] as const).map((column) => large[column] / usual[column]);
    const [wall, cpu, memory] = growth.map((times) => times.toFixed(1));
    check(Math.max(...growth) <= SCALE, `${door}, ${name} x${SCALE}: wall x${wall}, CPU x${cpu}, memory x${memory}`);
  }
console.table(rows);
console.log(`Each row is a fresh process, from launch to exit. The small rows show the fixed cost.
MCP indexes the PDF and the Korean page in a second process, which only the wall time includes.`);

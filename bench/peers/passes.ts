// One run of a tool, in a scratch home and an environment that holds only the loopback servers' addresses.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Verdict } from "../../src/index.ts";
import { scratchEnvironment } from "../daemons.ts";
import { type Backend, type Call, MODELS, type Span, startMeter } from "./meter.ts";
import { paragraphsOf, startSites } from "./sites.ts";
import { type Fact, QUESTION } from "./story.ts";
import type { Peer } from "./tools.ts";

export const MAIN = join(import.meta.dirname, "../../dist/cli/main.js");

/** In the scratch home: the same pages as files. */
export const PAGES_FOLDER = "pages";

// Each scratch home adds an exit listener.
process.setMaxListeners(0);

export interface Pass {
  start: number;
  end: number;
  /** When the provisional answer was printed. */
  provisional: number | undefined;
  calls: Call[];
  web: Span[];
  ending: string;
}

export const modelFlags = (baseUrl: string) => [
  ...MODELS.flatMap((model) => ["-m", `compat:${model}`]),
  ...["--base-url", baseUrl, "--seed", "1"],
];

export async function runProcess(command: string, args: string[], env: { HOME: string }) {
  const start = performance.now();
  const child = spawn(command, args, { env, cwd: env.HOME, stdio: ["ignore", "pipe", "pipe"] });
  let stderr = "";
  let provisional: number | undefined;
  child.stderr.setEncoding("utf8").on("data", (chunk) => {
    stderr += chunk;
    if (stderr.includes("Provisional answer")) provisional ??= performance.now();
  });
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (code !== 0) throw new Error(`${command} exited with ${code}:\n${stderr.slice(-2000)}`);
  return { start, end: performance.now(), provisional, stdout };
}

export async function runColosseum(backend: Backend, facts: Fact[], flags: string[], hasDelays: boolean) {
  const { baseUrl, calls } = await startMeter(backend);
  const { searchUrl, origins, spans } = await startSites(facts, hasDelays);
  const env = scratchEnvironment(tmpdir());
  const baseUrls = { searxng: searchUrl, wikipedia: searchUrl, ollama: searchUrl };
  writeFileSync(
    join(env.HOME, "config.json"),
    JSON.stringify({ search: ["searxng"], baseUrls, privateOrigins: origins }),
  );
  mkdirSync(join(env.HOME, PAGES_FOLDER));
  for (const [page, fact] of facts.entries())
    writeFileSync(join(env.HOME, PAGES_FOLDER, `issue-${page}.md`), paragraphsOf(page, fact).join("\n\n"));
  const args = [MAIN, QUESTION, ...modelFlags(baseUrl), "--json", ...flags];
  const { stdout, ...times } = await runProcess(process.execPath, args, env);
  const verdict: Verdict = JSON.parse(stdout);
  return { ...times, calls, web: spans, ending: `${verdict.outcome}, ${verdict.confidence.level}`, verdict };
}

/** Null if it is not installed. Importing it also warms the disk's cache before it is timed. */
export function versionOf({ name, imports }: Peer, python: string): string | null {
  const env = scratchEnvironment(tmpdir());
  const program = `${imports}\nfrom importlib.metadata import version; print(version("${name}"))`;
  const { status, stdout } = spawnSync(python, ["-c", program], { env, cwd: env.HOME, encoding: "utf8" });
  return status === 0 ? stdout.trim() : null;
}

export async function runPeer(peer: Peer, python: string, backend: Backend): Promise<Pass> {
  const { baseUrl, calls } = await startMeter(backend);
  const scratch = scratchEnvironment(tmpdir());
  for (const [name, content] of Object.entries(peer.files?.(baseUrl) ?? {}))
    writeFileSync(join(scratch.HOME, name), content);
  const program = `${peer.imports}\nimport sys; question, *models = sys.argv[1:]${peer.program}\nprint(agreed)`;
  const env = { ...scratch, ...peer.env(baseUrl, scratch.HOME) };
  const { stdout, ...times } = await runProcess(python, ["-c", program, QUESTION, ...MODELS], env);
  return { ...times, calls, web: [], ending: stdout.trim().endsWith("True") ? "consensus" : "no consensus" };
}

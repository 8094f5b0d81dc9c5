import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import type { ModelSettings } from "../model.ts";
import { commonEnv, type Env } from "./environment.ts";
import { readIfPresent } from "./reading.ts";

/** One run of a program. File names are relative to a private folder that lasts as long as the run. */
export interface Invocation {
  args: string[];
  /** Added to the common variables; nothing else of the user's environment is passed on. */
  env?: Env;
  input?: string;
  files?: Record<string, string>;
  /** Links to the user's login files, so that a refreshed token lands in the original. */
  links?: Record<string, string>;
  /** A file that the program writes, returned as `Output.collected`. */
  collect?: string;
}

export interface Output {
  stdout: string;
  stderr: string;
  collected: string;
  /** Null when a signal ended the program. */
  exitCode: number | null;
  /** The limit that made us end it. */
  exceeded?: "time" | "output" | undefined;
}

export interface Limits {
  timeoutMs: number;
  signal?: AbortSignal;
}

export const MAX_OUTPUT_BYTES = 32 * 2 ** 20;

// Its input closes when this process ends, however it ends, so no signal handler is needed and SIGKILL is covered.
const WATCHDOG = 'read -r _; kill -s KILL -- "-$1"; command -p rm -rf -- "$2"';

/** Runs a program in an empty folder and its own process group, and leaves neither behind. */
export async function runSealed(
  program: string,
  invoke: (folder: string) => Invocation,
  settings: ModelSettings,
  limits: Limits,
): Promise<Output> {
  // Not the shared temporary folder: CLIs read configuration from the folders above their own.
  const parent = resolve(settings.home, "cli");
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(parent, "call-"));
  try {
    const invocation = invoke(folder);
    await furnish(folder, invocation);
    const env = {
      ...commonEnv(settings.env),
      TMPDIR: join(folder, "tmp"),
      GIT_CEILING_DIRECTORIES: folder,
      ...invocation.env,
    };
    const output = await runGroup(program, { ...invocation, env }, folder, limits);
    return { ...output, collected: invocation.collect ? await readIfPresent(join(folder, invocation.collect)) : "" };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function furnish(folder: string, { files = {}, links = {} }: Invocation): Promise<void> {
  const folders = ["work", "tmp", ...Object.keys({ ...files, ...links }).map(dirname)];
  for (const name of new Set(folders)) await mkdir(join(folder, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text, { mode: 0o600 });
  for (const [name, target] of Object.entries(links)) await symlink(resolve(target), join(folder, name));
}

async function runGroup(program: string, { args, env, input }: Invocation, folder: string, limits: Limits) {
  const { signal, timeoutMs } = limits;
  signal?.throwIfAborted();
  const child = spawn(program, args, { cwd: join(folder, "work"), env, detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", String(pid), folder], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });

  let exceeded: Output["exceeded"];
  const stop = (limit?: Output["exceeded"]) => {
    exceeded ??= limit;
    killGroup(pid);
    // A process that left the group could hold these open for ever.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const abort = () => stop();
  const timer = setTimeout(stop, timeoutMs, "time");
  signal?.addEventListener("abort", abort);
  const stdout = gather(child.stdout, () => stop("output"));
  const stderr = gather(child.stderr, () => stop("output"));
  child.once("exit", () => killGroup(pid));
  // A program may exit without reading its input; its exit code and output then tell why.
  child.stdin.on("error", () => {}).end(input);
  try {
    await Promise.all([once(child, "close"), once(watchdog, "spawn")]);
    signal?.throwIfAborted();
    return { stdout: stdout(), stderr: stderr(), exitCode: child.exitCode, exceeded };
  } finally {
    if (child.exitCode === null && child.signalCode === null) stop();
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    watchdog.kill("SIGKILL");
  }
}

function gather(stream: Readable, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on("data", (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) onOverflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group is empty already.
  }
}

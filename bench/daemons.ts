import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { firstLine } from "../test/server/client.ts";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");

export const NOTES = { name: "notes.md", text: "The Harwick bridge reopened to lorries after its deck was rebuilt." };

/** An environment that holds only a scratch home below `folder`, which is removed at exit. */
export function scratchEnvironment(folder: string, more: Record<string, string> = {}) {
  mkdirSync(folder, { recursive: true });
  const home = mkdtempSync(join(resolve(folder), "bench-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  return { HOME: home, COLOSSEUM_HOME: home, PATH: join(home, "bin"), ...more };
}

/** Starts the built command, and resolves when it has written its first line to `stream`. */
export async function startDaemon(args: string[], env: Record<string, string>, stream: "stdout" | "stderr") {
  const child = spawn(process.execPath, [MAIN, ...args], { env });
  const exited = once(child, "exit").then(([code]) => code as number | null);
  const kill = () => child.kill("SIGKILL");
  process.prependListener("exit", kill);
  exited.then(() => process.off("exit", kill));
  child.stderr.resume();
  const line: string = await Promise.race([
    firstLine(child[stream]),
    exited.then((code) => Promise.reject(new Error(`colosseum ${args[0]} exited with ${code}. Is it built?`))),
  ]);
  return {
    line,
    stop(signal: NodeJS.Signals) {
      child.kill(signal);
      return exited;
    },
  };
}

/** Prints a target's result, and fails the benchmark if it is missed. */
export function check(isMet: boolean, text: string): void {
  console.log(`${isMet ? "ok  " : "MISS"} ${text}`);
  if (!isMet) process.exitCode = 1;
}

export const quantile = (samples: number[], share: number) =>
  Math.round(samples.toSorted((a, b) => a - b)[Math.floor((samples.length - 1) * share)] ?? Number.NaN);

// Time and memory of the embedded default in two builds, on the same questions, in turn. Linux only.
// Usage: npx tsx bench/versions.ts FM2_FOLDER FROM TO CHECKOUT=DATA_FOLDER CHECKOUT=DATA_FOLDER
// FROM and TO count the questions of bench/debates.ts. Each data folder must hold the models already.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { shuffled } from "../src/referee/shuffle.ts";
import { halfOf } from "./recording.ts";

const [folder = "", from, to, ...builds] = process.argv.slice(2);
const rows = halfOf<{ question: string }>(join(folder, "questions.jsonl"), "reporting");
const TICKS_A_SECOND = 100;

/** A process and its children, which run the encoders. */
function usageOf(pid: string): { pid: string; cpu: number; megabytes: number }[] {
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  try {
    const [user, system] = read("stat").split(" ").slice(13, 15).map(Number) as [number, number];
    const megabytes = Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1] ?? 0) / 1024;
    const children = read(`task/${pid}/children`).split(" ").filter(Boolean);
    return [{ pid, cpu: (user + system) / TICKS_A_SECOND, megabytes }, ...children.flatMap(usageOf)];
  } catch {
    return [];
  }
}

for (const { question } of shuffled(rows, 2, (row) => row.question).slice(Number(from) - 1, Number(to)))
  for (const build of builds) {
    const [checkout = "", home] = build.split("=");
    const command = [join(checkout, "dist/cli/main.js"), question, "-m", "local", "--sources", join(folder, "corpus")];
    const started = performance.now();
    const child = spawn(process.execPath, [...command, "--seed", "1"], {
      env: { COLOSSEUM_HOME: home },
      stdio: "ignore",
    });
    const cpu = new Map<string, number>();
    let peak = 0;
    const watch = setInterval(() => {
      const all = usageOf(`${child.pid}`);
      for (const one of all) cpu.set(one.pid, one.cpu);
      peak = Math.max(
        peak,
        all.reduce((sum, { megabytes }) => sum + megabytes, 0),
      );
    }, 250);
    const [exit] = await once(child, "exit");
    clearInterval(watch);
    const [seconds, cpuSeconds] = [(performance.now() - started) / 1000, [...cpu.values()].reduce((a, b) => a + b, 0)];
    console.log(JSON.stringify({ checkout, question, exit, seconds, cpuSeconds, peakMegabytes: Math.round(peak) }));
  }

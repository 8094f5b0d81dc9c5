// Times the store: npm run build && npx tsx bench/store.ts FOLDER [DATABASE_URL]
// It writes below FOLDER, and fills the database if one is given, so name an empty one.
import { execFileSync, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { openStore } from "../src/store/open.ts";
import type { Store } from "../src/store/store.ts";

const QUESTIONS = ["Does remote work raise the output of a software team?", "원격 근무는 개발 팀의 생산성을 높이는가?"];
const ENDING = {
  status: "finished",
  outcome: "consensus",
  confidence: "MEDIUM",
  answer: "The studies disagree, and most rest on what people say of themselves. ".repeat(4),
  costUsd: 0.02,
} as const;

const clock = () => performance.timeOrigin + performance.now();
const row = (seq: number, size = 2000) => ({ seq, at: `${clock()}`, hash: "0".repeat(64), event: "x".repeat(size) });
const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));

async function create(store: Store, index: number, isFinished = false): Promise<string> {
  const question = `${QUESTIONS[index % 2]} case${index}`;
  const run = { id: randomUUID(), question, protocol: "colosseum", createdAt: new Date().toISOString() };
  await (isFinished ? store.create(run, [row(1, 200)], ENDING) : store.create(run, []));
  return run.id;
}

function report(name: string, samples: number[]): void {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor((sorted.length - 1) * share)]?.toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, worst ${at(1)} ms, of ${sorted.length}`);
}

async function time(name: string, repeats: number, work: () => Promise<unknown>): Promise<void> {
  const samples = [];
  while (samples.length < repeats) {
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  report(name, samples);
}

function opening(options: object): void {
  const script = `const start = performance.now();
    const { openStore } = await import(${JSON.stringify(new URL("../dist/store/open.js", import.meta.url))});
    await openStore(JSON.parse(process.env.OPTIONS));
    console.log(performance.now() - start);`;
  const env = { OPTIONS: JSON.stringify(options) };
  const launch = () => Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { env }));
  report("import and open, in a new process", times(9, launch));
}

async function appending(store: Store): Promise<void> {
  const leases = await Promise.all(times(200, async (index) => store.lease(await create(store, index))));
  const debates = () =>
    leases.map(async (lease) => {
      for (let seq = 1; seq <= 50; seq++) await lease.append(row(seq));
      await lease.release(ENDING);
    });
  await time("10,000 appends of 2 KB by 200 runs", 1, () => Promise.all(debates()));
}

async function writeSlowly(store: Store, ids: string[]): Promise<void> {
  const debate = async (id: string, index: number) => {
    const lease = await store.lease(id);
    await setTimeout(500 + index * 5);
    for (let seq = 1; seq <= 8; seq++) await lease.append(row(seq)).then(() => setTimeout(500));
    await lease.release(ENDING);
  };
  await Promise.all(ids.map(debate));
}

async function watching(store: Store, where: string, write: (ids: string[]) => Promise<unknown>): Promise<void> {
  const ids = await Promise.all(times(100, (index) => create(store, index)));
  const delays: number[] = [];
  const watch = async (id: string) => {
    for await (const { at } of store.watch(id, 0, new AbortController().signal)) delays.push(clock() - Number(at));
  };
  await Promise.all([write(ids), ...ids.map(watch)]);
  report(`append to watcher, 100 runs written in ${where}`, delays);
}

async function main(folder: string, databaseUrl: string | undefined): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const options = { home: mkdtempSync(join(folder, "store-")), databaseUrl };
  const store = await openStore(options);
  opening(options);
  await appending(store);
  await watching(store, "this process", (ids) => writeSlowly(store, ids));
  await watching(store, "another process", (ids) =>
    once(fork(import.meta.filename, { env: { WRITE: JSON.stringify({ options, ids }) } }), "exit"),
  );
  let stored = (await store.list({ limit: 1000 })).length;
  for (const size of [10_000, 100_000]) {
    for (; stored < size; stored += 8) await Promise.all(times(8, (index) => create(store, stored + index, true)));
    for (const search of ["", "remote team", "생산성", "absent", "없음"]) {
      await time(`${size} runs, list "${search}"`, 9, () => store.list({ search }));
    }
    const file = databaseUrl ? "" : ` from ${Math.round(statSync(join(options.home, "store/runs.db")).size / 1e6)} MB`;
    await time(`${size} runs, delete${file}`, 1, async () => store.delete(await create(store, 0, true)));
  }
  await store.close();
  rmSync(options.home, { recursive: true });
}

const [folder, databaseUrl] = process.argv.slice(2);
if (process.env.WRITE) {
  const { options, ids } = JSON.parse(process.env.WRITE);
  await writeSlowly(await openStore(options), ids);
} else if (folder) {
  await main(folder, databaseUrl);
} else {
  console.error("Name a folder to work in: npx tsx bench/store.ts FOLDER [DATABASE_URL]");
  process.exitCode = 2;
}

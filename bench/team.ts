// Tries workers with scripted models: npm run build && npx tsx bench/team.ts FOLDER [DEBATES] [faults|speed]
// It starts a PostgreSQL of its own on loopback, as .ci/postgres.sh does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { hashOf } from "../src/record/hash.ts";
import { dispatch } from "../src/run/dispatch.ts";
import { Engine } from "../src/run/engine.ts";
import { readEntries } from "../src/run/stored.ts";
import { QUESTION, seat } from "../test/support/debates.ts";
import { modelServer } from "../test/support/model-server.ts";
import { check, NOTES, quantile, scratchEnvironment, startDaemon } from "./daemons.ts";

const [folder, size = "200", only] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npx tsx bench/team.ts FOLDER [DEBATES] [faults|speed]");
const WORKERS = 4;
const QUICK_MS = 50;
/** From a run's last event to its first on the next worker, which includes the wait for a free place there. */
const PROMPT_MS = 10_000;
/** One fault for each, spread evenly over the debates. */
const FAULTS = ["SIGKILL", "SIGKILL", "fast", "SIGKILL", "SIGTERM", "immediate", "SIGKILL", "SIGKILL"] as const;
/** Few calls a second, so that the models are the limit even on two cores. */
const SPEED = { debates: 16, concurrency: 2, latencyMs: 1000 };

async function startPostgres() {
  const script = `source .ci/postgres.sh || exit; echo "$COLOSSEUM_TEST_DATABASE_URL"
    while read -r mode; do as_postgres "$postgres_bin/pg_ctl" -s -w -D data -l log -m "$mode" restart; echo; done`;
  const shell = spawn("bash", ["-c", script], {
    cwd: join(import.meta.dirname, ".."),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: shell.stdout })[Symbol.asyncIterator]();
  let url = "";
  while (!url.startsWith("postgres://")) {
    const { value, done } = await lines.next();
    if (done) throw new Error("PostgreSQL did not start.");
    url = value;
  }
  return {
    url,
    async restart(mode: string) {
      shell.stdin.write(`${mode}\n`);
      await lines.next();
    },
    async stop() {
      shell.stdin.end();
      await once(shell, "exit");
    },
  };
}

const postgres = await startPostgres();
const env = scratchEnvironment(folder, { COLOSSEUM_DATABASE_URL: postgres.url });
const engine = await Engine.open({ env });
const startWorker = (concurrency: number) => startDaemon(["worker", "--concurrency", `${concurrency}`], env, "stderr");
const startWorkers = (count: number, concurrency: number) =>
  Promise.all(Array.from({ length: count }, () => startWorker(concurrency)));

/** When each request reached the models' server. A step's seed tells it from the same step of another run. */
const arrivals = new Map<string, number[]>();
let latencyMs = QUICK_MS;
const models = await modelServer(
  { alpha: seat("yes"), beta: seat("yes"), gamma: seat("no") },
  {
    delayMs: () => latencyMs,
    async intercept({ model, prompt, body }) {
      const request = hashOf([`compat:${model}`, prompt, body.seed]);
      arrivals.set(request, [...(arrivals.get(request) ?? []), Date.now()]);
      models.calls.length = 0;
      return false;
    },
  },
);
const plan = await engine.plan({ models: models.models, baseUrl: models.baseUrl, attachments: [NOTES] });

const STALL_MS = 120_000;
const watchdog = setTimeout(() => {
  check(false, `no debate has ended for ${STALL_MS / 1000} s: one is lost, or a worker will not stop`);
  process.exit();
}, STALL_MS).unref();

/** Hands debates to the workers as a batch does, and resolves to the ids of all, however they ended. */
function debates(count: number, onEnd = () => {}): Promise<string[]> {
  const debate = async (seed: number) => {
    const id = await engine.create(QUESTION, { ...plan, seed });
    await dispatch(engine, id, plan.backends, new AbortController().signal).catch((error) =>
      console.error(error.message),
    );
    watchdog.refresh();
    onEnd();
    return id;
  };
  return new PQueue({ concurrency: 100 }).addAll(Array.from({ length: count }, (_, seed) => () => debate(seed)));
}

/** As in src/run/steps.ts. If the two drift apart, the audit finds calls that match no request. */
const seedOf = (runSeed: number, key: string) => Number.parseInt(hashOf([runSeed, key]).slice(0, 7), 16);

async function audit(ids: string[]): Promise<void> {
  const found = { verdicts: 0, steps: 0, unseen: 0, paidTwice: 0, cutShort: 0, rows: 0, bytes: 0 };
  const pauses: number[] = [];
  for (const [seed, id] of ids.entries()) {
    watchdog.refresh();
    const entries = await readEntries(engine.store, id);
    const verdicts = entries.filter(({ event }) => event.type === "finished").length;
    if (verdicts === 1 && (await engine.store.find(id)).status === "finished") found.verdicts++;
    found.rows += entries.length;
    found.bytes += Buffer.byteLength(JSON.stringify(entries));
    for (const [index, { event, at }] of entries.entries()) {
      if (event.type === "resumed") pauses.push(Date.parse(at) - Date.parse(entries[index - 1]?.at ?? at));
      if (event.type !== "called") continue;
      const times = arrivals.get(hashOf([event.model, event.prompt, seedOf(seed, event.key)])) ?? [];
      found.steps++;
      if (times.length === 0) found.unseen++;
      if (times.some((time) => time > Date.parse(at))) found.paidTwice++;
      else if (times.length > 1) found.cutShort++;
    }
  }
  check(found.verdicts === ids.length, `${found.verdicts} of ${ids.length} debates ended with exactly one verdict`);
  check(
    found.paidTwice + found.unseen === 0,
    `of ${found.steps} stored calls, ${found.paidTwice} were sent again once stored, and ${found.unseen} match no request`,
  );
  check(
    quantile(pauses, 0.5) <= PROMPT_MS,
    `${pauses.length} takeovers, after a median of ${quantile(pauses, 0.5)} ms, at worst ${quantile(pauses, 1)} ms`,
  );
  const each = (total: number) => Math.round(total / ids.length);
  console.log(`     ${found.cutShort} calls were cut short by a fault before they were stored, and sent again`);
  console.log(`     a debate: ${each(found.steps)} calls, ${each(found.rows)} rows, ${each(found.bytes / 1000)} kB`);
}

async function withFaults(count: number): Promise<void> {
  const workers = await startWorkers(WORKERS, 8);
  const start = performance.now();
  let ended = 0;
  const playing = debates(count, () => ended++);
  const codes = [];
  for (const [index, fault] of FAULTS.entries()) {
    while (ended < (count * (index + 1)) / (FAULTS.length + 2)) await sleep(20);
    console.log(
      `     after ${ended} debates: ${fault.startsWith("SIG") ? `${fault} to a worker` : `${fault} restart of PostgreSQL`}`,
    );
    if (fault === "fast" || fault === "immediate") await postgres.restart(fault);
    else {
      const code = await workers.shift()?.stop(fault);
      if (fault === "SIGTERM" || code !== null) codes.push(code);
      workers.push(await startWorker(8));
    }
  }
  const ids = await playing;
  console.log(`     ${count} debates in ${Math.round((performance.now() - start) / 1000)} s`);
  codes.push(...(await Promise.all(workers.map((worker) => worker.stop("SIGTERM")))));
  check(
    codes.every((code) => code === 0),
    `the workers that were not killed exited with ${codes.join(", ")}`,
  );
  await audit(ids);
}

async function secondsWith(count: number): Promise<number> {
  const workers = await startWorkers(count, SPEED.concurrency);
  // Each worker loads its code during these.
  latencyMs = QUICK_MS;
  await debates(2 * count * SPEED.concurrency);
  latencyMs = SPEED.latencyMs;
  const start = performance.now();
  const ids = await debates(SPEED.debates);
  const seconds = (performance.now() - start) / 1000;
  await Promise.all([...ids.map((id) => engine.verdict(id)), ...workers.map((worker) => worker.stop("SIGTERM"))]);
  return seconds;
}

async function speed(): Promise<void> {
  const [one, many] = [await secondsWith(1), await secondsWith(WORKERS)];
  check(
    one / many >= 3.5,
    `${WORKERS} workers are ${(one / many).toFixed(2)} times as fast as one: ${many.toFixed(1)} s against ${one.toFixed(1)} s for ${JSON.stringify(SPEED)}`,
  );
}

if (only !== "speed") await withFaults(Number(size));
if (only !== "faults") await speed();
await plan.backends.evidence.close();
await Promise.all([engine.close(), models.close()]);
await postgres.stop();

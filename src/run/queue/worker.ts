import { once, setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Interrupted, messageOf, RunError } from "../../record/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Engine } from "../engine.ts";
import { Journal } from "../journal.ts";
import { readEntries } from "../stored.ts";
import type { Queue } from "./queue.ts";

const SWEEP_MS = 1000;

/** Plays the runs that are handed to the workers until the signal aborts, then hands back those under way. */
export async function work(engine: Engine, concurrency: number, stop: AbortSignal): Promise<void> {
  const queue = await engine.queue();
  const over = new AbortController();
  const signal = AbortSignal.any([stop, over.signal]);
  setMaxListeners(0, signal);
  const { notify } = engine.settings;
  const unfinished = new Set<string>();

  const consumer = await queue.consume(concurrency, async (id) => {
    await take(engine, id, signal).catch((error) => notify(`${id}: ${messageOf(error)}`));
    if (signal.aborted) unfinished.add(id);
  });
  notify(`Waiting for debates, up to ${concurrency} at once.`);
  const sweeping = sweep(engine.store, queue, signal);
  try {
    if (!signal.aborted) await Promise.race([once(signal, "abort"), consumer.ended]);
    if (!stop.aborted) throw new RunError("The job queue stopped. Check the database, and start the worker again.");
    await consumer.stop();
    await queue.add([...unfinished], { first: true });
  } finally {
    over.abort();
    await sweeping;
  }
}

async function take(engine: Engine, id: string, signal: AbortSignal): Promise<void> {
  const { store, settings } = engine;
  if (signal.aborted || !(await store.adopt(id))) return;
  let hasBegun = false;
  try {
    const run = engine.play(id, undefined, { signal });
    hasBegun = await run.id.then(
      () => true,
      () => false,
    );
    const { outcome, confidence } = await run;
    settings.notify(`${id}: ${outcome}, ${confidence.level}`);
  } catch (error) {
    if (error instanceof Interrupted) return settings.notify(`${id}: ${signal.aborted ? "handed back" : "stopped"}`);
    if (!hasBegun) await fail(store, id, `A worker could not open this run. ${messageOf(error)}`);
    throw error;
  }
}

/** Nobody sees a worker's screen, so the cause goes into the journal. */
async function fail(store: Store, id: string, cause: string): Promise<void> {
  const lease = await store.lease(id);
  await new Journal(await readEntries(store, id), lease, () => {}).close({ type: "failed", cause });
}

/** The job engine would leave a killed worker's jobs locked for hours; the store knows much sooner. */
async function sweep(store: Store, queue: Queue, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // A look that fails is made up for by the next one.
    const stranded = await store.stranded().catch(() => []);
    if (stranded.length > 0) await queue.add(stranded, { first: true });
    await sleep(SWEEP_MS, undefined, { signal }).catch(() => {});
  }
}

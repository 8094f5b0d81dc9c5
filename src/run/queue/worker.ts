import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import pRetry from "p-retry";
import { Interrupted, messageOf, RunError } from "../../record/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Engine } from "../engine.ts";
import { openJournal } from "../journal.ts";
import type { Queue } from "./queue.ts";

const PAUSE_MS = 1000;
const LOOKS_WHEN_FULL = 30;

const pause = (signal: AbortSignal) => sleep(PAUSE_MS, undefined, { signal }).catch(() => {});

/** Plays the runs that are handed to the workers until the signal aborts, then hands back those under way. */
export async function work(engine: Engine, concurrency: number, signal: AbortSignal): Promise<void> {
  const { notify } = engine.settings;
  const queue = await engine.queue();
  // Debates outlast a database restart, which the job engine's runner does not, so they are counted here too.
  const playing = new PQueue({ concurrency });
  const unfinished: string[] = [];
  const play = (id: string) =>
    playing.add(async () => {
      await take(engine, id, signal).catch((error) => notify(`${id}: ${messageOf(error)}`));
      if (signal.aborted) unfinished.push(id);
    });

  notify(`Waiting for debates, up to ${concurrency} at once.`);
  const sweeping = sweep(engine.store, queue, () => playing.pending < concurrency, signal);
  while (!signal.aborted) {
    await queue.consume(concurrency, play, signal).catch((error) => notify(messageOf(error)));
    await pause(signal);
  }
  await Promise.all([playing.onIdle(), sweeping]);
  await queue.add(unfinished, "begun");
}

async function take(engine: Engine, id: string, signal: AbortSignal): Promise<void> {
  const { store, settings } = engine;
  if (signal.aborted || !(await store.adopt(id))) return;
  const run = engine.playAs(({ status }) => status, id, undefined, { signal });
  try {
    await run.id.catch(async (error) => {
      if (!signal.aborted) await fail(store, id, `A worker could not open this run. ${messageOf(error)}`, signal);
    });
    settings.notify(`${id}: ${await run}`);
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    settings.notify(`${id}: ${signal.aborted ? "handed back" : "cancelled"}`);
  }
}

/** Nobody sees a worker's screen, so the cause goes into the journal. */
async function fail(store: Store, id: string, cause: string, signal: AbortSignal): Promise<void> {
  const write = async () => {
    const { journal } = await openJournal(store, id, () => {});
    await journal.close({ type: "failed", cause });
  };
  // The run stays this worker's until that is stored, however long the database is away.
  const shouldRetry = ({ error }: { error: Error }) => error instanceof RunError;
  await pRetry(write, { retries: Number.POSITIVE_INFINITY, maxTimeout: PAUSE_MS, shouldRetry, signal });
}

/** The job engine would leave a killed worker's jobs locked for hours; the store knows much sooner. */
async function sweep(store: Store, queue: Queue, hasRoom: () => boolean, signal: AbortSignal): Promise<void> {
  // A look that fails is made up for by the next one.
  const none = () => [];
  for (let look = 1; !signal.aborted; look++) {
    // While this worker is full, a long wait is most likely just a long line.
    if (hasRoom() || look % LOOKS_WHEN_FULL === 0) await queue.add(await store.overdue().catch(none), "overdue");
    await queue.add(await store.orphans().catch(none), "begun");
    await pause(signal);
  }
}

import { Interrupted, RunError } from "../record/errors.ts";
import { fold } from "../record/fold.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import type { Store } from "../store/store.ts";
import type { Engine } from "./engine.ts";
import { howToResume } from "./execute.ts";
import type { Backends } from "./steps.ts";
import { readEntries } from "./stored.ts";

/** How long a worker is given to stop for a cancel, so that what the run spent is stored. */
const STOP_MS = 5000;

export const WAITS_FOR_WORKERS = "Debates wait for a `colosseum worker` on the same database.";

/** Leaves a queued run to the workers. It then outlives this process. */
export async function handOver(engine: Engine, id: string): Promise<void> {
  const queue = await engine.queue();
  await engine.store.handOver(id);
  await queue.add([id], "new");
}

/** Resolves when the run is neither queued nor running, or when the signal aborts. */
export async function untilOver(store: Store, id: string, signal: AbortSignal): Promise<void> {
  // No row comes after this one, so none is fetched.
  for await (const _ of store.watch(id, Number.MAX_SAFE_INTEGER, signal));
}

/** Cancels a run wherever it plays, and waits a moment for it to stop. */
export async function cancel(store: Store, id: string): Promise<void> {
  await store.cancel(id);
  await untilOver(store, id, AbortSignal.timeout(STOP_MS));
}

/** Takes a queued run to its verdict: here on SQLite, through the workers on PostgreSQL. An abort cancels it. */
export function dispatch(engine: Engine, id: string, backends: Backends, signal: AbortSignal): Promise<Verdict> {
  if (!engine.hasWorkers) return engine.play(id, backends, { signal });
  const { store } = engine;
  return engine.start(async (stopped) => {
    if (!stopped.aborted) await handOver(engine, id);
    await untilOver(store, id, stopped);
    if (stopped.aborted) await cancel(store, id);

    const { status } = await store.find(id);
    if (status === "finished") return engine.verdict(id);
    if (status !== "failed") throw new Interrupted(`Stopped. \`colosseum resume ${id}\` goes on from here.`);
    const state = fold(await readEntries(store, id));
    throw new RunError(`${state.failure} ${howToResume(state)}`);
  }, signal);
}

import { setImmediate as loopTurn } from "node:timers/promises";

/** How long runs may work before the store and the network are served again. */
const SLICE_MS = 25;

let sliceEnd: number | undefined;

/**
 * Waits until the runs that were ready earlier have done their work. Hundreds of runs are woken by one commit, and if
 * their work were interleaved, none would send its next call before all could: the thread and the models would idle in turn.
 */
export async function ownTurn(): Promise<void> {
  do {
    await loopTurn();
    if (sliceEnd !== undefined) continue;
    sliceEnd = performance.now() + SLICE_MS;
    setImmediate(() => {
      sliceEnd = undefined;
    });
  } while (performance.now() > sliceEnd);
}

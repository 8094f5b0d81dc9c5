import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "./page.ts";

/** Until this many pages are read, all are waited for. */
const PAGES_ENOUGH = 3;
/** How long any page may take. */
const LEAST_PATIENCE_MS = 600;
/** A page may take twice as long as is usual among those, and at most this much longer. */
const MOST_GRACE_MS = 1000;

export interface Loaded {
  page: Page;
  /** How long it took when it was fetched, which tells the network's pace even if it now comes from the cache. */
  tookMs: number;
}

export interface Read {
  loaded: Promise<Loaded>;
  /** When it began to load, which may have been for an earlier search. */
  since: number;
}

/** Like `Promise.allSettled`, but a page that takes much longer than the others has no outcome. */
export async function withoutSlowPages(reads: Read[]): Promise<(PromiseSettledResult<Loaded> | undefined)[]> {
  const outcomes: PromiseSettledResult<Loaded>[] = [];
  const times: number[] = [];
  let noteEnough = (_tookMs: number) => {};
  const allowedMs = new Promise<number>((resolve) => {
    noteEnough = resolve;
  }).then((tookMs) => Math.max(LEAST_PATIENCE_MS, tookMs + Math.min(tookMs, MOST_GRACE_MS)));

  async function settled({ loaded }: Read, rank: number): Promise<void> {
    const [outcome] = await Promise.allSettled([loaded]);
    outcomes[rank] = outcome;
    if (outcome.status !== "fulfilled") return;
    times.push(outcome.value.tookMs);
    // The middle one, since a slow page that has reached the cache is among the first to be read.
    if (times.length === PAGES_ENOUGH) noteEnough(times.toSorted((a, b) => a - b)[1] ?? 0);
  }

  async function overdue({ since }: Read): Promise<void> {
    const due = since + (await allowedMs);
    await sleep(Math.max(0, due - performance.now()), undefined, { ref: false });
  }

  await Promise.all(reads.map((one, rank) => Promise.race([settled(one, rank), overdue(one)])));
  return outcomes;
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "./page.ts";

/** Until this many pages are read, all are waited for. */
const PAGES_ENOUGH = 3;
/** How long any page may take, and on a slow network how long it may take beyond those. */
const PATIENCE_MS = 1000;

export interface Read {
  page: Promise<Page>;
  /** When it began to load, which may have been for an earlier search. */
  since: number;
}

/** Like `Promise.allSettled`, but a page that takes much longer than the others has no outcome. */
export async function withoutSlowPages(reads: Read[]): Promise<(PromiseSettledResult<Page> | undefined)[]> {
  const start = performance.now();
  const outcomes: PromiseSettledResult<Page>[] = [];
  let read = 0;
  let noteEnough = (_tookMs: number) => {};
  const allowedMs = new Promise<number>((resolve) => {
    noteEnough = resolve;
  }).then((tookMs) => Math.max(PATIENCE_MS, tookMs + Math.min(tookMs / 2, PATIENCE_MS)));

  async function settled({ page }: Read, rank: number): Promise<void> {
    const [outcome] = await Promise.allSettled([page]);
    outcomes[rank] = outcome;
    if (outcome.status === "fulfilled" && ++read === PAGES_ENOUGH) noteEnough(performance.now() - start);
  }

  async function overdue({ since }: Read): Promise<void> {
    const due = since + (await allowedMs);
    await sleep(Math.max(0, due - performance.now()), undefined, { ref: false });
  }

  await Promise.all(reads.map((one, rank) => Promise.race([settled(one, rank), overdue(one)])));
  return outcomes;
}

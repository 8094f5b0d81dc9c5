import type { Entry } from "../record/events.ts";
import type { Verdict } from "../record/verdict-schema.ts";

/** A run under way. Await it for the verdict, iterate it for its events from the first, or abort it. */
export interface Run<Result = Verdict> extends Promise<Result>, AsyncIterable<Entry> {
  /** Resolves once the run is stored. */
  readonly id: Promise<string>;
  /** Stops it with an `AbortError`. What it has finished is kept, so it can be resumed. */
  abort(): void;
}

export type Work<Result> = (signal: AbortSignal, onEntry: (entry: Entry) => void) => Promise<Result>;

export function startRun<Result>(work: Work<Result>, outer?: AbortSignal): Run<Result> {
  const own = new AbortController();
  const entries: Entry[] = [];
  let waiting: (() => void)[] = [];
  let isOver = false;
  const wake = () => {
    for (const resume of waiting) resume();
    waiting = [];
  };

  const result = work(outer ? AbortSignal.any([own.signal, outer]) : own.signal, (entry) => {
    entries.push(entry);
    wake();
  }).finally(() => {
    isOver = true;
    wake();
  });

  async function* iterate(): AsyncGenerator<Entry> {
    for (let next = 0; ; ) {
      const entry = entries[next];
      if (entry) {
        next++;
        yield entry;
      } else if (isOver) return void (await result);
      else await new Promise<void>((resume) => waiting.push(resume));
    }
  }

  const id = (async () => {
    for await (const { event } of iterate()) if (event.type === "started") return event.setup.id;
    throw new Error("The run ended before it started.");
  })();
  // A caller may use only one of the three; the others must not report the same failure as unhandled.
  for (const promise of [result, id]) promise.catch(() => {});
  return Object.assign(result, { id, abort: () => own.abort(), [Symbol.asyncIterator]: iterate });
}

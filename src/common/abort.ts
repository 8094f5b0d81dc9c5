import { setMaxListeners } from "node:events";

const OVER = new DOMException("The work is over.", "AbortError");

/** Gives up waiting when the signal aborts. The work itself goes on, as others may share it. */
export function untilAborted<T>(
  work: Promise<T>,
  signal: AbortSignal,
  reason: () => unknown = () => signal.reason,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const leave = () => reject(reason());
    if (signal.aborted) leave();
    signal.addEventListener("abort", leave);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
  });
}

/**
 * Runs `work` with a controller of its own, which aborts when one of `outers` does. `AbortSignal.any` would do, but it
 * is slow, and Node remembers on a signal all that were ever derived from it.
 */
export async function withOwnAbort<T>(outers: AbortSignal[], work: (own: AbortController) => Promise<T>): Promise<T> {
  const own = new AbortController();
  const follow = () => own.abort(outers.find(({ aborted }) => aborted)?.reason);
  for (const outer of outers) {
    if (outer.aborted) follow();
    setMaxListeners(0, outer);
    outer.addEventListener("abort", follow);
  }
  try {
    return await work(own);
  } finally {
    for (const outer of outers) outer.removeEventListener("abort", follow);
  }
}

/**
 * Makes a function that runs work under a time limit, and stops waiting even if the work ignores its signal. That
 * signal also aborts afterwards, to end whatever was left open, such as a body that was not read.
 */
export function timeLimited(lateness: (seconds: number) => Error) {
  return <T>(limitMs: number, outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>) =>
    withOwnAbort(outer ? [outer] : [], async (own) => {
      own.signal.throwIfAborted();
      const timer = setTimeout(() => own.abort(lateness(limitMs / 1000)), limitMs);
      try {
        return await untilAborted(work(own.signal), own.signal);
      } finally {
        clearTimeout(timer);
        own.abort(OVER);
      }
    });
}

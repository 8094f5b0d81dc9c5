/**
 * Runs `work` with a signal of its own that follows `outer`. Node remembers on a signal every `AbortSignal.any` that
 * was ever derived from it, so one that all the rows used directly would grow with each of their calls.
 */
export async function withOwnSignal<T>(outer: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const own = new AbortController();
  const follow = () => own.abort(outer.reason);
  if (outer.aborted) follow();
  outer.addEventListener("abort", follow);
  try {
    return await work(own.signal);
  } finally {
    outer.removeEventListener("abort", follow);
  }
}

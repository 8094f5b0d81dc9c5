import { LRUCache } from "lru-cache";
import { SharedWork } from "../../common/shared-work.ts";

const MAX_AGE_MS = 15 * 60_000;

interface Options<T> {
  /** The most characters to hold. */
  capacity: number;
  sizeOf(value: T): number;
  /** How long a failure is repeated without trying again. */
  failureMs?: number;
}

/** Shared work whose results are kept for a while. */
export class Memo<T> {
  readonly #options: Options<T>;
  readonly #settled: LRUCache<string, Promise<T>>;
  readonly #flights = new SharedWork<T>();

  constructor(options: Options<T>) {
    this.#options = options;
    this.#settled = new LRUCache({ max: 2000, maxSize: options.capacity, ttl: MAX_AGE_MS });
  }

  async get(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    return this.#settled.get(key) ?? this.#flights.join(key, signal, (shared) => this.#start(key, shared, work));
  }

  /** When the work that is under way for this key began, by `performance.now`. */
  since(key: string): number | undefined {
    return this.#flights.since(key);
  }

  #start(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { sizeOf, failureMs } = this.#options;
    const result = work(signal);
    const keep = (size: number, ttl?: number) => {
      if (!signal.aborted) this.#settled.set(key, result, { size: size + 1, ttl });
    };
    result.then(
      (value) => keep(sizeOf(value)),
      () => failureMs && keep(0, failureMs),
    );
    return result;
  }
}

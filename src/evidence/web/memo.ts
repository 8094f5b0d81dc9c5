import { LRUCache } from "lru-cache";
import { untilAborted } from "../../common/abort.ts";

const MAX_AGE_MS = 15 * 60_000;

interface Options<T> {
  /** The most characters to hold. */
  capacity: number;
  sizeOf(value: T): number;
  /** How long a failure is repeated without trying again. */
  failureMs?: number;
}

interface Flight<T> {
  result: Promise<T>;
  controller: AbortController;
  waiting: number;
  since: number;
}

/** Does each piece of work once for all who ask. The work is aborted only when the last of them has left. */
export class Memo<T> {
  readonly #options: Options<T>;
  readonly #settled: LRUCache<string, Promise<T>>;
  readonly #flights = new Map<string, Flight<T>>();

  constructor(options: Options<T>) {
    this.#options = options;
    this.#settled = new LRUCache({ max: 2000, maxSize: options.capacity, ttl: MAX_AGE_MS });
  }

  async get(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const settled = this.#settled.get(key);
    if (settled) return settled;
    const flight = this.#flights.get(key) ?? this.#start(key, work);
    flight.waiting++;
    try {
      return await untilAborted(flight.result, signal);
    } finally {
      if (--flight.waiting === 0) {
        this.#flights.delete(key);
        flight.controller.abort();
      }
    }
  }

  /** When the work that is under way for this key began, by `performance.now`. */
  since(key: string): number | undefined {
    return this.#flights.get(key)?.since;
  }

  #start(key: string, work: (signal: AbortSignal) => Promise<T>): Flight<T> {
    const { sizeOf, failureMs } = this.#options;
    const controller = new AbortController();
    const result = work(controller.signal);
    const keep = (size: number, ttl?: number) => {
      if (!controller.signal.aborted) this.#settled.set(key, result, { size: size + 1, ttl });
    };
    result.then(
      (value) => keep(sizeOf(value)),
      () => failureMs && keep(0, failureMs),
    );
    const flight = { result, controller, waiting: 0, since: performance.now() };
    this.#flights.set(key, flight);
    return flight;
  }
}

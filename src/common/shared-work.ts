import { untilAborted } from "./abort.ts";

interface Flight<T> {
  result: Promise<T>;
  controller: AbortController;
  waiting: number;
  since: number;
}

/** Does a piece of work once for all who ask while it lasts. It is aborted only when the last of them has left. */
export class SharedWork<T> {
  readonly #flights = new Map<string, Flight<T>>();

  async join(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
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
    const controller = new AbortController();
    const flight = { result: work(controller.signal), controller, waiting: 0, since: performance.now() };
    this.#flights.set(key, flight);
    return flight;
  }
}

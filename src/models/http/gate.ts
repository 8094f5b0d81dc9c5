import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { Fault } from "./fault.ts";

type Outcome<T> = { value: T } | { fault: Fault; crowded: boolean };

/** Limits a model's calls in flight: it halves the limit when the server pushes back, then widens it slowly. */
export class Gate {
  readonly #queue: PQueue;
  readonly #widest: number;
  /** Rises with each narrowing, so that one burst of refusals narrows the gate once. */
  #generation = 0;
  #closedUntil = 0;
  #successes = 0;
  #successesToWiden = 2;

  constructor(widest: number) {
    this.#widest = widest;
    this.#queue = new PQueue({ concurrency: widest });
  }

  /** `crowded` says that other calls were in flight, so the fault may be our own doing. */
  pass<T>(call: () => Promise<T>, signal: AbortSignal): Promise<Outcome<T>> {
    return this.#queue.add(() => this.#run(call, signal), { signal });
  }

  async #run<T>(call: () => Promise<T>, signal: AbortSignal): Promise<Outcome<T>> {
    while (performance.now() < this.#closedUntil) {
      await sleep(Math.ceil(this.#closedUntil - performance.now()), undefined, { signal });
    }
    const generation = this.#generation;
    const atStart = this.#queue.pending;
    try {
      const value = await call();
      this.#widen();
      return { value };
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      const inFlight = Math.max(atStart, this.#queue.pending);
      const pushedBack = fault.kind === "busy" || fault.kind === "timeout";
      if (pushedBack && inFlight > 1 && generation === this.#generation) this.#narrow(inFlight);
      return { fault, crowded: inFlight > 1 };
    }
  }

  /** Holds back every call, since a server's delay is for the whole account. */
  closeFor(delayMs: number): void {
    this.#closedUntil = Math.max(this.#closedUntil, performance.now() + delayMs);
  }

  #narrow(inFlight: number): void {
    this.#generation++;
    this.#successes = 0;
    this.#queue.concurrency = Math.ceil(Math.min(inFlight, this.#queue.concurrency) / 2);
    // A server that takes one call at a time is tried with two ever more rarely.
    if (this.#queue.concurrency === 1) this.#successesToWiden = Math.min(32, this.#successesToWiden * 2);
  }

  #widen(): void {
    if (++this.#successes < this.#successesToWiden || this.#queue.concurrency >= this.#widest) return;
    this.#successes = 0;
    if (this.#queue.concurrency > 1) this.#successesToWiden = 2;
    this.#queue.concurrency++;
  }
}

/** Repeats a task at a fixed pause, one at a time, from `start` until it is no longer needed. */
export class Repeater {
  readonly #pauseMs: number;
  readonly #isNeeded: () => boolean;
  readonly #task: () => Promise<void>;
  #isStarted = false;

  /** The task handles its own errors. The timer never keeps the process alive. */
  constructor(pauseMs: number, isNeeded: () => boolean, task: () => Promise<void>) {
    this.#pauseMs = pauseMs;
    this.#isNeeded = isNeeded;
    this.#task = task;
  }

  start(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    setTimeout(async () => {
      if (this.#isNeeded()) await this.#task();
      this.#isStarted = false;
      if (this.#isNeeded()) this.start();
    }, this.#pauseMs).unref();
  }
}

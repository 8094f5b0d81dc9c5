import { ModelError } from "../models/model.ts";

/** After this long without an answer, the user is told which model the run is waiting for. */
export const SILENT_MS = 20_000;

interface Waiting {
  calls: number;
  answers: number;
  timer?: NodeJS.Timeout | undefined;
  /** It let a call run out its time, and answered no other meanwhile. */
  hung?: ModelError;
}

/** Notices the models of one run that have calls and answer none. */
export class Silence {
  readonly #models = new Map<string, Waiting>();
  readonly #onSilent: (model: string) => void;

  constructor(onSilent: (model: string) => void) {
    this.#onSilent = onSilent;
  }

  /** Makes a call, unless the model has hung before: then it fails as that call did, without the wait. */
  async watch<T>(model: string, call: () => Promise<T>, hasHung: (error: ModelError) => boolean): Promise<T> {
    const waiting = this.#models.get(model) ?? { calls: 0, answers: 0 };
    this.#models.set(model, waiting);
    if (waiting.hung) throw waiting.hung;
    const startClock = () => {
      clearTimeout(waiting.timer);
      waiting.timer = waiting.calls > 0 ? setTimeout(this.#onSilent, SILENT_MS, model).unref() : undefined;
    };
    const { answers } = waiting;
    if (waiting.calls++ === 0) startClock();
    try {
      const result = await call();
      waiting.answers++;
      return result;
    } catch (error) {
      if (error instanceof ModelError && waiting.answers === answers && hasHung(error)) waiting.hung = error;
      throw error;
    } finally {
      waiting.calls--;
      startClock();
    }
  }
}

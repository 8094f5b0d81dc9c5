import { setImmediate as nextTurn } from "node:timers/promises";
import type { GrammarState, Sequence, Token } from "./library.ts";
import type { PrefixCache } from "./prefixes.ts";

export interface Job {
  prompt: Token[];
  maxTokens: number;
  sampling: { temperature: number; seed: number; grammarEvaluationState: GrammarState };
  signal: AbortSignal;
  /** Whether these tokens are a whole reply, which saves the step that would only end it. */
  isWhole(reply: Token[]): boolean;
}

interface Call extends Job {
  resolve(reply: Token[]): void;
  reject(error: unknown): void;
}

interface Slot {
  sequence: Sequence;
  running?: { call: Call; steps: AsyncGenerator<Token, void>; reply: Token[] } | undefined;
}

/**
 * Runs calls in lock step: prompts one after another, so that each can start from the last one's prefix, and then
 * one token of every reply in a single batch.
 */
export class Scheduler {
  readonly #slots: Slot[];
  readonly #prefixes: PrefixCache;
  readonly #waiting: Call[] = [];
  #loop: Promise<void> | undefined;

  constructor(sequences: Sequence[], prefixes: PrefixCache) {
    this.#slots = sequences.map((sequence) => ({ sequence }));
    this.#prefixes = prefixes;
  }

  /** An abort rejects at once; the work stops at the end of the batch in hand. */
  generate(job: Job): Promise<Token[]> {
    job.signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      job.signal.addEventListener("abort", () => reject(job.signal.reason), { once: true });
      this.#waiting.push({ ...job, resolve, reject });
      this.#loop ??= this.#run();
    });
  }

  async idle(): Promise<void> {
    await this.#loop;
  }

  async #run(): Promise<void> {
    do {
      await nextTurn();
      for (const slot of this.#slots) {
        const call = slot.running ? undefined : this.#waiting.shift();
        if (call) await this.#start(slot, call).catch(call.reject);
      }
      await Promise.all(this.#slots.map((slot) => this.#step(slot)));
    } while (this.#waiting.length > 0 || this.#slots.some((slot) => slot.running));
    this.#loop = undefined;
  }

  async #start(slot: Slot, call: Call): Promise<void> {
    const { sequence } = slot;
    // The last token is left for the first step, which samples from it.
    const known = call.prompt.slice(0, -1);
    call.signal.throwIfAborted();
    await this.#prefixes.restore(sequence, known);
    while (sequence.nextTokenIndex < known.length) {
      call.signal.throwIfAborted();
      const from = sequence.nextTokenIndex;
      await sequence.evaluateWithoutGeneratingNewTokens(known.slice(from, from + sequence.context.batchSize));
    }
    slot.running = { call, steps: sequence.evaluate(call.prompt.slice(-1), call.sampling), reply: [] };
  }

  async #step(slot: Slot): Promise<void> {
    if (!slot.running) return;
    const { call, steps, reply } = slot.running;
    try {
      call.signal.throwIfAborted();
      const step = await steps.next();
      if (!step.done) reply.push(step.value);
      if (!step.done && reply.length < call.maxTokens && !call.isWhole(reply)) return;
      call.resolve(reply);
    } catch (error) {
      call.reject(error);
    }
    slot.running = undefined;
    await steps.return();
  }
}

import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { z } from "zod";
import { Interrupted } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import { countStep } from "../record/fold.ts";
import { noUsage } from "../record/state.ts";
import { describeRecipients } from "../report/format.ts";
import { WAITS_FOR_WORKERS } from "../run/dispatch.ts";
import type { Engine } from "../run/engine.ts";
import { PlainOptions, validated } from "../run/options.ts";
import { DEFAULT_MAX_COST_USD, type Options, type Plan } from "../run/plan.ts";
import { fingerprint } from "./fingerprint.ts";
import { Job, type Shared } from "./job.ts";
import type { BatchProgress } from "./results.ts";
import { SharedBudget } from "./shared-budget.ts";

const DEFAULT_CONCURRENCY = 8;
const MOST_CONCURRENCY = 1000;
/** How many finished rows may wait for a slow one above them. */
const MOST_WAITING = 500;

const between = `give a whole number from 1 to ${MOST_CONCURRENCY}`;
export const Concurrency = z.int(between).min(1, between).max(MOST_CONCURRENCY, between).optional();

export interface BatchOptions extends Omit<Options, "follow"> {
  /** In dollars, for all the rows together. What earlier calls answered is not counted. */
  maxCost?: number;
  /** How many questions at a time. Default: 8, or 1 with a model on this machine. */
  concurrency?: number;
  /** Debates every question anew, whatever earlier calls answered. */
  fresh?: boolean;
  onProgress?(progress: BatchProgress): void;
}

/** One call of `batch` or `eval`: a job for each plan, one budget, and the rows going through them. */
export class BatchRunner {
  readonly shared: Shared;
  readonly jobs: Job[] = [];
  readonly usage = noUsage();
  readonly #concurrency: number;
  readonly #plans: Plan[];
  readonly #options: BatchOptions;
  readonly #stop = new AbortController();

  private constructor(engine: Engine, options: BatchOptions, plans: Plan[]) {
    const isLocal = plans.some(({ backends }) => [...backends.models.values()].some((model) => model.local));
    this.#concurrency = options.concurrency ?? (isLocal ? 1 : DEFAULT_CONCURRENCY);
    this.#plans = plans;
    this.#options = options;
    const signal = AbortSignal.any([this.#stop.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, signal);
    const total = options.maxCost ?? engine.settings.config.maxCost ?? DEFAULT_MAX_COST_USD;
    const paid = (entries: Entry[]) => {
      for (const { event } of entries)
        if (event.type === "called" || event.type === "searched") countStep(this.usage, event);
    };
    this.shared = {
      engine,
      signal,
      paid,
      budget: new SharedBudget(total, this.#concurrency),
      fresh: options.fresh ?? false,
    };
  }

  /** Opens a job for each variant of the options, and says who will get the text. Nothing is spent yet. */
  static async open(engine: Engine, options: BatchOptions, variants: Options[] = [{}]): Promise<BatchRunner> {
    validated(PlainOptions.extend({ concurrency: Concurrency }), options, (name) => `The option ${name}`);
    const plans: Plan[] = [];
    try {
      for (const variant of variants) plans.push(await engine.plan({ ...options, ...variant }));
      const runner = new BatchRunner(engine, options, plans);
      for (const plan of plans) runner.jobs.push(new Job(runner.shared, plan, fingerprint(plan, engine.settings)));
      runner.#announce();
      return runner;
    } catch (error) {
      await Promise.all(plans.map(({ backends }) => backends.evidence.close()));
      throw error;
    }
  }

  #announce(): void {
    const { engine, budget } = this.shared;
    const all = (kind: "text" | "queries") => [...new Set(this.#plans.flatMap(({ setup }) => setup.recipients[kind]))];
    engine.settings.notify(describeRecipients({ text: all("text"), queries: all("queries") }));
    if (engine.hasWorkers) engine.settings.notify(WAITS_FOR_WORKERS);

    const enough = Math.max(...this.jobs.map(({ forecast }) => forecast.need.enough));
    if (enough === 0) return;
    const covered = Math.max(1, Math.floor(budget.totalUsd / enough));
    const pace =
      covered < this.#concurrency ? `, which covers ${covered} at a time; a higher cost limit raises both` : "";
    engine.settings.notify(`The budget for all the rows is $${budget.totalUsd}${pace}.`);
  }

  /** Works on the rows side by side and yields their results in order. Leaving early stops those under way. */
  async *inOrder<Row, Result>(rows: Row[], work: (row: Row) => Promise<Result>): AsyncGenerator<Result> {
    const queue = new PQueue({ concurrency: this.#concurrency });
    const started: Promise<Result>[] = [];
    let [next, done] = [0, 0];
    const tell = () => this.#options.onProgress?.({ done, total: rows.length, usage: { ...this.usage } });
    const perform = async (row: Row) => {
      this.shared.signal.throwIfAborted();
      const result = await work(row);
      done++;
      tell();
      return result;
    };
    try {
      tell();
      while (next < rows.length || started.length > 0) {
        while (next < rows.length && started.length < this.#concurrency + MOST_WAITING) {
          const row = rows[next++] as Row;
          const result = queue.add(() => perform(row));
          result.catch(() => {});
          started.push(result);
        }
        yield await (started.shift() as Promise<Result>);
      }
    } catch (error) {
      throw this.shared.signal.aborted ? new Interrupted("Stopped. The same command goes on from here.") : error;
    } finally {
      this.#stop.abort();
      await queue.onIdle();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#plans.map(({ backends }) => backends.evidence.close()));
  }
}

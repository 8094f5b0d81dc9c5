import PQueue from "p-queue";
import { withOwnAbort } from "../common/abort.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import { fold } from "../record/fold.ts";
import { hashOf } from "../record/hash.ts";
import type { State } from "../record/state.ts";
import { chargedUsd } from "../run/budget.ts";
import { dispatch, untilOver } from "../run/dispatch.ts";
import type { Engine } from "../run/engine.ts";
import type { Plan } from "../run/plan.ts";
import { hasExpired } from "../run/staleness.ts";
import { readEntries } from "../run/stored.ts";
import { ownTurn } from "../run/turn.ts";
import { Forecast } from "./forecast.ts";
import type { SharedBudget } from "./shared-budget.ts";

export interface StoredRun {
  entries: Entry[];
  state: State;
}

export type Attempt =
  | { status: "done"; run: StoredRun; reused: boolean }
  | { status: "failed"; run: StoredRun | null; error: string }
  | { status: "not-run"; run: null; error: string };

/** What the jobs of one command share. */
export interface Shared {
  engine: Engine;
  budget: SharedBudget;
  signal: AbortSignal;
  /** Ignore what earlier commands answered. */
  fresh: boolean;
  /** Hears of the entries that were paid for just now. */
  paid(entries: Entry[]): void;
}

export const OUT_OF_BUDGET = "The budget did not reach it. Run the batch again, or raise its cost limit.";

const isStarved = ({ state }: StoredRun) => state.spentLimit === "cost-limit";

/** The web moves on, and a search that failed may work now. Sources are told by their text, and never expire. */
function isStale({ state: { setup, startedAt, decision, warnings } }: StoredRun): boolean {
  const wasBlind = decision?.outcome === "unverified" && warnings.some(({ code }) => code === "search-failed");
  return wasBlind || (setup.recipients.queries.length > 0 && hasExpired(startedAt));
}

/** Answers questions under one plan, each at most once: in this command or any before it. */
export class Job {
  readonly plan: Plan;
  readonly forecast: Forecast;
  readonly #shared: Shared;
  readonly #name: string;
  readonly #since = new Date().toISOString();
  /** One at a time, so that rows come to the budget in their order, and those that were begun before the rest. */
  readonly #lookups = new PQueue({ concurrency: 1 });
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(shared: Shared, plan: Plan, name: string) {
    this.plan = plan;
    this.forecast = new Forecast(plan);
    this.#shared = shared;
    this.#name = name;
  }

  /** Rejects only when aborted. A question that comes twice waits for its first answer. */
  answer(question: string, priority = 0): Promise<Attempt> {
    const start = () => this.#answer(question, priority);
    const attempt = (this.#underWay.get(question) ?? Promise.resolve())
      .then(start, start)
      .catch((error): Attempt => {
        this.#shared.signal.throwIfAborted();
        return { status: "failed", run: null, error: messageOf(error) };
      })
      .finally(() => this.#underWay.get(question) === attempt && this.#underWay.delete(question));
    this.#underWay.set(question, attempt);
    return attempt;
  }

  async #answer(question: string, priority: number): Promise<Attempt> {
    const { engine, budget, signal } = this.#shared;
    signal.throwIfAborted();
    let earlier = await this.#lookups.add(() => this.#earlier(question));
    if (earlier?.isHeld) {
      await untilOver(engine.store, earlier.state.setup.id, signal);
      return this.#answer(question, priority);
    }
    if (earlier?.state.status === "finished") return { status: "done", run: earlier, reused: true };
    for (;;) {
      const owed = earlier ? earlier.state.setup.maxCostUsd - chargedUsd(earlier.entries) : 0;
      const need = () => {
        const { enough, ...rest } = this.forecast.need;
        return { ...rest, priority, enough: enough > 0 ? Math.max(enough, owed) : 0 };
      };
      const attempt = await budget.lend(need, (usd, spend) =>
        // A stored run keeps its limit, so it may go on only if what is left of that is covered.
        this.#play(question, owed <= usd || need().enough === 0 ? earlier : null, usd, spend),
      );
      if (!attempt) return { status: "not-run", run: null, error: OUT_OF_BUDGET };
      if (!attempt.run || !isStarved(attempt.run)) return attempt;
      // Its verdict says more about the budget than about the question, so it is played again with more.
      this.forecast.starved(attempt.run.state.setup.maxCostUsd);
      earlier = null;
    }
  }

  /** Hashed, as a question may hold a secret. */
  #keyOf(question: string): string {
    return `batch ${this.#name} ${hashOf(question)}`;
  }

  async #read(id: string): Promise<StoredRun> {
    const entries = await readEntries(this.#shared.engine.store, id);
    return { entries, state: fold(entries) };
  }

  /** The run that this question had before. `isHeld` says that another process is playing it, or is about to. */
  async #earlier(question: string): Promise<(StoredRun & { isHeld: boolean }) | null> {
    const { engine, fresh } = this.#shared;
    await ownTurn();
    const id = await engine.store.recall(this.#keyOf(question));
    if (id === null) return null;
    try {
      const { status, createdAt } = await engine.store.find(id);
      const run = await this.#read(id);
      if (createdAt < this.#since && (fresh || isStale(run))) return null;
      // One that was resumed with other models no longer answers for these.
      const isOurs = String(run.state.setup.models) === String(this.plan.setup.models);
      return isStarved(run) || !isOurs ? null : { ...run, isHeld: status === "queued" || status === "running" };
    } catch (error) {
      // It was deleted.
      if (error instanceof UsageError) return null;
      throw error;
    }
  }

  async #play(
    question: string,
    earlier: StoredRun | null,
    usd: number,
    spend: (usd: number) => void,
  ): Promise<Attempt> {
    const { engine, signal, paid } = this.#shared;
    const { plan } = this;
    signal.throwIfAborted();
    const id =
      earlier?.state.setup.id ??
      (await engine.create(question, { ...plan, setup: { ...plan.setup, maxCostUsd: usd } }));
    await (earlier ? engine.store.requeue(id) : engine.store.remember(this.#keyOf(question), id));

    const error = await withOwnAbort([signal], (own) => dispatch(engine, id, plan.backends, own.signal)).then(
      () => null,
      messageOf,
    );
    const run = await this.#read(id).catch((unread) => {
      // What it spent cannot be known, so none of its share goes back.
      spend(usd);
      throw unread;
    });
    const added = run.entries.slice(earlier?.entries.length ?? 0);
    spend(chargedUsd(added));
    paid(added);
    if (error === null) {
      this.forecast.finished(chargedUsd(run.entries));
      return { status: "done", run, reused: false };
    }
    signal.throwIfAborted();
    return { status: "failed", run, error };
  }
}

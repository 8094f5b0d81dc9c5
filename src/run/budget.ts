import { withOwnAbort } from "../common/abort.ts";
import {
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
  type Tokens,
  type TryWatcher,
} from "../models/model.ts";
import { estimatePromptTokens, estimateTokens } from "../models/tokens.ts";
import type { Entry } from "../record/events.ts";
import type { Retrieval } from "../record/evidence.ts";
import type { Setup } from "../record/parts.ts";

/** The share of each limit that the debate may use. The rest is held back for the verdict. */
export const DEBATE_SHARE = 0.7;
/** The share of the time that one call may take, when another model could do its job. */
const PATIENCE_SHARE = 0.4;
/** Work that may be thrown away, and hard thinking, are started only while less than this share is spent. */
const FORECAST_SHARE = 0.35;
/** Searches that cost money are made only within this share of it. */
const SEARCH_SHARE = 0.5;
/** A call thinks hard only if its worst case is within this share of the money. */
const THINKING_SHARE = 0.25;
/** A model of unknown price gets this many tokens for each dollar of the limit. */
const UNPRICED_TOKENS_PER_USD = 200_000;

/**
 * What a step is for, which sets how much of each limit it may use. No verdict is possible without a first answer,
 * so until one is in, the `opening` may use what is held back.
 */
type Stage = "opening" | "debate" | "verdict";

export interface Purpose {
  stage: Stage;
  /** Another model would take the job over. */
  hasStandIn?: boolean;
}

/** What came of one step's tries that brought no reply. */
export interface Losses {
  /** The most that they may have cost. */
  usd: number;
  /** How many the model took and never answered, not counting one that we cut short. */
  tries: number;
}

/** A try may have been billed, and another does not fit beside the calls that are under way. */
class NoRoomToRetry extends Error {}

export class LimitReached extends Error {
  readonly limit: "cost" | "time";

  constructor(limit: "cost" | "time") {
    super(`The ${limit} limit was reached.`);
    this.limit = limit;
  }
}

export function charge(billing: Model["billing"], tokens: Tokens, costUsd: number | null): number {
  if (costUsd !== null) return costUsd;
  const isBounded = billing === "unpriced" || billing === "metered";
  return isBounded ? (tokens.inputTokens + tokens.outputTokens) / UNPRICED_TOKENS_PER_USD : 0;
}

function chargeOf({ event }: Pick<Entry, "event">): number {
  if (event.type === "searched") return (event.result.costUsd ?? 0) + (event.result.unsureUsd ?? 0);
  const replies = event.type === "called" ? event.replies.map((one) => charge(event.billing, one, one.costUsd)) : [];
  return replies.reduce((sum, cost) => sum + cost, ("unsureUsd" in event && event.unsureUsd) || 0);
}

/** How much of the cost limit some events have used. */
export function chargedUsd(entries: Pick<Entry, "event">[]): number {
  return entries.reduce((sum, entry) => sum + chargeOf(entry), 0);
}

/** Lets a call start only if its worst case fits, and ends it at the time limit. */
export class Budget {
  readonly #maxCostUsd: number;
  readonly #patienceMs: number | null;
  readonly #deadlines: Record<Stage, AbortSignal>;
  readonly #early: AbortSignal;
  readonly #openingOver = new AbortController();
  /** The steps that are under way, each with the most that it can cost. `isOut` while a provider has its request. */
  readonly #running = new Map<Promise<unknown>, { worstUsd: number; isOut: boolean }>();
  /** By model, the most that it has written beyond the length asked for: its thinking. */
  readonly #overruns = new Map<string, number>();
  #spentUsd: number;
  #hasAnswer = false;

  /** The clock starts again on a resume; the money does not. */
  constructor({ maxCostUsd, maxTimeMs }: Pick<Setup, "maxCostUsd" | "maxTimeMs">, spentUsd: number) {
    const after = (share: number) =>
      maxTimeMs === null ? new AbortController().signal : AbortSignal.timeout(Math.ceil(maxTimeMs * share));
    const [debate, verdict] = [after(DEBATE_SHARE), after(1)];
    const opening = AbortSignal.any([verdict, this.#openingOver.signal]);
    debate.addEventListener("abort", () => this.#hasAnswer && this.#openingOver.abort());
    this.#maxCostUsd = maxCostUsd;
    this.#patienceMs = maxTimeMs && Math.ceil(maxTimeMs * PATIENCE_SHARE);
    this.#deadlines = { opening, debate, verdict };
    this.#early = after(FORECAST_SHARE);
    this.#spentUsd = spentUsd;
  }

  /** A first answer is in, so from now on the verdict's share is held back from the opening too. */
  noteAnswer(): void {
    this.#hasAnswer = true;
    if (this.#deadlines.debate.aborted) this.#openingOver.abort();
  }

  get affordsForecast(): boolean {
    return this.#spentUsd < this.#maxCostUsd * FORECAST_SHARE;
  }

  /** All that was spent, and the most that the requests which are out can cost. */
  get committedUsd(): number {
    return [...this.#running.values()].reduce((sum, step) => sum + (step.isOut ? step.worstUsd : 0), this.#spentUsd);
  }

  /** Runs `work` with a signal that also aborts at the deadline, which is then reported as a `LimitReached`. */
  async inTime<T>(stage: Stage, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const deadline = this.#deadlines[stage];
    try {
      signal.throwIfAborted();
      deadline.throwIfAborted();
      return await withOwnAbort([signal, deadline], (either) => work(either.signal));
    } catch (error) {
      throw deadline.aborted && !signal.aborted ? new LimitReached("time") : error;
    }
  }

  /** Fails a call that has been silent for so long that a stand-in would soon have no time. */
  async #impatiently<T>({ id }: Model, signal: AbortSignal, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const ms = this.#patienceMs;
    if (ms === null) return call(signal);
    const patience = AbortSignal.timeout(ms);
    return withOwnAbort([signal, patience], (either) => call(either.signal)).catch((error) => {
      if (!patience.aborted || signal.aborted) throw error;
      const cure = "Check that it is running or, to wait longer, raise the time limit.";
      throw new ModelError(`${id} did not answer in ${Math.ceil(ms / 1000)} s. ${cure}`, "silence");
    });
  }

  #worstUsd(model: Model, request: ModelRequest): number {
    // Providers bill the schema as part of the prompt.
    const inputTokens = estimatePromptTokens(request) + estimateTokens(JSON.stringify(request.schema));
    const most = { inputTokens, outputTokens: request.maxOutputTokens };
    const withThinking = { ...most, outputTokens: most.outputTokens + (this.#overruns.get(model.id) ?? 0) };
    return charge(model.billing, withThinking, model.worstCostUsd(most, request.effort));
  }

  #hasRoom(usd: number, share: number): boolean {
    const reserved = [...this.#running.values()].reduce((sum, { worstUsd }) => sum + worstUsd, 0);
    return this.#spentUsd + reserved + usd <= this.#maxCostUsd * share;
  }

  #fits({ billing }: Model, usd: number, stage: Stage): boolean {
    const share = stage === "debate" || (stage !== "verdict" && this.#hasAnswer) ? DEBATE_SHARE : 1;
    if (billing === "free" || (billing === "subscription" && this.#spentUsd <= this.#maxCostUsd * share)) return true;
    return this.#hasRoom(usd, share);
  }

  /** Holds `step.worstUsd` back until `work` ends. If that fails with a request out, the whole of it counts. */
  #reserving<T>(
    step: { worstUsd: number; isOut: boolean },
    losses: Losses,
    work: Promise<T>,
    costOf: (result: T) => number,
  ) {
    const settled: Promise<unknown> = work.then(
      (result) => {
        this.#spentUsd += costOf(result);
        this.#running.delete(settled);
      },
      () => {
        if (step.isOut) this.#lose(step.worstUsd, losses);
        this.#running.delete(settled);
      },
    );
    this.#running.set(settled, step);
    return work;
  }

  #lose(usd: number, losses: Losses): void {
    this.#spentUsd += usd;
    losses.usd += usd;
  }

  /** A search that may cost `mostUsd` is told to be free once the models need what is left. */
  async search(
    mostUsd: number,
    stage: Stage,
    signal: AbortSignal,
    search: (signal: AbortSignal, mustBeFree: boolean) => Promise<Retrieval>,
  ): Promise<Retrieval> {
    const affords = () => this.#spentUsd + mostUsd <= this.#maxCostUsd * SEARCH_SHARE;
    while (mostUsd > 0 && affords() && !this.#hasRoom(mostUsd, SEARCH_SHARE)) await Promise.race(this.#running.keys());
    const step = { worstUsd: affords() ? mostUsd : 0, isOut: false };
    const losses = { usd: 0, tries: 0 };
    const work = this.inTime(stage, signal, (either) => {
      step.isOut = true;
      return search(either, step.worstUsd < mostUsd);
    });
    const costOf = ({ costUsd = 0, unsureUsd = 0 }: Retrieval) => costUsd + unsureUsd;
    return this.#reserving(step, losses, work, costOf).catch((error) => {
      if (!(error instanceof LimitReached)) throw error;
      return { excerpts: [], failures: [error.message], ...(losses.usd > 0 && { unsureUsd: losses.usd }) };
    });
  }

  /** The request as it was asked while the limits leave room for its thinking, else with little of that. */
  #affordable(model: Model, request: ModelRequest): ModelRequest {
    if (!request.effort) return request;
    const isEarly = this.affordsForecast && !this.#early.aborted;
    const affords = isEarly && this.#worstUsd(model, request) <= this.#maxCostUsd * THINKING_SHARE;
    return affords ? request : { ...request, effort: "low" };
  }

  async complete(
    model: Model,
    asked: ModelRequest,
    purpose: Purpose,
    signal: AbortSignal,
    losses: Losses = { usd: 0, tries: 0 },
  ): Promise<ModelReply> {
    const { stage, hasStandIn } = purpose;
    const request = this.#affordable(model, asked);
    // Calls that are under way mostly cost far less than their worst case, so wait for them before refusing.
    while (!this.#fits(model, this.#worstUsd(model, request), stage)) {
      if (this.#running.size === 0) throw new LimitReached("cost");
      await Promise.race(this.#running.keys());
    }

    const step = { worstUsd: this.#worstUsd(model, request), isOut: false };
    const lostBefore = losses.tries;
    const watch: TryWatcher = (state) => {
      // Its own worst case is reserved already.
      if (state === "sending" && losses.tries > lostBefore && !this.#fits(model, 0, stage)) throw new NoRoomToRetry();
      step.isOut = state === "sending";
      if (state !== "lost") return;
      losses.tries++;
      this.#lose(step.worstUsd, losses);
    };
    const send = (either: AbortSignal) => {
      step.isOut = true;
      return model.complete(request, either, watch).catch((error) => {
        // It failed by itself, so nothing is out that `watch` has not heard of.
        if (!either.aborted) step.isOut = false;
        throw error;
      });
    };
    const call = this.inTime(stage, signal, (either) =>
      hasStandIn ? this.#impatiently(model, either, send) : send(either),
    );
    return this.#reserving(step, losses, call, (reply) => {
      const overrun = reply.outputTokens - request.maxOutputTokens;
      this.#overruns.set(model.id, Math.max(overrun, this.#overruns.get(model.id) ?? 0));
      return charge(model.billing, reply, reply.costUsd);
    }).catch((error) => {
      if (error instanceof NoRoomToRetry) return this.complete(model, asked, purpose, signal, losses);
      throw error;
    });
  }
}

import { withOwnAbort } from "../common/abort.ts";
import type { Model, ModelReply, ModelRequest, Tokens } from "../models/model.ts";
import { estimatePromptTokens, estimateTokens } from "../models/tokens.ts";
import type { Entry } from "../record/events.ts";
import type { Setup } from "../record/parts.ts";

/** The share of each limit that the debate may use. The rest is held back for the verdict. */
export const DEBATE_SHARE = 0.7;
/** The share of the time that one call may take, when another model could do its job. */
const PATIENCE_SHARE = 0.4;
/** Work that may be thrown away is started only while less than this share of the money is spent. */
const FORECAST_SHARE = 0.35;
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

/** We stopped waiting for a call. The provider may still finish it, and bill it. */
class GivenUp extends Error {}

export class LimitReached extends GivenUp {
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

/** How much of the cost limit some events have used. */
export function chargedUsd(entries: Pick<Entry, "event">[]): number {
  return entries
    .flatMap(({ event }) =>
      event.type === "called" ? event.replies.map((reply) => charge(event.billing, reply, reply.costUsd)) : [],
    )
    .reduce((sum, cost) => sum + cost, 0);
}

/** Lets a call start only if its worst case fits, and ends it at the time limit. */
export class Budget {
  readonly #maxCostUsd: number;
  readonly #patienceMs: number | null;
  readonly #deadlines: Record<Stage, AbortSignal>;
  readonly #openingOver = new AbortController();
  readonly #running = new Map<Promise<unknown>, number>();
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
  async #impatiently(model: Model, request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const ms = this.#patienceMs;
    if (ms === null) return model.complete(request, signal);
    const patience = AbortSignal.timeout(ms);
    return withOwnAbort([signal, patience], (either) => model.complete(request, either.signal)).catch((error) => {
      if (!patience.aborted || signal.aborted) throw error;
      throw new GivenUp(
        `${model.id} did not answer in ${Math.ceil(ms / 1000)} s. To wait longer, raise the time limit.`,
      );
    });
  }

  #worstUsd(model: Model, most: Tokens): number {
    const withThinking = { ...most, outputTokens: most.outputTokens + (this.#overruns.get(model.id) ?? 0) };
    return charge(model.billing, withThinking, model.worstCostUsd(most));
  }

  #fits(model: Model, most: Tokens, stage: Stage): boolean {
    const isHeldBack = stage === "debate" || (stage !== "verdict" && this.#hasAnswer);
    const limit = this.#maxCostUsd * (isHeldBack ? DEBATE_SHARE : 1);
    if (model.billing === "free" || (model.billing === "subscription" && this.#spentUsd <= limit)) return true;
    const reserved = [...this.#running.values()].reduce((sum, cost) => sum + cost, 0);
    return this.#spentUsd + reserved + this.#worstUsd(model, most) <= limit;
  }

  async complete(
    model: Model,
    request: ModelRequest,
    { stage, hasStandIn }: Purpose,
    signal: AbortSignal,
  ): Promise<ModelReply> {
    // Providers bill the schema as part of the prompt.
    const inputTokens = estimatePromptTokens(request) + estimateTokens(JSON.stringify(request.schema));
    const most = { inputTokens, outputTokens: request.maxOutputTokens };
    // Calls that are under way mostly cost far less than their worst case, so wait for them before refusing.
    while (!this.#fits(model, most, stage)) {
      if (this.#running.size === 0) throw new LimitReached("cost");
      await Promise.race(this.#running.keys());
    }

    const worst = this.#worstUsd(model, most);
    let wasSent = false;
    const call = this.inTime(stage, signal, (either) => {
      wasSent = true;
      return hasStandIn ? this.#impatiently(model, request, either) : model.complete(request, either);
    });
    const settled: Promise<unknown> = call
      .then(
        (reply) => {
          this.#spentUsd += charge(model.billing, reply, reply.costUsd);
          const overrun = reply.outputTokens - request.maxOutputTokens;
          this.#overruns.set(model.id, Math.max(overrun, this.#overruns.get(model.id) ?? 0));
        },
        (error) => {
          if (wasSent && error instanceof GivenUp) this.#spentUsd += worst;
        },
      )
      .finally(() => this.#running.delete(settled));
    this.#running.set(settled, worst);
    return call;
  }
}

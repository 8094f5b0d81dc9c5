import type { Model, ModelReply, ModelRequest, Tokens } from "../models/model.ts";
import { estimatePromptTokens } from "../models/tokens.ts";
import type { Entry } from "../record/events.ts";
import type { Setup } from "../record/parts.ts";

/** The share of each limit that the debate may use. The rest is held back for the verdict. */
const DEBATE_SHARE = 0.7;
/** A model of unknown price gets this many tokens for each dollar of the limit. */
const UNPRICED_TOKENS_PER_USD = 200_000;

export class LimitReached extends Error {
  readonly limit: "cost" | "time";

  constructor(limit: "cost" | "time") {
    super(`The ${limit} limit was reached.`);
    this.limit = limit;
  }
}

function charge(billing: Model["billing"], tokens: Tokens, costUsd: number | null): number {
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
  readonly #deadlines: Record<"debate" | "verdict", AbortSignal>;
  readonly #running = new Map<Promise<unknown>, number>();
  #spentUsd: number;

  /** The clock starts again on a resume; the money does not. */
  constructor({ maxCostUsd, maxTimeMs }: Pick<Setup, "maxCostUsd" | "maxTimeMs">, spentUsd: number) {
    const after = (share: number) =>
      maxTimeMs === null ? new AbortController().signal : AbortSignal.timeout(Math.ceil(maxTimeMs * share));
    this.#maxCostUsd = maxCostUsd;
    this.#deadlines = { debate: after(DEBATE_SHARE), verdict: after(1) };
    this.#spentUsd = spentUsd;
  }

  /** Runs `work` with a signal that also aborts at the deadline, which is then reported as a `LimitReached`. */
  async inTime<T>(forVerdict: boolean, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const deadline = this.#deadlines[forVerdict ? "verdict" : "debate"];
    const either = AbortSignal.any([signal, deadline]);
    try {
      either.throwIfAborted();
      return await work(either);
    } catch (error) {
      throw deadline.aborted && !signal.aborted ? new LimitReached("time") : error;
    }
  }

  async complete(model: Model, request: ModelRequest, forVerdict: boolean, signal: AbortSignal): Promise<ModelReply> {
    const most = { inputTokens: estimatePromptTokens(request), outputTokens: request.maxOutputTokens };
    const worst = charge(model.billing, most, model.worstCostUsd(most));
    const limit = this.#maxCostUsd * (forVerdict ? 1 : DEBATE_SHARE);
    const isFree = model.billing === "free" || (model.billing === "subscription" && this.#spentUsd <= limit);
    // Calls that are under way mostly cost far less than their worst case, so wait for them before refusing.
    while (!isFree && [...this.#running.values()].reduce((sum, cost) => sum + cost, this.#spentUsd + worst) > limit) {
      if (this.#running.size === 0) throw new LimitReached("cost");
      await Promise.race(this.#running.keys());
    }

    const call = this.inTime(forVerdict, signal, (either) => model.complete(request, either));
    const settled: Promise<unknown> = call
      .then((reply) => {
        this.#spentUsd += charge(model.billing, reply, reply.costUsd);
      })
      .catch(() => {})
      .finally(() => this.#running.delete(settled));
    this.#running.set(settled, worst);
    return call;
  }
}

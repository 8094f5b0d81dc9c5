import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Effort, type Model, ModelError, type ModelReply, type ModelRequest, type TryWatcher } from "../model.ts";
import { estimatePromptTokens, estimateTokens } from "../tokens.ts";
import type { Attempt, Backend, Completion } from "./backend.ts";
import { withinTime } from "./endpoint.ts";
import { attemptOf, type Feature, refusedFeature } from "./fallbacks.ts";
import { explain, type FaultKind } from "./fault.ts";
import { Gate } from "./gate.ts";
import { PromptCache } from "./prompt-cache.ts";

const TRIES: Partial<Record<FaultKind, number>> = { busy: 5, passing: 5, lost: 5, unreachable: 2 };
/** Counted apart from other faults, since each takes the whole time limit. */
const MOST_TIMEOUTS = 2;
const FAILURES: Partial<Record<FaultKind, ModelError["kind"]>> = {
  timeout: "silence",
  overflow: "request",
  invalid: "request",
  refused: "request",
};
/** Refusals that our own crowding may have caused are not counted as tries, up to this many. */
const CROWDED_TRIES = 12;
const REMOTE_TIMEOUT_MS = 120_000;
const LOCAL_TIMEOUT_MS = 900_000;
const LONGEST_DELAY_MS = 120_000;
const MAX_IN_FLIGHT = 512;
const THINKING_TOKENS = 4096;
/** More thinking needs this many times the room, and the time. */
const STRETCH: Record<Effort, number> = { low: 1, medium: 2, high: 3 };

/** Makes a `Model` of a back end: retries, time limits, rate limits, fallbacks and cost. */
export function reliableModel(backend: Backend, callTimeoutMs?: number): Model {
  const { id, destination, contextTokens, price, local = false } = backend;
  const timeoutMs = callTimeoutMs ?? (local ? LOCAL_TIMEOUT_MS : REMOTE_TIMEOUT_MS);
  const firstBackoffMs = 1000 * Math.min(1, timeoutMs / REMOTE_TIMEOUT_MS);
  const gate = new Gate(backend.slots ?? MAX_IN_FLIGHT);
  const refused = new Set<Feature>();
  if (backend.takesTemperature === false) refused.add("temperature");
  if (backend.takesSchema === false) refused.add("schema");
  if (!backend.takesCacheMarks) refused.add("cacheMarks");
  const cache = new PromptCache(backend);
  let thinks = backend.thinks ?? false;
  const stretchOf = (effort: Effort = "low") => (thinks ? STRETCH[effort] : 1);
  const thinkingTokensAt = (effort?: Effort) => (thinks ? THINKING_TOKENS * stretchOf(effort) : 0);

  async function complete(request: ModelRequest, signal: AbortSignal, watch?: TryWatcher): Promise<ModelReply> {
    // Hundreds of calls may share it.
    setMaxListeners(0, signal);
    let dropped = new Set<Feature>();
    let sparesSchema = false;
    let tries = 0;
    let timeouts = 0;
    let crowdedTries = 0;
    const send = async () => {
      const room = { thinkingTokens: thinkingTokensAt(request.effort), contextTokens };
      const attempt = attemptOf(request, sparesSchema ? new Set([...dropped, "schema"]) : dropped, room);
      const limitMs = callTimeoutMs ?? timeoutMs * stretchOf(request.effort);
      const shared = sparesSchema ? 0 : (request.shared ?? 0);
      const { completion, writes } = await withinTime(limitMs, signal, (limited) =>
        cache.send(attempt, shared, limited),
      );
      // Only a success proves that the features left out were the trouble.
      for (const feature of dropped) refused.add(feature);
      if (completion.schemaDropped) refused.add("schema");
      if (completion.thought) thinks = true;
      return writes
        .map((write) => replyOf(attempt, write, price))
        .reduce(withUseOf, replyOf(attempt, completion, price));
    };
    watch?.("waiting");
    for (;;) {
      const outcome = await gate.pass(() => {
        watch?.("sending");
        // Settled once through the gate, so that a call in the queue gains from what others have learnt.
        dropped = new Set([...dropped, ...refused]);
        return send();
      }, signal);
      if ("value" in outcome) return outcome.value;
      const { fault, crowded } = outcome;
      watch?.(fault.kind === "lost" || fault.kind === "timeout" ? "lost" : "waiting");
      // The schema goes in the prompt, which is quicker than waiting, but only this once.
      if (fault.kind === "schemas" && !sparesSchema) {
        sparesSchema = true;
        continue;
      }
      if (fault.kind === "invalid") {
        // A refusal that names nothing is most often about the schema.
        const feature = refusedFeature(fault, dropped) ?? "schema";
        if (!dropped.has(feature)) {
          dropped.add(feature);
          continue;
        }
      }
      const excused = fault.kind === "busy" && crowded && ++crowdedTries <= CROWDED_TRIES;
      if (!excused && fault.kind !== "timeout") tries++;
      const isSpent = fault.kind === "timeout" ? ++timeouts >= MOST_TIMEOUTS : tries >= (TRIES[fault.kind] ?? 1);
      if (isSpent || (fault.delayMs ?? 0) > LONGEST_DELAY_MS) {
        throw new ModelError(explain(fault, { name: id, keyName: backend.keyName }), FAILURES[fault.kind]);
      }
      if (fault.delayMs) gate.closeFor(fault.delayMs);
      else await sleep(firstBackoffMs * 2 ** tries * (0.5 + Math.random() / 2), undefined, { signal });
    }
  }

  return {
    id,
    destination,
    contextTokens,
    local,
    parameters: backend.parameters,
    billing: price === undefined ? "unpriced" : price === "free" ? "free" : "metered",
    worstCostUsd({ inputTokens, outputTokens }, effort) {
      if (typeof price !== "function") return null;
      const usage = { inputTokens, outputTokens: outputTokens + thinkingTokensAt(effort) };
      return Math.max(price(usage), price({ ...usage, cacheWriteTokens: inputTokens }));
    },
    complete: (request, signal, watch) =>
      complete(request, signal, watch).catch((error: unknown) => {
        throw signal.aborted ? signal.reason : error;
      }),
  };
}

function withUseOf(reply: ModelReply, other: ModelReply): ModelReply {
  return {
    ...reply,
    inputTokens: reply.inputTokens + other.inputTokens,
    outputTokens: reply.outputTokens + other.outputTokens,
    costUsd: reply.costUsd === null ? null : reply.costUsd + (other.costUsd ?? 0),
  };
}

function replyOf(attempt: Attempt, completion: Completion, price: Backend["price"]): ModelReply {
  const { text, cutOff } = completion;
  // No prompt is zero tokens long, so a zero means that the server did not count.
  const inputTokens = completion.inputTokens || estimatePromptTokens(attempt);
  const outputTokens = completion.outputTokens || (cutOff ? attempt.maxTokens : estimateTokens(text));
  const listed = price === "free" ? 0 : price?.({ ...completion, inputTokens, outputTokens });
  return {
    text,
    cutOff,
    inputTokens,
    outputTokens,
    costUsd: completion.costUsd ?? listed ?? null,
    temperature: completion.temperatureDropped ? null : attempt.temperature,
  };
}

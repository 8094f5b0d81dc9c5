import type { ModelRequest } from "../model.ts";
import { estimatePromptTokens } from "../tokens.ts";
import type { Attempt } from "./backend.ts";
import type { Fault } from "./fault.ts";

/** The parts of a request that it can do without, and the words by which a server's refusal names each. */
const FEATURES = [
  // First, since a refusal of a schema may quote fields with any of the names below.
  ["schema", /schema|response.?format|structured|grammar/i],
  ["cacheMarks", /prompt_cache|cache_control/i],
  ["temperature", /temperature/i],
  ["seed", /\bseed\b/i],
  ["allowance", /max_?\w*tokens.*(too large|at most|less than|exceed|maximum|<=|> \d)/i],
  ["limitName", /max_(completion_)?tokens/i],
  ["effort", /effort|reasoning|think|chat_template_kwargs/i],
] as const;

export type Feature = (typeof FEATURES)[number][0];

/** The feature to leave out next, if the server's refusal names one that was sent. */
export function refusedFeature(fault: Fault, dropped: ReadonlySet<Feature>): Feature | undefined {
  return FEATURES.find(([feature, words]) => !dropped.has(feature) && words.test(fault.message))?.[0];
}

export function attemptOf(
  request: ModelRequest,
  dropped: ReadonlySet<Feature>,
  room: { thinkingTokens: number; contextTokens: number },
): Attempt {
  const { name, system, data } = request;
  const prompt = dropped.has("schema")
    ? `${request.prompt}\n\nReply with one JSON object, and nothing else, that fits this JSON Schema:\n${JSON.stringify(request.schema)}`
    : request.prompt;
  const spare = room.contextTokens - estimatePromptTokens({ system, prompt }) - request.maxOutputTokens;
  const allowance = dropped.has("allowance") ? 0 : Math.max(0, Math.min(room.thinkingTokens, spare));
  return {
    name,
    system,
    prompt,
    data,
    schema: dropped.has("schema") ? null : request.schema,
    temperature: dropped.has("temperature") ? null : request.temperature,
    // Some servers take only a signed 32-bit seed.
    seed: dropped.has("seed") ? null : request.seed & 0x7fffffff,
    maxTokens: request.maxOutputTokens + allowance,
    effort: dropped.has("effort") ? null : (request.effort ?? "low"),
    cacheMarks: dropped.has("cacheMarks") ? null : [],
    renameLimit: dropped.has("limitName"),
  };
}

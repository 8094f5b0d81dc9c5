import { z } from "zod";
import { parseJson } from "../../common/json.ts";
import type { Effort } from "../model.ts";
import { isObject, type JsonSchema } from "../schema.ts";
import { withheld } from "../withheld.ts";
import { type Attempt, type Backend, partsOf } from "./backend.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faultOfResponse } from "./fault.ts";

/** How one server's Chat Completions API differs from the next. */
interface Dialect {
  limitName?: "max_completion_tokens";
  /** The fields that say how hard to think. */
  effort?: ((effort: Effort) => object) | undefined;
  /** The fields that mark a part of the prompt for the cache, and those that keep the rest out of it. */
  cache?: { mark: object; only?: object };
  fitSchema?: ((schema: JsonSchema) => JsonSchema) | undefined;
  /** Its `usage.cost` is known to be in dollars. */
  reportsCost?: boolean;
}

/** A figure that a server may leave out or garble. */
export const count = z.number().nonnegative().optional().catch(undefined);
const words = z.string().optional().catch(undefined);

const chatReply = z.object({
  choices: z.array(
    z.object({
      message: z
        .object({
          content: z.union([z.string(), z.array(z.object({ type: z.string(), text: words }))]).nullish(),
          refusal: words,
          reasoning: words,
          reasoning_content: words,
        })
        .nullish(),
      finish_reason: words,
      error: z.unknown().optional(),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      cost: count,
      prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    })
    .nullish()
    .catch(null),
});

export function messagesOf(attempt: Attempt, mark?: object) {
  const { system, prompt, cacheMarks } = attempt;
  const content = mark && cacheMarks?.length ? partsOf(attempt, mark) : prompt;
  return [...(system ? [{ role: "system", content: system }] : []), { role: "user", content }];
}

export function chatSender(endpoint: Endpoint, model: string, dialect: Dialect = {}): Backend["send"] {
  return async (attempt, signal) => {
    const body = { ...bodyOf(model, attempt, dialect), ...(endpoint.isScripted && { task: attempt.data }) };
    const json = await endpoint.send("/chat/completions", body, signal);
    const { choices: [choice] = [], usage } = chatReply.safeParse(json).data ?? {};
    if (!choice) throw new Fault("lost", `the reply holds no completion: ${JSON.stringify(json)}`);
    const { message, error, finish_reason: finish } = choice;
    if (error || finish === "error") {
      throw faultOfResponse(200, {}, JSON.stringify({ error: error || "generation failed part-way" }));
    }
    const content = message?.content ?? "";
    const text = Array.isArray(content)
      ? content.map((part) => (part.type === "text" && part.text) || "").join("")
      : content;
    const thinking = message?.reasoning || message?.reasoning_content || "";
    // LM Studio holds a model's thinking to the schema, so the whole answer arrives as thinking.
    const misplaced = !text.trim() && finish !== "length" && isObject(parseJson(thinking));
    const refusal = finish === "content_filter" ? finish : !text && message?.refusal;
    return {
      text: refusal ? withheld(refusal) : misplaced ? thinking : text,
      cutOff: finish === "length",
      inputTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      cacheReadTokens: usage?.prompt_tokens_details?.cached_tokens,
      cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
      costUsd: dialect.reportsCost ? usage?.cost : undefined,
      thought: Boolean(thinking || usage?.completion_tokens_details?.reasoning_tokens) || /^\s*<think/.test(text),
    };
  };
}

function bodyOf(model: string, attempt: Attempt, dialect: Dialect) {
  const { name, schema } = attempt;
  const newName = (dialect.limitName !== undefined) !== attempt.renameLimit;
  return {
    model,
    messages: messagesOf(attempt, dialect.cache?.mark),
    // Some servers stream by default.
    stream: false,
    [newName ? "max_completion_tokens" : "max_tokens"]: attempt.maxTokens,
    temperature: attempt.temperature ?? undefined,
    seed: attempt.seed ?? undefined,
    ...(schema && {
      response_format: {
        type: "json_schema",
        json_schema: { name, strict: true, schema: dialect.fitSchema?.(schema) ?? schema },
      },
    }),
    ...(attempt.effort && dialect.effort?.(attempt.effort)),
    ...(attempt.cacheMarks && dialect.cache?.only),
  };
}

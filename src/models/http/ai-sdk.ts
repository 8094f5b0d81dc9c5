import type { LanguageModel } from "ai";
import { redactKeyLike } from "../../common/secrets.ts";
import { isObject } from "../schema.ts";
import { withheld } from "../withheld.ts";
import { type Attempt, type Backend, type Completion, partsOf } from "./backend.ts";
import type { Endpoint } from "./endpoint.ts";
import { Fault, faultOfError, faultOfResponse } from "./fault.ts";
import type { Headers } from "./transport.ts";

type SdkModel = Exclude<LanguageModel, string>;
type CurrentModel = Extract<SdkModel, { specificationVersion: "v3" }>;
type CallOptions = Parameters<CurrentModel["doGenerate"]>[0];
type ProviderOptions = NonNullable<CallOptions["providerOptions"]>;

const CACHE_MARK = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };

/** Calls an AI SDK model directly: `generateText` would add only its own retries and a slow import. */
export function sdkSender(model: SdkModel, optionsFor?: (attempt: Attempt) => ProviderOptions): Backend["send"] {
  return async (attempt, abortSignal) => {
    const { name, system, schema } = attempt;
    const options: CallOptions = {
      prompt: [
        ...(system ? [{ role: "system" as const, content: system }] : []),
        { role: "user", content: partsOf(attempt, CACHE_MARK) },
      ],
      responseFormat: schema ? { type: "json", name, schema } : undefined,
      temperature: attempt.temperature ?? undefined,
      seed: attempt.seed ?? undefined,
      maxOutputTokens: attempt.maxTokens,
      providerOptions: optionsFor?.(attempt),
      abortSignal,
    };
    try {
      // These options mean the same in both versions of the interface.
      return completionOf(await (model as CurrentModel).doGenerate(options));
    } catch (error) {
      throw faultOfSdkError(error);
    }
  };
}

/** Reads both versions of the SDK's result: the newer one nests its usage and its reason for stopping. */
function completionOf(result: Awaited<ReturnType<SdkModel["doGenerate"]>>): Completion {
  const { content, finishReason, usage, warnings } = result;
  const finish = typeof finishReason === "string" ? { unified: finishReason, raw: finishReason } : finishReason;
  if (finish.unified === "error") throw new Fault("lost", `generation failed part-way: ${finish.raw}`);
  const input = typeof usage.inputTokens === "object" ? usage.inputTokens : undefined;
  const total = (tokens: number | undefined | { total: number | undefined }) =>
    typeof tokens === "object" ? tokens.total : tokens;
  const ignored = warnings.map(
    (warning) => ("feature" in warning && warning.feature) || ("setting" in warning && warning.setting),
  );
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { category, explanation } = Object(result.providerMetadata?.anthropic?.stopDetails);
  // What Claude writes after it has broken the schema must be discarded.
  const isWithheld = finish.unified === "content-filter" || finish.raw === "schema_enforcement_failed";
  const reason = [finish.raw ?? finish.unified, category, explanation].filter(Boolean).join(": ");
  return {
    text: isWithheld ? withheld(reason) : text,
    cutOff: finish.unified === "length",
    inputTokens: total(usage.inputTokens),
    outputTokens: total(usage.outputTokens),
    cacheReadTokens: input?.cacheRead,
    cacheWriteTokens: input?.cacheWrite,
    thought: content.some((part) => part.type === "reasoning"),
    temperatureDropped: ignored.includes("temperature"),
    schemaDropped: ignored.includes("responseFormat"),
  };
}

function faultOfSdkError(error: unknown): Fault {
  if (!isObject(error) || typeof error.statusCode !== "number") return faultOfError(error, redactKeyLike);
  const body = redactKeyLike(String(error.responseBody || error.message));
  return faultOfResponse(error.statusCode, (error.responseHeaders ?? {}) as Headers, body);
}

/** Options for an SDK provider that send its requests through `endpoint`, which alone holds the key and the address. */
export function through(endpoint: Endpoint, amend = (body: Record<string, object>): unknown => body) {
  const baseURL = "https://endpoint.invalid";
  const fetch: typeof globalThis.fetch = async (url, { body, headers, signal } = {}) => {
    const path = String(url).slice(baseURL.length);
    const json = await endpoint.send(
      path,
      amend(JSON.parse(String(body))),
      signal as AbortSignal,
      headers as Record<string, string>,
    );
    // Anthropic's own types allow null citations, which this SDK refuses. We ask for none.
    return new Response(JSON.stringify(json, (key, value) => (key === "citations" ? undefined : value)));
  };
  return { baseURL, apiKey: "set-by-endpoint", fetch };
}

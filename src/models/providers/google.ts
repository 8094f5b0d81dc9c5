import { z } from "zod";
import { priceList } from "../../common/prices.ts";
import type { Defaults } from "../../common/providers.ts";
import { sdkSender, through } from "../http/ai-sdk.ts";
import type { Backend } from "../http/backend.ts";
import { lookUp } from "../http/catalogue.ts";
import { count } from "../http/chat.ts";
import type { Effort, ModelSettings } from "../model.ts";
import { type JsonSchema, withoutLengths } from "../schema.ts";
import { ASSUMED_CONTEXT_TOKENS, choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["gemini-3.8-flash", "gemini-3.7-flash", "gemini-3.5-flash"],
  successors: /^gemini-[\d.]+-flash$|^gemini-flash-latest$/,
};

const THINKING_BUDGETS = { low: 1024, medium: 4096, high: 8192 };

const modelList = z.object({ models: z.array(z.object({ name: z.string(), inputTokenLimit: count })) });
const bare = (name: string) => name.replace(/^models\//, "");

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect("google", settings);
  const [found, { createGoogleGenerativeAI }] = await Promise.all([
    lookUp(endpoint, "/models?pageSize=1000", modelList, signal),
    import("@ai-sdk/google"),
  ]);
  const list = (found?.models ?? []).map((model) => ({ ...model, id: bare(model.name) }));
  const { name, listed, identity } = choose("google", endpoint, bare(wanted), list, DEFAULTS, settings);
  const { price, contextTokens = ASSUMED_CONTEXT_TOKENS } = await priceList("google", name);
  const thinks = /^gemini-(?!1\.|2\.0)/.test(name);
  const thinkingLevels = thinks && !name.startsWith("gemini-2.");
  const thinkingAt = (effort: Effort) =>
    thinkingLevels ? { thinkingLevel: effort } : { thinkingBudget: THINKING_BUDGETS[effort] };
  return {
    ...identity,
    price,
    contextTokens: listed?.inputTokenLimit || contextTokens,
    thinks,
    // From Gemini 3 on, a low temperature is ignored or makes the model loop.
    takesTemperature: !thinkingLevels,
    send(attempt, limited) {
      const model = createGoogleGenerativeAI(through(endpoint, withJsonSchema(attempt.schema)))(name);
      return sdkSender(model, ({ effort }) => ({
        google: { structuredOutputs: false, ...(thinks && effort && { thinkingConfig: thinkingAt(effort) }) },
      }))(attempt, limited);
    },
  };
}

/** The SDK can send only `responseSchema`, and leaves the bounds on counts and numbers out of that. */
function withJsonSchema(schema: JsonSchema | null) {
  return (body: Record<string, object>) => ({
    ...body,
    generationConfig: { ...body.generationConfig, ...(schema && { responseJsonSchema: withoutLengths(schema) }) },
  });
}

import { z } from "zod";
import { sdkSender, through } from "../http/ai-sdk.ts";
import type { Backend } from "../http/backend.ts";
import { type Defaults, lookUp } from "../http/catalogue.ts";
import { count } from "../http/chat.ts";
import { priceList } from "../http/prices.ts";
import type { ModelSettings } from "../model.ts";
import { ASSUMED_CONTEXT_TOKENS, choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["gemini-3.8-flash", "gemini-3.7-flash", "gemini-3.5-flash"],
  successors: /^gemini-[\d.]+-flash$|^gemini-flash-latest$/,
};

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
  const thinkingConfig = thinkingLevels ? { thinkingLevel: "low" } : { thinkingBudget: 1024 };
  return {
    ...identity,
    price,
    contextTokens: listed?.inputTokenLimit || contextTokens,
    thinks,
    // From Gemini 3 on, a low temperature is ignored or makes the model loop.
    takesTemperature: !thinkingLevels,
    send: sdkSender(createGoogleGenerativeAI(through(endpoint))(name), ({ lowEffort }) => ({
      google: thinks && lowEffort ? { thinkingConfig } : {},
    })),
  };
}

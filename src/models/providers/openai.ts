import type { Backend } from "../http/backend.ts";
import { type Defaults, listModels } from "../http/catalogue.ts";
import { chatSender } from "../http/chat.ts";
import { priceList } from "../http/prices.ts";
import type { ModelSettings } from "../model.ts";
import { relaxSchema } from "../schema.ts";
import { choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["gpt-6.1-sol", "gpt-6-sol", "gpt-5.6-terra", "gpt-5.4"],
  successors: /^gpt-\d+(\.\d+)?o?(-(sol|terra|mini))?$/,
};

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect("openai", settings);
  const { name, identity } = choose("openai", endpoint, wanted, await listModels(endpoint, signal), DEFAULTS, settings);
  const { price, contextTokens = 128_000 } = await priceList("openai", name);
  const thinks = /^(o\d|gpt-([5-9]|\d\d))/.test(name) && !name.includes("chat");
  return {
    ...identity,
    price,
    contextTokens,
    thinks,
    takesTemperature: !thinks,
    send: chatSender(endpoint, name, {
      limitName: "max_completion_tokens",
      lowEffort: thinks ? { reasoning_effort: "low" } : undefined,
      fitSchema: (schema) => relaxSchema(schema, (keyword) => /^(min|max)Length$/.test(keyword)),
    }),
  };
}

import { priceList } from "../../common/prices.ts";
import type { Defaults } from "../../common/providers.ts";
import type { Backend } from "../http/backend.ts";
import { listModels } from "../http/catalogue.ts";
import { chatSender } from "../http/chat.ts";
import type { ModelSettings } from "../model.ts";
import { withoutLengths } from "../schema.ts";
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
    // From 5.6 on, every whole prompt is written to the cache at a premium, unless the request says which part to write.
    takesCacheMarks: Number(/^gpt-(\d+(\.\d)?)/.exec(name)?.[1]) >= 5.6,
    send: chatSender(endpoint, name, {
      limitName: "max_completion_tokens",
      effort: thinks ? (effort) => ({ reasoning_effort: effort }) : undefined,
      cache: {
        mark: { prompt_cache_breakpoint: { mode: "explicit" } },
        only: { prompt_cache_options: { mode: "explicit" } },
      },
      fitSchema: withoutLengths,
    }),
  };
}

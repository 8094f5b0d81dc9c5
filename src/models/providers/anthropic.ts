import { priceList } from "../../common/prices.ts";
import type { Defaults } from "../../common/providers.ts";
import { sdkSender, through } from "../http/ai-sdk.ts";
import type { Backend } from "../http/backend.ts";
import { listModels } from "../http/catalogue.ts";
import type { ModelSettings } from "../model.ts";
import { choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["claude-sonnet-5-5", "claude-sonnet-5", "claude-sonnet-4-6"],
  successors: /^claude-sonnet-\d/,
};

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect("anthropic", settings);
  const [list, { createAnthropic }] = await Promise.all([
    listModels(endpoint, signal, "/models?limit=1000"),
    import("@ai-sdk/anthropic"),
  ]);
  const { name, listed, identity } = choose("anthropic", endpoint, wanted, list, DEFAULTS, settings);
  const { price, contextTokens = 200_000 } = await priceList("anthropic", name);
  // Before version 5, Claude thinks only when asked to.
  const thinks = !/^claude-(3|[a-z]+-4)/.test(name);
  return {
    ...identity,
    price,
    contextTokens: listed?.contextTokens ?? contextTokens,
    thinks,
    takesCacheMarks: true,
    // The SDK knows which models refuse a temperature, and which keywords a schema may not have.
    send: sdkSender(createAnthropic(through(endpoint))(name), ({ effort }) => ({
      anthropic: { structuredOutputMode: "outputFormat", ...(thinks && effort && { effort }) },
    })),
  };
}

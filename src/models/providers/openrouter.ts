import { z } from "zod";
import type { Price } from "../../common/prices.ts";
import { type Defaults, defaultIn } from "../../common/providers.ts";
import type { Backend } from "../http/backend.ts";
import { listModels, lookUp } from "../http/catalogue.ts";
import { chatSender } from "../http/chat.ts";
import type { Endpoint } from "../http/endpoint.ts";
import type { ModelSettings } from "../model.ts";
import { relaxSchema } from "../schema.ts";
import { ASSUMED_CONTEXT_TOKENS, choose, connect } from "./hosted.ts";

const FAMILIES = {
  anthropic: {
    preferred: ["anthropic/claude-sonnet-5.5", "anthropic/claude-sonnet-5"],
    successors: /^anthropic\/claude-sonnet-[\d.]+$/,
  },
  openai: { preferred: ["openai/gpt-6.1-sol", "openai/gpt-6-sol"], successors: /^openai\/gpt-[\d.]+(-sol|-terra)?$/ },
  google: { preferred: ["google/gemini-3.8-flash"], successors: /^google\/gemini-[\d.]+-flash$/ },
} satisfies Record<string, Defaults>;

/** Dollars a token. A router, whose price depends on where it sends the call, lists -1. */
const rate = z
  .union([z.string().min(1), z.number()])
  .transform(Number)
  .pipe(z.number().nonnegative());
const pricing = z.object({ prompt: rate, completion: rate, request: rate.catch(0) });

async function catalogue(endpoint: Endpoint, signal: AbortSignal | undefined) {
  // The list is public, so only the second request tries the key.
  const [list] = await Promise.all([listModels(endpoint, signal), lookUp(endpoint, "/key", z.unknown(), signal)]);
  return list;
}

/** One key reaches every maker, so it can fill several seats. */
export async function defaultsByFamily(settings: ModelSettings): Promise<{ family: string; spec: string }[]> {
  const list = await catalogue(connect("openrouter", settings), undefined);
  return Object.entries(FAMILIES).flatMap(([family, defaults]) => {
    const name = defaultIn(list, defaults);
    return name ? [{ family, spec: `openrouter:${name}` }] : [];
  });
}

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect("openrouter", settings);
  const list = await catalogue(endpoint, signal);
  const defaults = Object.values(FAMILIES).find((family) => defaultIn(list, family)) ?? FAMILIES.anthropic;
  const { name, listed, identity } = choose("openrouter", endpoint, wanted, list, defaults, settings);
  const parameters = z.array(z.string()).safeParse(listed?.details.supported_parameters).data;
  const thinks = parameters?.includes("reasoning") ?? false;
  return {
    ...identity,
    price: priceOf(listed?.details.pricing),
    contextTokens: listed?.contextTokens ?? ASSUMED_CONTEXT_TOKENS,
    thinks,
    // OpenRouter silently drops what a model does not support, so no refusal would ever tell us.
    takesTemperature: parameters?.includes("temperature") ?? true,
    takesSchema: parameters?.includes("structured_outputs") ?? true,
    takesCacheMarks: name.startsWith("anthropic/"),
    send: chatSender(endpoint, name, {
      reportsCost: true,
      effort: thinks ? (effort) => ({ reasoning: { effort } }) : undefined,
      cache: { mark: { cache_control: { type: "ephemeral" } } },
      fitSchema: (schema) => relaxSchema(schema, (keyword) => /^(min|max)(imum|Length|Items)$/.test(keyword)),
    }),
  };
}

function priceOf(listed: unknown): Price | undefined {
  const rates = pricing.safeParse(listed).data;
  return rates && ((usage) => rates.request + usage.inputTokens * rates.prompt + usage.outputTokens * rates.completion);
}

import { UsageError } from "../../record/errors.ts";
import type { Backend } from "../http/backend.ts";
import { type Defaults, defaultIn, findListed } from "../http/catalogue.ts";
import { Endpoint } from "../http/endpoint.ts";
import type { ModelSettings } from "../model.ts";

interface Service {
  label: string;
  baseUrl: string;
  /** The variable by which the maker's own tools are pointed elsewhere. */
  baseUrlName?: string;
  keyNames: [string, ...string[]];
  headers?: (key: string) => Record<string, string>;
}

export const HOSTED = {
  anthropic: {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    baseUrlName: "ANTHROPIC_BASE_URL",
    keyNames: ["ANTHROPIC_API_KEY"],
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
  },
  openai: {
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    baseUrlName: "OPENAI_BASE_URL",
    keyNames: ["OPENAI_API_KEY"],
  },
  google: {
    label: "Google",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    baseUrlName: "GOOGLE_GEMINI_BASE_URL",
    keyNames: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY"],
    headers: (key) => ({ "x-goog-api-key": key }),
  },
  openrouter: { label: "OpenRouter", baseUrl: "https://openrouter.ai/api/v1", keyNames: ["OPENROUTER_API_KEY"] },
  nim: {
    label: "NVIDIA NIM",
    baseUrl: "https://integrate.api.nvidia.com/v1",
    keyNames: ["NVIDIA_API_KEY", "NVIDIA_NIM_API_KEY"],
  },
} satisfies Record<string, Service>;

export type HostedName = keyof typeof HOSTED;

/** Assumed when neither the server nor the price table says. Too high a guess ends in the server's own error. */
export const ASSUMED_CONTEXT_TOKENS = 32_768;

export function keyNameOf(provider: HostedName, { env }: ModelSettings): string | undefined {
  return HOSTED[provider].keyNames.find((name) => env[name]?.trim());
}

export function connect(provider: HostedName, settings: ModelSettings): Endpoint {
  const { label, baseUrl, baseUrlName, keyNames, headers }: Service = HOSTED[provider];
  const keyName = keyNameOf(provider, settings);
  if (!keyName) throw new UsageError(`${label} needs a key. Set ${keyNames[0]}, or choose another model.`);
  const key = settings.env[keyName]?.trim() ?? "";
  const chosen = settings.baseUrls[provider] || (baseUrlName && settings.env[baseUrlName]) || baseUrl;
  // The makers' own tools take a bare host, or a gateway's path, and add the API's version themselves.
  const bare = headers ? !/\/v\d\w*\/?$/.test(chosen) : /^\w+:\/\/[^/]+\/?$/.test(chosen);
  const full = bare ? chosen.replace(/\/$/, "") + new URL(baseUrl).pathname : chosen;
  return new Endpoint({ name: label, keyName, key, baseUrl: full, headers: headers?.(key) }, settings.env);
}

/** Settles which model is meant, and the parts of a back end that follow from that. */
export function choose<T extends { id: string }>(
  provider: HostedName,
  endpoint: Endpoint,
  wanted: string,
  list: T[],
  defaults: Defaults,
  { notify }: ModelSettings,
): { name: string; listed: T | undefined; identity: Pick<Backend, "id" | "destination" | "keyName"> } {
  const { label, baseUrl } = HOSTED[provider];
  const name = wanted || defaultIn(list, defaults);
  if (!name) throw new UsageError(`${label} lists none of the default models. Name one, as in ${provider}:NAME.`);
  if (!wanted && list.length === 0) {
    notify(`${endpoint.name} gave no list of models, so ${name} and the key are unchecked. Check the base URL.`);
  }
  const destination = endpoint.base.host === new URL(baseUrl).host ? label : endpoint.name;
  const identity = { id: `${provider}:${name}`, destination, keyName: endpoint.keyName };
  return { name, listed: findListed(name, list, label), identity };
}

// The hosted providers of models, as both their models and their web search need to know them.
import { UsageError } from "../record/errors.ts";

type Env = Record<string, string | undefined>;

interface Service {
  label: string;
  baseUrl: string;
  /** The variable by which the maker's own tools are pointed elsewhere. */
  baseUrlName?: string;
  keyNames: [string, ...string[]];
  headers?: (key: string, env: Env) => Record<string, string>;
}

/** A key that serves several of Anthropic's workspaces must say which. Its own tools are told by the second variable. */
function workspaceHeader(env: Env): Record<string, string> {
  const id =
    env.ANTHROPIC_WORKSPACE_ID?.trim() ||
    /^\s*anthropic-workspace-id\s*:(.*)/im.exec(env.ANTHROPIC_CUSTOM_HEADERS ?? "")?.[1]?.trim();
  if (id && !/^[\w-]+$/.test(id))
    throw new UsageError(
      "That is not the id of an Anthropic workspace. Set ANTHROPIC_WORKSPACE_ID to one such as wrkspc_01AbC.",
    );
  return id ? { "anthropic-workspace-id": id } : {};
}

export const HOSTED = {
  anthropic: {
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    baseUrlName: "ANTHROPIC_BASE_URL",
    keyNames: ["ANTHROPIC_API_KEY"],
    headers: (key, env) => ({ ...workspaceHeader(env), "x-api-key": key, "anthropic-version": "2023-06-01" }),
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

export function keyNameOf(provider: HostedName, { env }: { env: Env }): string | undefined {
  return HOSTED[provider].keyNames.find((name) => env[name]?.trim());
}

export function addressOf(provider: HostedName, settings: { env: Env; baseUrls: Record<string, string> }) {
  const { label, baseUrl, baseUrlName, keyNames, headers }: Service = HOSTED[provider];
  const keyName = keyNameOf(provider, settings);
  if (!keyName) throw new UsageError(`${label} needs a key. Set ${keyNames[0]}, or choose another model.`);
  const key = settings.env[keyName]?.trim() ?? "";
  const chosen = settings.baseUrls[provider] || (baseUrlName && settings.env[baseUrlName]) || baseUrl;
  // The makers' own tools take a bare host, or a gateway's path, and add the API's version themselves.
  const bare = headers ? !/\/v\d\w*\/?$/.test(chosen) : /^\w+:\/\/[^/]+\/?$/.test(chosen);
  const full = bare ? chosen.replace(/\/$/, "") + new URL(baseUrl).pathname : chosen;
  return { name: label, keyName, key, baseUrl: full, headers: headers?.(key, settings.env) };
}

export const isAzure = (baseUrl: string) => /^\w+:\/\/[^/]+\.azure\.com(?![^:/])/i.test(baseUrl);

/** Gemini words a limit a minute just as OpenAI words a spent account, so only codes tell them apart. */
export const SPENT_ACCOUNT =
  /insufficient_quota|billing_hard_limit|credit balance|spend_limit_reached|specified (\w+ )?API usage limits|PerDay|per-day/i;

export interface Defaults {
  /** Best first. */
  preferred: [string, ...string[]];
  /** Once all of those are retired, the highest version that matches takes over. */
  successors: RegExp;
}

export function defaultIn(list: { id: string }[], { preferred, successors }: Defaults): string | undefined {
  if (list.length === 0) return preferred[0];
  const ids = list.map(({ id }) => id);
  return (
    preferred.find((name) => ids.includes(name)) ??
    ids
      .filter((id) => successors.test(id))
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .at(-1)
  );
}

import type { LanguageModel } from "ai";
import { UsageError } from "../record/errors.ts";
import { sdkSender } from "./http/ai-sdk.ts";
import { reliableModel } from "./http/reliable.ts";
import type { Model, ModelSettings } from "./model.ts";
import { oneLine } from "./one-line.ts";

const OVER_HTTP = {
  openai: () => import("./providers/openai.ts"),
  anthropic: () => import("./providers/anthropic.ts"),
  google: () => import("./providers/google.ts"),
  openrouter: () => import("./providers/openrouter.ts"),
  nim: () => import("./providers/nim.ts"),
  ollama: () => import("./providers/ollama.ts"),
  compat: () => import("./providers/compat.ts"),
};

/**
 * Opens `PROVIDER:NAME`, or a provider's default model. Nothing is spent; what is wrong is a `UsageError`.
 * Open a model once and share it: it remembers the server's rate limit and what the server refuses.
 */
export async function openModel(spec: string, settings: ModelSettings, signal?: AbortSignal): Promise<Model> {
  const [provider = "", ...rest] = spec.trim().split(":");
  const name = rest.join(":");
  if (provider === "local") return (await import("./local/local.ts")).openLocal(name || "auto", settings, signal);
  if (provider === "encoder") return (await import("./encoder/clerk-model.ts")).openEncoder(name || "auto", settings);
  if (provider === "cli") return (await import("./cli/cli.ts")).openCli(name, settings);
  if (!Object.hasOwn(OVER_HTTP, provider)) {
    throw new UsageError(
      `Unknown model provider "${oneLine(provider, 60)}". ` +
        `Write PROVIDER:NAME, with one of ${Object.keys(OVER_HTTP).join(", ")}, cli or local.`,
    );
  }
  const { open } = await OVER_HTTP[provider as keyof typeof OVER_HTTP]();
  return reliableModel(await open(name, settings, signal), settings.callTimeoutMs);
}

/** Seats any AI SDK model, with the same retries and fallbacks as the built-in ones. Its price counts as unknown. */
export function fromAiSdk(
  model: LanguageModel,
  { contextTokens = 128_000, callTimeoutMs }: { contextTokens?: number; callTimeoutMs?: number } = {},
): Model {
  if (typeof model === "string") {
    throw new UsageError(`An AI SDK model must be an object, not a name. Pass gateway("${oneLine(model, 100)}").`);
  }
  const provider = model.provider.replace(/\..*/, "");
  const identity = { id: `${provider}:${model.modelId}`, destination: provider, keyName: "the provider's apiKey" };
  return reliableModel({ ...identity, contextTokens, send: sdkSender(model) }, callTimeoutMs);
}

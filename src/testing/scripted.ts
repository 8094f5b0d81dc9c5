import type { Model, ModelRequest } from "../models/model.ts";
import { estimatePromptTokens, estimateTokens } from "../models/tokens.ts";
import { inSchemaForm } from "./listed.ts";
import { usualReply } from "./replies.ts";
import type { Script } from "./script.ts";

/** A script's reply to one request, as the text that a model would send. */
export async function scriptedReply(
  script: Script,
  request: Pick<ModelRequest, "name" | "prompt" | "data"> & Partial<Pick<ModelRequest, "schema">>,
) {
  const { name: role, prompt, data = {} } = request;
  const usual = usualReply(script, role, data);
  const turn = { role, prompt, data, seat: data.seat, passages: data.passages ?? [], usual };
  const reply = (await script.replies?.[role]?.(turn)) ?? usual;
  return typeof reply === "string" ? reply : JSON.stringify(inSchemaForm(Object(reply), role, data, request.schema));
}

/** A model for tests. It needs no key or network, and reports show it as `scripted:NAME`. */
export function scriptedModel(name: string, script: Script = {}): Model {
  return {
    id: `scripted:${name}`,
    destination: "this machine",
    billing: "free",
    local: false,
    small: script.small ?? false,
    contextTokens: 128_000,
    worstCostUsd: () => null,
    async complete(request, signal) {
      const text = await scriptedReply(script, request);
      signal.throwIfAborted();
      const tokens = { inputTokens: estimatePromptTokens(request), outputTokens: estimateTokens(text) };
      return { text, ...tokens, costUsd: 0, temperature: request.temperature, cutOff: false };
    },
  };
}

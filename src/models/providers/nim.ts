import type { Backend } from "../http/backend.ts";
import { type Defaults, listModels } from "../http/catalogue.ts";
import { chatSender } from "../http/chat.ts";
import type { ModelSettings } from "../model.ts";
import { ASSUMED_CONTEXT_TOKENS, choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["openai/gpt-oss-120b", "nvidia/nemotron-3-super-120b-a12b"],
  successors: /^(?!.*(guard|safety|embed|reward|vision|code|-vl)).*(-instruct|nemotron.*-(super|ultra).*)$/,
};

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect("nim", settings);
  const { name, listed, identity } = choose(
    "nim",
    endpoint,
    wanted,
    await listModels(endpoint, signal),
    DEFAULTS,
    settings,
  );
  return {
    ...identity,
    contextTokens: listed?.contextTokens ?? ASSUMED_CONTEXT_TOKENS,
    thinks: /gpt-oss|nemotron|deepseek|thinking/.test(name),
    send: chatSender(endpoint, name, { lowEffort: name.includes("gpt-oss") ? { reasoning_effort: "low" } : undefined }),
  };
}

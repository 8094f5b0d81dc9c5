import type { Defaults } from "../../common/providers.ts";
import type { Backend } from "../http/backend.ts";
import { listModels } from "../http/catalogue.ts";
import { chatSender } from "../http/chat.ts";
import type { ModelSettings } from "../model.ts";
import { ASSUMED_CONTEXT_TOKENS, choose, connect } from "./hosted.ts";

const DEFAULTS: Defaults = {
  preferred: ["nvidia/nemotron-3-ultra-550b-a55b", "nvidia/nemotron-3.5-lightning-30b-a3b"],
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
    send: chatSender(endpoint, name, {
      effort: name.includes("gpt-oss") ? (effort) => ({ reasoning_effort: effort }) : undefined,
    }),
  };
}

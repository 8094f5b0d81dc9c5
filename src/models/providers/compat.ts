import { z } from "zod";
import { UsageError } from "../../record/errors.ts";
import type { Backend } from "../http/backend.ts";
import { findListed, listModels, lookUp } from "../http/catalogue.ts";
import { chatSender, count } from "../http/chat.ts";
import { Endpoint } from "../http/endpoint.ts";
import type { ModelSettings } from "../model.ts";
import { oneLine } from "../one-line.ts";
import { fitToGrammar } from "../schema.ts";
import { ASSUMED_CONTEXT_TOKENS } from "./hosted.ts";

const KEY_NAME = "COMPAT_API_KEY";
const OLLAMA_DEFAULT_CONTEXT_TOKENS = 4096;

const llamaProperties = z.object({ default_generation_settings: z.object({ n_ctx: count }), total_slots: count });

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const given = settings.baseUrls.compat;
  if (!given)
    throw new UsageError("A compat model needs its server's address. Give a base URL, such as http://HOST:PORT/v1.");
  const key = settings.env[KEY_NAME]?.trim();
  const at = (baseUrl: string) => new Endpoint({ name: "The server", keyName: KEY_NAME, key, baseUrl }, settings.env);

  let endpoint = at(given);
  let list = await listModels(endpoint, signal);
  if (list.length === 0 && endpoint.base.pathname === "/") {
    const versioned = at(new URL("/v1", given).href);
    list = await listModels(versioned, signal);
    if (list.length > 0) endpoint = versioned;
  }
  const llamaCpp = list.some(({ details }) => details.owned_by === "llamacpp");
  const ollama = list.some(({ details }) => details.owned_by === "library");
  // llama-server answers to any name. Going by its own keeps two names for one model from passing as two models.
  const anyName = llamaCpp && list.length === 1;
  const listed = anyName || !wanted ? list[0] : findListed(wanted, list, endpoint.name);
  const name = (anyName ? listed?.id : wanted) || listed?.id;
  if (!name) throw new UsageError(`${endpoint.name} lists no models. Name one, as in compat:NAME.`);

  const root = endpoint.base.href.replace(/\/v1\/?$/, "");
  const properties = llamaCpp ? await lookUp(at(root), "/props", llamaProperties, signal) : undefined;
  if (ollama)
    settings.notify(`This server looks like Ollama: ollama:${oneLine(name, 100)} would get a larger context.`);
  // Any other server on loopback may be a gateway to a paid service.
  const local = endpoint.loopback && (llamaCpp || ollama);
  // Through this API Ollama cuts a longer prompt without a word.
  const assumed = ollama ? OLLAMA_DEFAULT_CONTEXT_TOKENS : ASSUMED_CONTEXT_TOKENS;
  return {
    id: `compat:${oneLine(anyName ? name.replace(/^.*[/\\](?=.*\.gguf$)/, "") : name, 200)}`,
    destination: local ? "this machine" : endpoint.base.host,
    keyName: KEY_NAME,
    local,
    price: local ? "free" : undefined,
    parameters: count.parse(Object(listed?.details.meta).n_params),
    contextTokens: properties?.default_generation_settings.n_ctx || listed?.contextTokens || assumed,
    slots: properties?.total_slots || undefined,
    send: chatSender(endpoint, name, {
      effort: llamaCpp ? () => ({ chat_template_kwargs: { enable_thinking: false } }) : undefined,
      fitSchema: llamaCpp || ollama ? fitToGrammar : undefined,
    }),
  };
}

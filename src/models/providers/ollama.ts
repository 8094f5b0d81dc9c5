import { z } from "zod";
import { UsageError } from "../../record/errors.ts";
import type { Backend } from "../http/backend.ts";
import { lookUp } from "../http/catalogue.ts";
import { count, messagesOf } from "../http/chat.ts";
import { Endpoint } from "../http/endpoint.ts";
import { Fault } from "../http/fault.ts";
import type { ModelSettings } from "../model.ts";
import { fitToGrammar } from "../schema.ts";

/** Enough for a debate, and within a laptop's memory. It never varies, since each change reloads the model. */
const CONTEXT_TOKENS = 16_384;
/** Ollama queues calls, and a long queue would run down their time limits. */
const SLOTS = 4;
const KEY_NAME = "OLLAMA_API_KEY";

const tags = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      remote_host: z.string().optional(),
      details: z.object({ family: z.string().optional(), parameter_size: z.string().optional() }).optional(),
    }),
  ),
});
const card = z.object({
  capabilities: z.array(z.string()).optional(),
  model_info: z.record(z.string(), z.unknown()).optional(),
});
const chatReply = z.object({
  message: z.object({ content: z.string(), thinking: z.string().optional() }),
  done_reason: z.string().optional(),
  prompt_eval_count: count,
  eval_count: count,
});

/** Nothing answers at the usual address, and the user named no other: not having Ollama is no fault. */
export class OllamaAbsent extends UsageError {}

function chosenHost({ baseUrls, env }: ModelSettings): string | undefined {
  return baseUrls.ollama || env.OLLAMA_HOST?.trim();
}

export function connect(settings: ModelSettings): Endpoint {
  const { env } = settings;
  const host = chosenHost(settings) || "127.0.0.1";
  // OLLAMA_HOST is often a bare host or port, or the address that the server listens on.
  const url = host.includes("://") ? host : `http://${host}${/:\d+/.test(host.replace(/\[.*\]/, "")) ? "" : ":11434"}`;
  const baseUrl = url.replace(/\/\/(0\.0\.0\.0|\[::\]|(?=:))/, "//127.0.0.1").replace(/\/(v1|api)\/?$/, "");
  const key = baseUrl.startsWith("https:") ? env[KEY_NAME]?.trim() : undefined;
  return new Endpoint({ name: "Ollama", keyName: KEY_NAME, key, baseUrl }, env);
}

/** The chat models that Ollama has, largest first. */
export async function installedModels(settings: ModelSettings, signal?: AbortSignal) {
  const endpoint = connect(settings);
  const list = await lookUp(endpoint, "/api/tags", tags, signal).catch((error: unknown) => {
    if (chosenHost(settings) || !(error instanceof UsageError)) throw error;
    throw new OllamaAbsent(`${endpoint.name} is not running. Start it with "ollama serve", or set OLLAMA_HOST.`);
  });
  if (!list) throw new UsageError(`${endpoint.name} gives no list of models. Check that OLLAMA_HOST points at Ollama.`);
  return list.models
    .filter(({ name, details }) => !/embed|bert/i.test(`${name} ${details?.family}`))
    .map(({ name, details, remote_host }) => ({
      name,
      family: /^[a-z]+/i.exec(details?.family || name)?.[0].toLowerCase() ?? name,
      billions: billionsIn(details?.parameter_size ?? ""),
      cloud: Boolean(remote_host) || /[:-]cloud$/.test(name) || endpoint.base.hostname === "ollama.com",
    }))
    .sort((a, b) => b.billions - a.billions);
}

function billionsIn(size: string): number {
  return (Number.parseFloat(size) || 0) * ({ M: 0.001, T: 1000 }[size.slice(-1)] ?? 1);
}

export async function open(wanted: string, settings: ModelSettings, signal?: AbortSignal): Promise<Backend> {
  const endpoint = connect(settings);
  const installed = await installedModels(settings, signal);
  const names = [wanted.toLowerCase(), `${wanted.toLowerCase()}:latest`];
  const model = installed.find(({ name, cloud }) => (wanted ? names.includes(name.toLowerCase()) : !cloud));
  if (!model) {
    throw new UsageError(`Ollama has no chat model${wanted && ` "${wanted}"`}. Run: ollama pull ${wanted || "NAME"}`);
  }
  const { name, cloud } = model;
  const about = await lookUp(endpoint, "/api/show", card, signal, { model: name });
  const trained = about?.model_info?.[`${about.model_info["general.architecture"]}.context_length`];
  const contextTokens = Math.min(CONTEXT_TOKENS, Number(trained) || CONTEXT_TOKENS);
  // gpt-oss cannot stop thinking; it takes a level.
  const thinks = name.includes("gpt-oss");
  const local = endpoint.loopback && !cloud;
  return {
    id: `ollama:${name}`,
    destination: cloud ? "Ollama Cloud" : local ? "this machine" : endpoint.name,
    keyName: KEY_NAME,
    local,
    parameters: model.billions * 1e9,
    contextTokens,
    price: cloud ? undefined : "free",
    slots: SLOTS,
    thinks,
    takesSchema: !cloud,
    async send(attempt, limited) {
      const body = {
        model: name,
        messages: messagesOf(attempt),
        stream: false,
        // Without these two, Ollama drops the start of a long prompt and says nothing.
        truncate: false,
        shift: false,
        format: attempt.schema ? fitToGrammar(attempt.schema) : undefined,
        think: attempt.effort && about?.capabilities?.includes("thinking") ? thinks && attempt.effort : undefined,
        options: {
          num_ctx: contextTokens,
          num_predict: attempt.maxTokens,
          temperature: attempt.temperature ?? undefined,
          seed: attempt.seed ?? undefined,
        },
      };
      const json = await endpoint.send("/api/chat", body, limited);
      const reply = chatReply.safeParse(json).data;
      if (!reply) throw new Fault("lost", `the reply holds no message: ${JSON.stringify(json)}`);
      return {
        text: reply.message.content,
        cutOff: reply.done_reason === "length",
        inputTokens: reply.prompt_eval_count,
        outputTokens: reply.eval_count,
        thought: Boolean(reply.message.thinking),
      };
    },
  };
}

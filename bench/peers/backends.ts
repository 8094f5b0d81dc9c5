import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { Agent, fetch } from "undici";
import type { Script } from "../../src/testing/script.ts";
import { scriptedReply } from "../../src/testing/scripted.ts";
import { type Backend, type Chat, MODELS, roleOf } from "./meter.ts";

const CONTEXT_TOKENS = 200_000;
/** What a chat template adds to each message. */
const FRAMING_TOKENS = 4;

export type Speaker = (request: Chat) => string | Promise<string>;
/** Holds back a reply of that many tokens. */
export type Pace = (tokens: number) => Promise<unknown>;

export const timed =
  (firstTokenMs: number, tokensASecond: number): Pace =>
  (tokens) =>
    sleep(firstTokenMs + (1000 * tokens) / tokensASecond);

/** Answers all waiting calls at once when none has come for `quietMs`, so that each wave is one step. */
export function inWaves(quietMs: number): Pace {
  const waiting: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  return () =>
    new Promise<void>((release) => {
      waiting.push(release);
      clearTimeout(timer);
      timer = setTimeout(() => {
        for (const next of waiting.splice(0)) next();
      }, quietMs);
    });
}

/** One script for each of the models, in their order. */
export const speakerOf =
  (scripts: Script[]): Speaker =>
  (request) =>
    scriptedReply(scripts[MODELS.indexOf(request.model)] ?? {}, {
      name: roleOf(request) ?? "",
      prompt: request.messages.at(-1)?.content ?? "",
      data: request.task,
      schema: request.response_format?.json_schema?.schema,
    });

export function scripted(speak: Speaker, pace?: Pace): Backend {
  return {
    get: async () => ({
      status: 200,
      body: { data: MODELS.map((id) => ({ id, owned_by: "scripted", context_length: CONTEXT_TOKENS })) },
    }),
    async chat(request) {
      const content = await speak(request);
      const prompt = request.messages.map((message) => message.content).join("\n");
      const [read, written] = [countTokens(prompt) + FRAMING_TOKENS * request.messages.length, countTokens(content)];
      await pace?.(written);
      const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
      const usage = { prompt_tokens: read, completion_tokens: written, total_tokens: read + written };
      return { status: 200, body: { id: "scripted", object: "chat.completion", model: request.model, choices, usage } };
    },
  };
}

/** Offers a real server's model under each of the models' names. */
export function relayed(baseUrl: string, model: string): Backend {
  const root = baseUrl.replace(/\/$/, "");
  // On a CPU a call may wait in the queue for longer than the usual time-out.
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  async function send(url: string, body?: Chat) {
    const post = body && { method: "POST", headers: { "content-type": "application/json" } };
    const response = await fetch(url, { ...post, body: JSON.stringify(body), dispatcher });
    return { status: response.status, body: (await response.json()) as { data?: { id: string }[] } };
  }
  return {
    async get(path) {
      if (path !== "/v1/models") return send(root.replace(/\/v1$/, "") + path);
      const { status, body } = await send(`${root}/models`);
      const listed = body.data?.find(({ id }) => id === model) ?? body.data?.[0];
      return { status, body: { data: MODELS.map((id) => ({ ...listed, id })) } };
    },
    chat: (request) => send(`${root}/chat/completions`, { ...request, model }),
  };
}

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { TaskData } from "../../src/prompts/task-data.ts";
import { messageOf } from "../../src/record/errors.ts";

export const MODELS = ["alpha", "beta", "gamma"];

export interface Chat {
  model: string;
  messages: { content: string }[];
  task?: TaskData;
  response_format?: { json_schema?: { name: string; schema: unknown } };
}

interface Reply {
  status: number;
  body: { usage?: { prompt_tokens: number; completion_tokens: number }; [field: string]: unknown };
}

/** What stands behind the meter: scripted models, or a real server. */
export interface Backend {
  get(path: string): Promise<Reply>;
  chat(request: Chat): Promise<Reply>;
}

/** One request, from its arrival to its answer. `end` is Infinity until then. */
export interface Span {
  kind: "model" | "web";
  start: number;
  end: number;
}

export interface Call extends Span {
  request: Chat;
  /** One more than the deepest call that had been answered when this one arrived. */
  step: number;
  reply?: Reply;
}

export async function listen(handle: RequestListener) {
  const server = createServer(handle).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const roleOf = (request: Chat) => request.response_format?.json_schema?.name;

export const stepsBy = (calls: Call[], time: number) =>
  Math.max(0, ...calls.filter(({ end }) => end <= time).map(({ step }) => step));

/** An OpenAI-compatible server on loopback that records every call. */
export async function startMeter(backend: Backend) {
  const calls: Call[] = [];
  async function chat(request: Chat): Promise<Reply> {
    const start = performance.now();
    const call: Call = { kind: "model", start, end: Infinity, request, step: stepsBy(calls, start) + 1 };
    calls.push(call);
    call.reply = await backend.chat(request);
    call.end = performance.now();
    return call.reply;
  }
  const url = await listen(async (request, response) => {
    const reply =
      request.method === "GET" ? backend.get(request.url ?? "/") : json(request).then((body) => chat(body as Chat));
    const { status, body } = await reply.catch((error) => ({ status: 400, body: { error: messageOf(error) } }));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  return { baseUrl: `${url}/v1`, calls };
}

/** The requests that were waited for: back from `time`, each the last to end before the next began. */
export function criticalPath(spans: Span[], time: number): Span[] {
  const [last] = spans.filter(({ end }) => end < time).sort((a, b) => b.end - a.end);
  return last ? [...criticalPath(spans, last.start), last] : [];
}

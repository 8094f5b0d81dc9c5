import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const SERVER_REPLY = '{"answer":"파리"}';
export const SERVER_TOKENS = { inputTokens: 123, outputTokens: 45 };
const { inputTokens, outputTokens } = SERVER_TOKENS;

type Event = Record<string, unknown>;
/** A reply in one of the providers' protocols, whole and as a stream. */
type Reply = { whole: Event; events: Event[] };

type ToolCall = { name: string; input: object };

function anthropic(model: string, call?: ToolCall): Reply {
  const message = { id: `msg_${call ? 1 : 2}`, type: "message", role: "assistant", model };
  const usage = { input_tokens: inputTokens, output_tokens: outputTokens };
  const block = call ? { type: "tool_use", id: "t1", ...call } : { type: "text", text: SERVER_REPLY };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: SERVER_REPLY };
  const end = { stop_reason: call ? "tool_use" : "end_turn" };
  return {
    whole: { ...message, content: [block], ...end, usage },
    events: [
      { type: "message_start", message: { ...message, content: [], usage } },
      { type: "content_block_start", index: 0, content_block: { ...block, ...(call ? { input: {} } : { text: "" }) } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: end, usage },
      { type: "message_stop" },
    ],
  };
}

function responses(call?: ToolCall): Reply {
  const item = call
    ? { type: "function_call", call_id: "t1", name: call.name, arguments: JSON.stringify(call.input) }
    : { id: "m1", type: "message", role: "assistant", content: [{ type: "output_text", text: SERVER_REPLY }] };
  const usage = { input_tokens: inputTokens, output_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
  const response = { id: "r1", status: "completed", output: [item], usage };
  return {
    whole: response,
    events: [
      { type: "response.created", response: { id: "r1" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ],
  };
}

function chat(model: string, call?: ToolCall): Reply {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const message = called
    ? { role: "assistant", content: null, tool_calls: [{ index: 0, id: "t1", type: "function", function: called }] }
    : { role: "assistant", content: SERVER_REPLY };
  const choice = { index: 0, finish_reason: call ? "tool_calls" : "stop" };
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  const head = { id: "c1", created: 1, model, usage };
  return {
    whole: { ...head, object: "chat.completion", choices: [{ ...choice, message }] },
    events: [{ ...head, object: "chat.completion.chunk", choices: [{ ...choice, delta: message }] }],
  };
}

function google(call?: ToolCall): Reply {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: SERVER_REPLY };
  const whole = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: outputTokens },
  };
  return { whole, events: [whole] };
}

function replyFor(path: string, model: string, call?: ToolCall): Reply | undefined {
  if (/\/messages(\?|$)/.test(path)) return anthropic(model, call);
  if (path.endsWith("/responses")) return responses(call);
  if (path.endsWith("/chat/completions")) return chat(model, call);
  return /generateContent/i.test(path) ? google(call) : undefined;
}

/** A scripted model on loopback that speaks the protocols of all six CLIs and keeps each request's body. */
export async function startModelServer() {
  const state: { bodies: string[]; refusal?: string; toolCall?: ToolCall } = { bodies: [] };
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const body = await text(request);
    const { model = "", stream = path.includes("alt=sse") } = JSON.parse(body || "{}");
    const call = state.bodies.length === 0 ? state.toolCall : undefined;
    const reply = request.method === "POST" ? replyFor(path, model, call) : undefined;
    // 426 tells codex to give up on WebSockets at once.
    if (!reply) return void response.writeHead(request.headers.upgrade ? 426 : 404).end();
    state.bodies.push(body);
    if (state.refusal) {
      const error = { type: "invalid_request_error", code: 400, message: state.refusal };
      return void response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify({ error }));
    }
    response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
    if (!stream) return void response.end(JSON.stringify(reply.whole));
    for (const event of reply.events) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(path.endsWith("/chat/completions") ? "data: [DONE]\n\n" : "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

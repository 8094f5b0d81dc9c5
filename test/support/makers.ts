import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { estimateTokens } from "../../src/models/tokens.ts";

export const KEY = "marker-key-5f3a9c1e7b";
/** Anthropic caches no shorter prefix. */
const LEAST_CACHED_TOKENS = 1024;

const LISTS = {
  anthropic: ["claude-sonnet-5-5", "claude-haiku-5-5"],
  openai: ["gpt-6.1-sol", "gpt-6-luna"],
  openrouter: ["anthropic/claude-sonnet-5.5", "openai/gpt-6.1-sol", "openai/gpt-6-luna"],
};

const partsOf = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));
const textOf = (content) =>
  partsOf(content)
    .map(({ text }) => text)
    .join("");

export const claudeError = (status, type, message, error_code) => ({
  status,
  body: { type: "error", error: { type, message, ...(error_code && { details: { error_code } }) } },
});

/**
 * Anthropic, OpenAI, OpenRouter and Ollama on one loopback server, each below its name, as their SDKs' types describe.
 * `answer({ prompt, model })` writes a model's reply, and `find(query)` lists what a search finds.
 * `intercept(call)` may give `{ status, body }` in the server's place.
 */
export async function makers({ answer = () => "{}", find = () => [], intercept, schemaLimit = Infinity } = {}) {
  const calls = [];
  const schemas = new Set();
  const cache = new Set();

  /** Reads the longest cached prefix that ends at a part, and writes up to the last mark once the reply has begun. */
  async function completion({ model, messages, max_tokens, max_completion_tokens }, system, settings) {
    const parts = partsOf(messages.at(-1).content);
    const marked = parts.findLastIndex((part) => part.cache_control || part.prompt_cache_breakpoint);
    const prefixes = parts.slice(0, marked + 1).map((_, index) => {
      const text = system + textOf(parts.slice(0, index + 1));
      return { key: JSON.stringify([model, settings, text]), tokens: estimateTokens(text) };
    });
    const read = prefixes.findLast(({ key }) => cache.has(key))?.tokens ?? 0;
    const last = prefixes.at(-1)?.tokens >= LEAST_CACHED_TOKENS ? prefixes.at(-1) : undefined;
    const isCutOff = (max_tokens ?? max_completion_tokens) <= 16;
    const text = isCutOff ? "{" : await answer({ model, prompt: textOf(parts) });
    if (last) cache.add(last.key);
    const input = estimateTokens(system + textOf(parts));
    return { text, input, read, written: last ? last.tokens - read : 0, output: isCutOff ? 16 : estimateTokens(text) };
  }

  async function messages(body) {
    const reply = (content, usage) => ({
      ...{ id: "msg_1", type: "message", role: "assistant", model: body.model, content, usage },
      ...{ stop_reason: "end_turn", stop_sequence: null, stop_details: null },
    });
    if (body.tools) {
      const query = textOf(body.messages[0].content);
      const results = find(query).map(({ url, title }) => {
        return { type: "web_search_result", url, title, page_age: null, encrypted_content: "x" };
      });
      const content = [
        { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: { query } },
        { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", caller: { type: "direct" }, content: results },
      ];
      return reply(content, { input_tokens: 10_000, output_tokens: 100, server_tool_use: { web_search_requests: 1 } });
    }
    const schema = JSON.stringify(body.output_config?.format);
    if (schema && !schemas.has(schema) && schemas.size >= schemaLimit)
      return claudeError(429, "rate_limit_error", "Try again later.", "schema_compilation_rate_limit_exceeded");
    if (schema) schemas.add(schema);
    const { text, input, read, written, output } = await completion(body, textOf(body.system), body.output_config);
    return reply([{ type: "text", text, citations: null }], {
      input_tokens: input - read - written,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
      output_tokens: output,
    });
  }

  async function chat(body, maker) {
    const reply = (message, prompt_tokens, completion_tokens, more) => ({
      ...{ id: "chat_1", object: "chat.completion", created: 1, model: body.model, system_fingerprint: null },
      choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", ...message } }],
      usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens, ...more },
    });
    if (body.tools) {
      const annotations = find(textOf(body.messages.at(-1).content)).map(({ url, title, text }) => ({
        type: "url_citation",
        url_citation: { url, title, content: text, start_index: 0, end_index: 0 },
      }));
      return reply({ content: "Done", annotations }, 4000, 100, { cost: 0.008 });
    }
    const system = body.messages.length > 1 ? textOf(body.messages[0].content) : "";
    const { text, input, read, written, output } = await completion(body, system, body.response_format);
    return reply({ content: text }, input, output, {
      prompt_tokens_details: { cached_tokens: read, cache_write_tokens: written },
      ...(maker === "openrouter" && { cost: input * 2e-6 + output * 1e-5 }),
    });
  }

  const routes = {
    "/v1/models": (_, maker) => ({
      data: LISTS[maker].map((id) => ({ id, pricing: { prompt: "0.000002", completion: "0.00001" } })),
    }),
    "/v1/key": () => ({ data: {} }),
    "/v1/messages": messages,
    "/v1/chat/completions": chat,
    "/v1/responses": ({ model, input }) => {
      const results = find(input).map(({ url, title, text }) => ({ type: "text_result", url, title, snippet: text }));
      const action = { type: "search", queries: [input], sources: results.map(({ url }) => ({ type: "url", url })) };
      const output = [{ type: "web_search_call", id: "ws_1", status: "completed", action, results }];
      const usage = { input_tokens: 10_000, output_tokens: 100, total_tokens: 10_100 };
      return { id: "resp_1", object: "response", status: "completed", error: null, model, output, usage };
    },
    "/api/tags": () => ({ models: [{ name: "qwen3:32b", details: { family: "qwen3", parameter_size: "32B" } }] }),
    "/api/show": () => ({ capabilities: ["completion"] }),
    "/api/chat": async (body) => {
      const { text, input, output } = await completion(body, textOf(body.messages[0].content));
      const message = { role: "assistant", content: text };
      return { model: body.model, message, done: true, prompt_eval_count: input, eval_count: output };
    },
    "/api/web_search": ({ query }) => ({
      results: find(query).map(({ url, title, text }) => ({ url, title, content: text })),
    }),
  };

  const server = createServer(async (request, response) => {
    const [, maker, path] = /^\/(\w+)([^?]*)/.exec(request.url);
    const { headers } = request;
    const body = request.method === "POST" ? await json(request) : null;
    const call = { maker, path, headers, body, isSearch: Boolean(body?.tools) || path === "/api/web_search" };
    calls.push(call);
    const isLocal = maker === "ollama" && !call.isSearch;
    const hasKey = headers.authorization === `Bearer ${KEY}` || (maker === "anthropic" && headers["x-api-key"] === KEY);
    const reply =
      (await intercept?.(call)) ??
      (hasKey || isLocal ? await routes[path](body, maker) : claudeError(401, "authentication_error", "Bad key."));
    if (reply === "drop") return response.destroy();
    const isRaw = typeof reply.status === "number";
    response.writeHead(isRaw ? reply.status : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(isRaw ? reply.body : reply));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    calls,
    /** Those that Anthropic has compiled. */
    schemas,
    searches: () => calls.filter(({ isSearch }) => isSearch),
    baseUrls: {
      anthropic: `${origin}/anthropic`,
      openai: `${origin}/openai/v1`,
      openrouter: `${origin}/openrouter/v1`,
      ollama: `${origin}/ollama`,
      "ollama-search": `${origin}/ollama`,
    },
    close: () => new Promise((closed) => server.close(closed).closeAllConnections()),
  };
}

export const KEY_NAMES = {
  anthropic: "ANTHROPIC_API_KEY",
  openai: "OPENAI_API_KEY",
  openrouter: "OPENROUTER_API_KEY",
  ollama: "OLLAMA_API_KEY",
};

import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { openModel } from "../../src/models/open.ts";

export const KEY = "marker-key-5f3a9c1e7b";
export const signal = new AbortController().signal;

export const request = {
  name: "draft",
  system: "You are careful.",
  prompt: "Is the tide in?",
  schema: {
    type: "object",
    properties: {
      stance: { type: "string", enum: ["yes", "no"] },
      score: { type: "integer", minimum: 0, maximum: 10 },
      notes: { type: "array", items: { type: "string", maxLength: 4000 }, minItems: 2, maxItems: 3 },
    },
    required: ["stance", "score", "notes"],
    additionalProperties: false,
  },
  temperature: 0.7,
  maxOutputTokens: 200,
  seed: 7,
};

/**
 * A loopback server for one test. `routes` maps a path to a reply, or to a function of the request and its number.
 * A reply is a JSON body, `http(status, body, headers)`, "hang" or "drop". Other paths are 404.
 */
export async function serve(routes) {
  const seen = [];
  const server = createServer(async (incoming, outgoing) => {
    const path = incoming.url.split("?")[0];
    const call = { path, headers: incoming.headers, body: incoming.method === "POST" ? await json(incoming) : null };
    seen.push({ ...call, at: performance.now() });
    const route = routes[path] ?? http(404, "Not Found");
    const reply = typeof route === "function" ? await route(call, callsTo(path).length) : route;
    if (reply === "hang") return;
    if (reply === "drop") return incoming.socket.destroy();
    const { status, body, headers } = reply.raw ?? http(200, reply).raw;
    outgoing.writeHead(status, { "content-type": "application/json", ...headers });
    outgoing.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  const callsTo = (path) => seen.filter((call) => call.path === path);
  await new Promise((resolve) => server.listen({ port: 0, host: "127.0.0.1", backlog: 1024 }, resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, server, seen, callsTo, close };
}

export function http(status, body, headers = {}) {
  return { raw: { status, body, headers } };
}

export function settingsWith(overrides = {}) {
  const notices = [];
  const notify = (message) => notices.push(message);
  return {
    env: {},
    baseUrls: {},
    commands: {},
    home: "",
    callTimeoutMs: 3000,
    notify,
    progress() {},
    notices,
    ...overrides,
  };
}

export const listOf = (...ids) => ({ data: ids.map((id) => (typeof id === "string" ? { id } : id)) });

export function completion(content, { finish = "stop", usage = { prompt_tokens: 1000, completion_tokens: 100 } } = {}) {
  return { choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: finish }], usage };
}

/** A `compat:` model whose server answers chat requests with `chat`. */
export async function compatModel(chat, overrides = {}) {
  const server = await serve({ "/v1/models": listOf("m"), "/v1/chat/completions": chat });
  const settings = settingsWith({
    baseUrls: { compat: `${server.url}/v1` },
    env: { COMPAT_API_KEY: KEY },
    ...overrides,
  });
  const model = await openModel("compat:m", settings);
  return { ...server, model, calls: () => server.callsTo("/v1/chat/completions") };
}

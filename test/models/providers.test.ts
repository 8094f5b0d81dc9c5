import { createAnthropic } from "@ai-sdk/anthropic";
import { describe, expect, test } from "vitest";
import { isSmall } from "../../src/models/model.ts";
import { fromAiSdk, openModel } from "../../src/models/open.ts";
import { UsageError } from "../../src/record/errors.ts";
import { completion, http, KEY, listOf, request, serve, settingsWith, signal } from "./server.ts";

const KEYS = {
  OPENAI_API_KEY: KEY,
  ANTHROPIC_API_KEY: KEY,
  GEMINI_API_KEY: KEY,
  OPENROUTER_API_KEY: KEY,
  NVIDIA_API_KEY: KEY,
};

async function open(spec, routes, env = KEYS) {
  const server = await serve(routes);
  const settings = settingsWith({ env, baseUrls: { [spec.split(":")[0]]: `${server.url}/v1` } });
  const model = await openModel(spec, settings);
  return { ...server, model, ask: () => model.complete(request, signal), last: () => server.seen.at(-1), settings };
}

const chatApi = (list, chat = completion("{}")) => ({ "/v1/models": list, "/v1/chat/completions": chat });
const claudeReply = (text, stop_reason = "end_turn", usage = { input_tokens: 1000, output_tokens: 100 }) => ({
  type: "message",
  content: text ? [{ type: "text", text }] : [],
  stop_reason,
  usage,
});
const claudeError = (status, type, message) => http(status, { type: "error", error: { type, message } });
const claudeApi = (reply) => ({
  "/v1/models": listOf("claude-sonnet-5-5", "claude-haiku-4-5-20251001"),
  "/v1/messages": reply,
});
const geminiReply = (text, finishReason = "STOP") => ({
  candidates: [{ content: text ? { role: "model", parts: [{ text }] } : {}, finishReason }],
  usageMetadata: { promptTokenCount: 1000, thoughtsTokenCount: 60, ...(text && { candidatesTokenCount: 40 }) },
});
const geminiApi = (reply) => ({
  "/v1/models": { models: [{ name: "models/gemini-3.8-flash", inputTokenLimit: 1_048_576 }] },
  "/v1/models/gemini-3.8-flash:generateContent": reply,
});
const ollamaReply = (content, done_reason = "stop") => ({
  message: { content },
  done_reason,
  prompt_eval_count: 1000,
  eval_count: 100,
});
const ollamaApi = (reply) => ({
  "/api/tags": { models: [{ name: "qwen3:latest" }, { name: "big:cloud" }] },
  "/api/show": { capabilities: ["thinking"], model_info: { "general.architecture": "q", "q.context_length": 8192 } },
  "/api/chat": reply,
});
const chatReply = (text, finish) => completion(text, { finish });

describe.each([
  ["openai", (reply) => chatApi(listOf("gpt-6.1-sol"), reply), chatReply, "length"],
  ["openrouter", (reply) => chatApi(listOf("anthropic/claude-sonnet-5.5"), reply), chatReply, "length"],
  ["nim", (reply) => chatApi(listOf("nvidia/nemotron-3-ultra-550b-a55b"), reply), chatReply, "length"],
  ["compat", (reply) => chatApi(listOf("m"), reply), chatReply, "length"],
  ["anthropic", claudeApi, claudeReply, "max_tokens"],
  ["google", geminiApi, geminiReply, "MAX_TOKENS"],
  ["ollama", ollamaApi, ollamaReply, "length"],
])("%s", (provider, api, replyWith, lengthReason) => {
  const env = { ...KEYS, COMPAT_API_KEY: KEY };

  test("answers with its default model, after a passing fault", async () => {
    const { ask } = await open(
      provider,
      api((_, n) => (n === 1 ? http(500, { error: "oops" }) : replyWith("{}"))),
    );
    expect(await ask()).toMatchObject({ text: "{}", inputTokens: 1000, outputTokens: 100, cutOff: false });
  });

  test("returns an empty, cut-off reply as paid for", async () => {
    const { ask } = await open(provider, api(replyWith("", lengthReason)));
    expect(await ask()).toMatchObject({ text: "", cutOff: true, inputTokens: 1000 });
  });

  test("keeps the server's cause, and not the key", async () => {
    const echo = ({ headers }) => http(401, { error: { message: `revoked: ${JSON.stringify(headers)}` } });
    const error = await (await open(provider, api(echo), env)).ask().catch((error) => error);
    expect(error.message).toMatch(/refused the key.*revoked/);
    expect(error.message).not.toContain("marker");
  });

  test("refuses a model that is not listed", async () => {
    await expect(open(`${provider}:nonesuch`, api(null))).rejects.toThrow(/has no (chat )?model "nonesuch"/);
  });

  test("refuses a server that is down", async () => {
    const { url, close } = await serve({});
    await close();
    const error = await openModel(provider, settingsWith({ env, baseUrls: { [provider]: url } })).catch(
      (error) => error,
    );
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(/^[^\n]*cannot be reached[^\n]*$/);
  });
});

test.each([
  ["gpt-5", /Unknown model provider "gpt-5".*PROVIDER:NAME/],
  ["constructor:x", /Unknown model provider/],
  ["openai:gpt-5", /Set OPENAI_API_KEY/],
  ["compat:m", /base URL/],
  ["nim", /not a web address/],
  ["anthropic", /ANTHROPIC_API_KEY holds a line break/],
])("%s is refused with its cure", async (spec, message) => {
  const { url } = await serve({});
  const env = { NVIDIA_API_KEY: KEY, ANTHROPIC_API_KEY: "a\nb" };
  const baseUrls = { nim: "localhost", openai: url, anthropic: url };
  const error = await openModel(spec, settingsWith({ env, baseUrls })).catch((error) => error);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});

describe("OpenAI", () => {
  test("a reasoning model gets no temperature, low effort and room to think", async () => {
    const { ask, last, model } = await open("openai:gpt-5.4", chatApi(listOf("gpt-5.4")));
    const reply = await ask();
    expect(last().headers.authorization).toBe(`Bearer ${KEY}`);
    expect(last().body).toMatchObject({ max_completion_tokens: 4296, reasoning_effort: "low" });
    expect(last().body).not.toHaveProperty("temperature");
    expect(last().body.response_format.json_schema).toMatchObject({ name: "draft", strict: true });
    expect(JSON.stringify(last().body)).not.toContain('"maxLength"');
    expect(reply.temperature).toBeNull();
    expect(reply.costUsd).toBeCloseTo(0.004, 6);
    expect(model.worstCostUsd({ inputTokens: 1000, outputTokens: 200 })).toBeCloseTo(0.0025 + 4296 * 15e-6, 6);
  });

  test("the default survives retirements, and a model too new for the price table is unpriced", async () => {
    const { model } = await open("openai", chatApi(listOf("whisper-1", "gpt-9", "gpt-19", "gpt-20-pro")));
    expect(model).toMatchObject({ id: "openai:gpt-19", billing: "unpriced" });
  });

  test("a refused key is found before any call, but a key that may not list models still works", async () => {
    await expect(open("openai", chatApi(http(401, { error: { message: "no" } })))).rejects.toThrow(/OPENAI_API_KEY/);
    const { ask } = await open("openai:gpt-4o", chatApi(http(403, { error: "Missing scopes: api.model.read" })));
    expect((await ask()).temperature).toBe(0.7);
  });

  test("OPENAI_BASE_URL is honoured, and shown as the destination", async () => {
    const { url } = await serve(chatApi(listOf("gpt-4o")));
    const model = await openModel("openai", settingsWith({ env: { ...KEYS, OPENAI_BASE_URL: url } }));
    expect(model).toMatchObject({ id: "openai:gpt-4o", destination: `OpenAI at ${new URL(url).host}` });
  });
});

describe("Anthropic", () => {
  test("sends a schema without bounds, and prices cached tokens", async () => {
    const usage = { input_tokens: 1000, cache_read_input_tokens: 10_000, output_tokens: 100 };
    const { ask, last } = await open("anthropic", claudeApi(claudeReply("{}", "end_turn", usage)));
    const reply = await ask();
    const { body, headers } = last();
    expect(headers).toMatchObject({ "x-api-key": KEY, "anthropic-version": "2023-06-01" });
    expect(body.output_config).toMatchObject({ effort: "low", format: { schema: { type: "object" } } });
    expect(JSON.stringify(body)).not.toMatch(/"(minimum|maximum|maxLength|maxItems|temperature|tools|cache_control)"/);
    expect(reply).toMatchObject({ temperature: null, inputTokens: 11_000 });
    expect(reply.costUsd).toBeCloseTo(0.004, 6);
  });

  test("takes an alias, and falls back when the temperature is refused", async () => {
    const refusal = claudeError(400, "invalid_request_error", "`temperature` is deprecated for this model.");
    const api = claudeApi(({ body }) => ("temperature" in body ? refusal : claudeReply("{}")));
    const { ask, callsTo } = await open("anthropic:claude-haiku-4-5", api);
    expect((await ask()).temperature).toBeNull();
    expect(callsTo("/v1/messages")).toHaveLength(2);
  });

  test("names a refusal, a full context and an empty account", async () => {
    const askWith = async (reply) => (await open("anthropic", claudeApi(reply))).ask();
    expect((await askWith(claudeReply("", "refusal"))).text).toContain("refusal");
    expect((await askWith(claudeReply("{", "model_context_window_exceeded"))).cutOff).toBe(true);
    const broke = claudeError(400, "invalid_request_error", "Your credit balance is too low");
    await expect(askWith(broke)).rejects.toThrow(/no quota or credit/);
  });
});

describe("Google", () => {
  test("sends the key in a header, a schema, little thinking and no temperature", async () => {
    const { ask, last, model } = await open("google", geminiApi(geminiReply("{}")));
    const reply = await ask();
    const config = last().body.generationConfig;
    expect(last().headers["x-goog-api-key"]).toBe(KEY);
    expect(config).toMatchObject({ maxOutputTokens: 4296, thinkingConfig: { thinkingLevel: "low" } });
    expect(config.responseJsonSchema.properties).toMatchObject({ score: { maximum: 10 }, notes: { maxItems: 3 } });
    expect(JSON.stringify(config)).not.toMatch(/"(responseSchema|maxLength|temperature)"/);
    expect(reply.costUsd).toBeGreaterThan(0);
    expect(model.contextTokens).toBe(1_048_576);
  });

  test("tells a limit a minute from a limit a day", async () => {
    const limit = (quotaId) =>
      http(429, { error: { message: "You exceeded your current quota", details: [{ violations: [{ quotaId }] }] } });
    const replies = [limit("RequestsPerMinute"), geminiReply("{}"), limit("RequestsPerDay")];
    const { ask } = await open(
      "google",
      geminiApi((_, n) => replies[n - 1]),
    );
    expect((await ask()).text).toBe("{}");
    await expect(ask()).rejects.toThrow(/no quota or credit/);
  });

  test("names a blocked prompt, and a bad key that comes as 400", async () => {
    const blocked = { promptFeedback: { blockReason: "SAFETY" }, usageMetadata: { promptTokenCount: 9 } };
    expect((await (await open("google", geminiApi(blocked))).ask()).text).toContain("SAFETY");
    const refused = http(400, { error: { message: "API key not valid." } });
    await expect(open("google", { "/v1/models": refused })).rejects.toThrow(/Set GEMINI_API_KEY/);
  });
});

describe("OpenRouter", () => {
  const list = listOf(
    {
      id: "a/b",
      context_length: 64_000,
      pricing: { prompt: "0.000001", completion: "0.000002" },
      supported_parameters: [],
    },
    { id: "openrouter/auto", pricing: { prompt: "-1", completion: "-1" } },
  );

  test("takes the cost from the reply, and sends nothing that would be dropped unseen", async () => {
    const billed = completion("", { usage: { prompt_tokens: 10, completion_tokens: 0, cost: 0.5 } });
    const { ask, last, model } = await open("openrouter:a/b:nitro", chatApi(list, billed));
    expect(await ask()).toMatchObject({ text: "", costUsd: 0.5, temperature: null });
    expect(last().body.messages[1].content).toContain("JSON Schema");
    expect(model.worstCostUsd({ inputTokens: 1000, outputTokens: 1000 })).toBeCloseTo(0.003, 6);
  });

  test("a router's price is unknown", async () => {
    expect((await open("openrouter:openrouter/auto", chatApi(list))).model.billing).toBe("unpriced");
  });

  test("digs the cause out of a generic error inside HTTP 200", async () => {
    const error = { code: 502, message: "Provider returned error", metadata: { raw: '{"error":"GPU lost"}' } };
    await expect((await open("openrouter:a/b", chatApi(list, { error }))).ask()).rejects.toThrow(/GPU lost/);
  });

  test("tries the key, since the list is public", async () => {
    const routes = { ...chatApi(list), "/v1/key": http(401, { error: { message: "User not found" } }) };
    await expect(open("openrouter:a/b", routes)).rejects.toThrow(/OPENROUTER_API_KEY/);
  });
});

test("NIM is polled until a queued call is done", async () => {
  const pending = http(202, "", { "NVCF-REQID": "r1" });
  const routes = {
    ...chatApi(listOf("meta/llama-guard-4-instruct", "maker/next-70b-instruct"), pending),
    "/v1/status/r1": (_, n) => (n === 1 ? pending : completion("{}")),
  };
  const { ask, model, callsTo } = await open("nim", routes);
  expect(await ask()).toMatchObject({ text: "{}", costUsd: null });
  expect(model).toMatchObject({ id: "nim:maker/next-70b-instruct", billing: "unpriced" });
  expect(callsTo("/v1/chat/completions")).toHaveLength(1);
});

describe("Ollama", () => {
  test("sets the context and forbids truncation", async () => {
    const { ask, last, model } = await open("ollama:qwen3", ollamaApi(ollamaReply("{}")));
    await ask();
    expect(last().body).toMatchObject({ stream: false, truncate: false, shift: false, think: false });
    expect(last().body).toMatchObject({ format: { type: "object" }, options: { num_ctx: 8192, num_predict: 200 } });
    expect(model).toMatchObject({ local: true, billing: "free", contextTokens: 8192, destination: "this machine" });
  });

  test("names an overflow", async () => {
    const { ask } = await open(
      "ollama",
      ollamaApi(http(400, { error: "the input length exceeds the context length" })),
    );
    await expect(ask()).rejects.toThrow(/cannot fit the prompt/);
  });

  test("a cloud model is neither local nor free", async () => {
    const { model } = await open("ollama:big:cloud", ollamaApi(null));
    expect(model).toMatchObject({ local: false, billing: "unpriced", destination: "Ollama Cloud" });
  });

  test("OLLAMA_HOST needs no scheme", async () => {
    const { url } = await serve(ollamaApi(null));
    const model = await openModel("ollama", settingsWith({ env: { OLLAMA_HOST: new URL(url).host } }));
    expect(model.id).toBe("ollama:qwen3:latest");
  });
});

describe("compat", () => {
  test("works without a list, and never borrows another provider's key", async () => {
    const { ask, seen, model } = await open("compat:any", { "/v1/chat/completions": completion("{}") });
    expect((await ask()).text).toBe("{}");
    expect(JSON.stringify(seen)).not.toContain(KEY);
    expect(model).toMatchObject({ id: "compat:any", local: false, billing: "unpriced" });
  });

  test("llama-server takes any name, and gives its own and its context size", async () => {
    const { ask, last, model } = await open("compat:any", {
      ...chatApi(listOf({ id: "/models/tiny.gguf", owned_by: "llamacpp" })),
      "/props": { default_generation_settings: { n_ctx: 6144 }, total_slots: 2 },
    });
    await ask();
    expect(model).toMatchObject({ id: "compat:tiny.gguf", contextTokens: 6144, local: true });
    expect(last().body.response_format.json_schema.schema.properties.notes).toMatchObject({ maxItems: 3 });
    expect(JSON.stringify(last().body)).not.toContain('"maxLength"');
  });

  test.each([
    [3.1e9, true],
    [8e9, false],
    [undefined, false],
  ])("with %s parameters, whether llama-server's model is small is %s", async (n_params, small) => {
    const { model } = await open("compat:any", chatApi(listOf({ id: "m", owned_by: "llamacpp", meta: { n_params } })));
    expect(isSmall(model)).toBe(small);
  });

  test("Ollama's small context is assumed behind its compatible API", async () => {
    const { model, settings } = await open("compat:q", chatApi(listOf({ id: "q:latest", owned_by: "library" })));
    expect(model.contextTokens).toBe(4096);
    expect(settings.notices.join()).toContain("ollama:q");
  });

  test("finds /v1 below a bare host, and the context size in the list", async () => {
    const { url } = await serve(chatApi(listOf({ id: "m", max_model_len: 9000 })));
    const model = await openModel("compat", settingsWith({ baseUrls: { compat: url } }));
    expect(model).toMatchObject({ id: "compat:m", contextTokens: 9000 });
    expect((await model.complete(request, signal)).text).toBe("{}");
  });
});

test("an AI SDK model gets the same retries and redaction", async () => {
  const apiKey = "sk-marker-0123456789";
  const replies = [
    claudeError(529, "overloaded_error", "Overloaded"),
    claudeReply("{}"),
    claudeError(401, "x", apiKey),
  ];
  const { url } = await serve(claudeApi((_, n) => replies[n - 1]));
  const sdkModel = createAnthropic({ apiKey, baseURL: `${url}/v1` })("claude-sonnet-4-6");
  const model = fromAiSdk(sdkModel, { callTimeoutMs: 10_000 });
  expect(model.id).toBe("anthropic:claude-sonnet-4-6");
  expect(await model.complete(request, signal)).toMatchObject({ text: "{}", costUsd: null, temperature: 0.7 });
  await expect(model.complete(request, signal)).rejects.toThrow("(HTTP 401: [key])");
  expect(() => fromAiSdk("openai/gpt-5")).toThrow(UsageError);
});

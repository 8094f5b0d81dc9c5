// The makers' own SDKs must understand the server that stands in for them in the other tests.
import Anthropic from "@anthropic-ai/sdk";
import { OpenRouter } from "@openrouter/sdk";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { expect, onTestFinished, test, vi } from "vitest";
import { claudeError, KEY, makers } from "../support/makers.ts";

const PAGE = { url: "https://example.org/tides", title: "Tides", text: "The Moon." };
const messages = [{ role: "user", content: "tides" }];

// The SDKs would add headers from the environment of whoever runs the tests.
for (const name of Object.keys(process.env))
  if (/^(ANTHROPIC|OPENAI|OPENROUTER|OLLAMA)_/.test(name)) vi.stubEnv(name, undefined);

async function serve(options) {
  const server = await makers({ find: () => [PAGE], ...options });
  onTestFinished(server.close);
  return server.baseUrls;
}

test("Anthropic's SDK reads a search, and knows each refusal by its class", async () => {
  const spent = claudeError(429, "rate_limit_error", "No more.", "enforced_spend_limit_reached");
  const urls = await serve({ schemaLimit: 0, intercept: ({ body }) => (body.model === "spent" ? spent : undefined) });
  const client = new Anthropic({ apiKey: KEY, authToken: null, baseURL: urls.anthropic, maxRetries: 0 });
  const ask = (fields) => client.messages.create({ model: "claude-haiku-5-5", max_tokens: 9, messages, ...fields });
  const found = await ask({ tools: [{ type: "web_search_20250305", name: "web_search" }] });
  expect(found.content[1].content).toMatchObject([{ url: PAGE.url }]);
  await expect(ask({ model: "spent" })).rejects.toThrow(Anthropic.EnforcedSpendLimitReachedError);
  await expect(ask({ output_config: { format: { type: "json_schema", schema: {} } } })).rejects.toThrow(
    Anthropic.SchemaCompilationRateLimitExceededError,
  );
});

test("OpenAI's SDK reads a completion, a search and a refused key", async () => {
  const { openai: baseURL } = await serve();
  const client = new OpenAI({ apiKey: KEY, baseURL });
  expect((await client.chat.completions.create({ model: "m", messages })).choices[0].message.content).toBe("{}");
  const { output } = await client.responses.create({ model: "m", input: "tides", tools: [{ type: "web_search" }] });
  expect(output[0].action.sources).toMatchObject([{ url: PAGE.url }]);
  await expect(new OpenAI({ apiKey: "wrong", baseURL }).models.list()).rejects.toThrow(OpenAI.AuthenticationError);
});

test("OpenRouter's SDK, which validates what it reads, takes a search and its cost", async () => {
  const client = new OpenRouter({ apiKey: KEY, serverURL: (await serve()).openrouter });
  const tools = [{ type: "openrouter:web_search", parameters: { engine: "exa", maxUses: 1 } }];
  expect((await client.chat.send({ chatRequest: { model: "m", messages, tools } })).usage.cost).toBe(0.008);
});

test("Ollama's SDK reads a chat and a search", async () => {
  const { ollama: host } = await serve();
  // The SDK's address for searches is fixed.
  const toLoopback = (url, init) => fetch(host + /\/api\/\w+$/.exec(url)[0], init);
  const client = new Ollama({ host, fetch: toLoopback, headers: { authorization: `Bearer ${KEY}` } });
  expect((await client.chat({ model: "m", messages })).message.content).toBe("{}");
  expect((await client.webSearch({ query: "tides" })).results).toMatchObject([{ content: PAGE.text }]);
});

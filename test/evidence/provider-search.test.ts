import { describe, expect, onTestFinished, test, vi } from "vitest";
import { providerSearch } from "../../src/evidence/web/web.ts";
import { claudeError, KEY, KEY_NAMES, makers } from "../support/makers.ts";
import { json, NEVER, open, plain, query, reply, serve, settings, site } from "./web-support.ts";

async function searching(provider, options = {}, more = []) {
  const pages = await site({ "/tides": plain("The Moon causes the tides.") });
  const wiki = await serve(json({ query: { search: [] } }));
  const find = () => [{ url: `${pages.origin}/tides`, title: "Tides", text: "A snippet." }];
  const server = await makers({ find, ...options });
  onTestFinished(server.close);
  const web = open([provider, ...more], {
    env: { [KEY_NAMES[provider]]: KEY },
    baseUrls: { ...server.baseUrls, wikipedia: wiki.origin },
    privateOrigins: [pages.origin],
  });
  return { ...server, wiki, search: (given) => web.search(query(given), NEVER) };
}

const onSearch = (answer) => ({ intercept: ({ isSearch }) => (isSearch ? answer : undefined) });

describe.each([
  ["anthropic", 0.01105],
  ["openai", 0.01105],
  ["openrouter", 0.008],
  ["ollama", 0],
])("search on the key of %s", (provider, cost) => {
  test("reads the pages itself, sends only the public query, and pays once for it", async () => {
    const { search, calls, searches } = await searching(provider);
    const found = [...(await Promise.all([search(), search()])), await search()];
    for (const one of found)
      expect(one).toMatchObject({ pages: [{ text: "The Moon causes the tides.", snippet: false }], failures: [] });
    expect(searches()).toHaveLength(1);
    expect(found.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0)).toBeCloseTo(cost, 6);
    expect(JSON.stringify(calls)).not.toContain("PRIVATE");
  });

  test("finding nothing is no failure", async () => {
    expect(await (await searching(provider, { find: () => [] })).search()).toMatchObject({ pages: [], failures: [] });
  });

  test("a refusal is named without the key, and only then is the fallback asked", async () => {
    const refusal = claudeError(400, "invalid_request_error", `Search is off for ${KEY}.`);
    const working = await searching(provider, {}, ["wikipedia-fallback"]);
    const refusing = await searching(provider, onSearch(refusal), ["wikipedia-fallback"]);
    await working.search();
    const { failures } = await refusing.search();
    expect(failures).toEqual([expect.stringMatching(/refused the request \(HTTP 400/)]);
    expect(failures[0]).not.toContain(KEY);
    expect([working.wiki.seen.length > 0, refusing.wiki.seen.length > 0]).toEqual([false, true]);
  });
});

const usage = { input_tokens: 1000, output_tokens: 0 };
const toolError = { type: "web_search_tool_result", content: { error_code: "unavailable" } };

test.each([
  ["anthropic", { content: [toolError], usage }, /search failed \(unavailable\)/, 0.0001],
  ["anthropic", { content: [{ type: "text", text: "See https://example.org." }], usage }, /did not search/, 0.0001],
  ["openai", { output: [{ type: "web_search_call", status: "failed" }], usage }, /search failed \(failed\)/, 0.0001],
  ["openrouter", { error: { code: 402, message: "Top up." } }, /quota is spent/, 0],
  ["openai", { status: 429, body: { error: { code: "insufficient_quota" } } }, /no quota or credit/, 0],
])(
  "%s, case %#: a search that fails is named, tried once, and its tokens are paid",
  async (provider, answer, line, cost) => {
    const { search, searches } = await searching(provider, onSearch(answer));
    const { pages, failures, costUsd = 0 } = await search();
    expect([pages, failures, searches().length]).toEqual([[], [expect.stringMatching(line)], 1]);
    expect(costUsd).toBeCloseTo(cost, 6);
  },
);

test("a paid search whose reply is lost is not sent again, and counts at its worst", async () => {
  const { search, searches } = await searching("anthropic", onSearch("drop"));
  expect((await search()).unsureUsd).toBe(0.03);
  expect(searches()).toHaveLength(1);
});

test("a search that must be free goes to the fallback alone", async () => {
  const { search, searches, wiki } = await searching("openai", {}, ["wikipedia-fallback"]);
  expect((await search({ mustBeFree: true })).failures).toEqual([expect.stringContaining("cost limit")]);
  expect([searches().length, wiki.seen.length > 0]).toEqual([0, true]);
});

test("only a seated provider with a key searches, and never Google or Azure", () => {
  const env = { OPENAI_API_KEY: KEY, GEMINI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY };
  const choose = (models, more) => providerSearch(models, settings({ env: { ...env, ...more } }));
  expect(choose(["google:gemini", "ollama:qwen3", "openai:gpt-5.4", "anthropic"])).toBe("openai");
  expect(choose(["cli:claude", "google"])).toBeUndefined();
  expect(choose(["openai:ours"], { OPENAI_BASE_URL: "https://ours.openai.azure.com/openai/v1" })).toBeUndefined();
});

test("Tavily's copy of a page stands in when the site refuses the reader, but never for a private address", async () => {
  const pages = await site({ "/open": plain("Our own reading."), "/shut": reply(403) });
  const urls = [`${pages.origin}/open`, `${pages.origin}/shut`, `http://localhost:${pages.port}/open`];
  const tavily = await serve((response, request) => {
    const raw_content = JSON.parse(request.body).include_raw_content ? "One.\nTwo." : null;
    json({ results: urls.map((url) => ({ url, title: "Tides", content: "Snippet.", raw_content })) })(
      response,
      request,
    );
  });
  const given = { env: { TAVILY_API_KEY: KEY }, baseUrls: { tavily: tavily.origin }, privateOrigins: [pages.origin] };
  expect((await open(["tavily"], given).search(query(), NEVER)).pages).toMatchObject([
    { text: "Our own reading." },
    { text: "One.\n\nTwo.", snippet: false, reliability: "medium" },
  ]);
});

test("a wait for Wikipedia's rate limit says once how to lift it", async () => {
  const { Client } = await import("../../src/evidence/web/client.ts");
  const { wikipedia } = await import("../../src/evidence/web/services/wikipedia.ts");
  const [notify, stop] = [vi.fn(), new AbortController()];
  const ask = new Client(wikipedia(settings()), { send: async () => Response.json({}) }, notify).asker(stop.signal);
  const call = () => ask({ url: new URL("https://example.org") });
  await Promise.all(Array.from({ length: 10 }, call));
  expect(notify).not.toHaveBeenCalled();
  const waiting = Promise.allSettled([call(), call()]);
  await vi.waitUntil(() => notify.mock.calls.length > 0);
  stop.abort();
  await waiting;
  expect(notify.mock.calls).toEqual([[expect.stringMatching(/10 requests a minute.*COLOSSEUM_CONTACT/)]]);
});

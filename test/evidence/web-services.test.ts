import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { checkServices, keyedService, openWeb } from "../../src/evidence/web/web.ts";
import { UsageError } from "../../src/record/errors.ts";
import {
  type Handler,
  json,
  NEVER,
  open,
  plain,
  query,
  redirect,
  reply,
  serve,
  settings,
  site,
  webFinding,
} from "./web-support.ts";

const KEY = "sk-0123456789";
const KEYS = { BRAVE_API_KEY: KEY, TAVILY_API_KEY: KEY, EXA_API_KEY: KEY };
const NOW = { "retry-after": "0" };
const EMPTY = {
  brave: { type: "search", query: { original: "tides" } },
  tavily: { results: [] },
  "tavily-keyless": { results: [] },
  exa: { results: [] },
  searxng: { results: [], unresponsive_engines: [] },
  wikipedia: { query: { search: [] } },
};

/** The service answers with each handler in turn, and then repeats the last. */
async function service(name: string, handlers: Handler[], privateOrigins: string[] = []) {
  let calls = 0;
  const server = await serve((...args) => (handlers[calls++] ?? handlers.at(-1))?.(...args));
  const web = open([name], { env: KEYS, baseUrls: { [name]: server.origin }, privateOrigins });
  return { ...server, web, search: (given = {}) => web.search(query(given), NEVER) };
}

describe.each(Object.entries(EMPTY))("%s", (name, empty) => {
  test("finding nothing is no failure, and private text stays here", async () => {
    const { search, seen } = await service(name, [json(empty)]);
    expect(await search()).toEqual({ pages: [], failures: [] });
    expect(JSON.stringify(seen)).toContain("tides");
    expect(JSON.stringify(seen)).not.toContain("PRIVATE");
  });

  test("recovers from a passing fault", async () => {
    const { search } = await service(name, [reply(429, "<h1>Slow down", NOW), reply(503, "", NOW), json(empty)]);
    expect((await search()).failures).toEqual([]);
  });

  test.each([
    ["HTTP 500", reply(500, "", NOW), 3],
    ["not JSON", reply(200, ""), 1],
    ["unknown shape", json([]), 1],
    ["redirects", redirect("/elsewhere"), 1],
  ])("reports %s in one line", async (cause, handler, calls) => {
    const { search, seen, web } = await service(name, [handler]);
    const { failures } = await search();
    expect(failures).toEqual([expect.stringMatching(new RegExp(`^.+: .*${cause}.*\\. [A-Z].+\\.$`))]);
    expect(failures[0]).toContain(web.services[0]);
    expect(seen).toHaveLength(calls);
  });
});

describe("requests and results", () => {
  const pages = () => site({ "/read": plain("The Moon pulls the sea.") });

  test("Brave: nothing of its own reaches a page", async () => {
    const { origin } = await pages();
    const result = (path: string) => ({
      url: origin + path,
      title: "BRAVE",
      description: "BRAVE",
      page_age: "2001-02-03T00:00:00",
    });
    const { search, seen } = await service(
      "brave",
      [json({ web: { results: [result("/read"), result("/gone")] } })],
      [origin],
    );
    const found = await search({ outward: "word ".repeat(200), lang: "ja-JP" });
    expect(found.pages).toMatchObject([{ text: "The Moon pulls the sea.", date: null }]);
    expect(JSON.stringify(found)).not.toContain("BRAVE");
    expect(seen[0]).toMatchObject({
      method: "GET",
      url: { pathname: "/res/v1/web/search" },
      headers: { "x-subscription-token": KEY },
    });
    expect(seen[0]?.url.searchParams.get("search_lang")).toBe("jp");
    expect(seen[0]?.url.searchParams.get("q")?.split(" ")).toHaveLength(50);
  });

  test.each([
    [
      "tavily",
      { authorization: `Bearer ${KEY}` },
      { content: "Snippet.", published_date: "Sun, 01 Mar 2026 09:00:00 GMT" },
    ],
    ["tavily-keyless", { "x-tavily-access-mode": "keyless" }, { content: "Snippet.", published_date: "2026-03-01" }],
    ["exa", { "x-api-key": KEY }, { highlights: ["Snippet."], publishedDate: "2026-03-01T00:00:00.000Z" }],
  ])("%s: a page is read, or else stands as its snippet", async (name, headers, fields) => {
    const { origin, seen: visits } = await pages();
    const results = [
      { url: `${origin}/read`, ...fields },
      { title: "No address" },
      { url: `${origin}/gone`, title: null, ...fields },
    ];
    const { search, seen } = await service(name, [json({ results })], [origin]);
    expect((await search()).pages).toMatchObject([
      { text: "The Moon pulls the sea.", snippet: false, reliability: "medium" },
      { text: "Snippet.", snippet: true, reliability: "low", date: "2026-03-01" },
    ]);
    expect(seen[0]).toMatchObject({ method: "POST", url: { pathname: "/search" }, headers });
    expect(JSON.parse(seen[0]?.body ?? "").query).toBe("cause of tides");
    expect(JSON.stringify(name === "tavily-keyless" ? [seen, visits] : visits)).not.toContain(KEY);
  });

  test("SearXNG: no word of a query is a command", async () => {
    const { search, seen } = await service("searxng", [json(EMPTY.searxng)]);
    await search({ outward: "!!g tides\n:fr <3 ! \u200b!images a&format=csv", lang: "ko-KR" });
    expect(Object.fromEntries(seen[0]?.url.searchParams ?? [])).toEqual({
      q: "g tides fr 3 images a&format=csv",
      format: "json",
      language: "ko",
    });
  });

  test("Wikipedia: searches for each query, and reads an article once, in the query's language, with the operator's contact", async () => {
    const { origin, seen } = await serve((response, request) => {
      const parameters = request.url.searchParams;
      const search = [
        { title: "조석 현상", pageid: 1, snippet: "" },
        { title: "Why?", pageid: 2, snippet: '<span class="searchmatch">Ebb</span> &amp; flow' },
      ];
      const extract = "Lead.\n\n\n== Cause ==\nThe Moon.\n\n== References ==\n=== Books ===\nA list.";
      const pages = [parameters.get("pageids") === "1" ? { extract } : { missing: true }];
      const found = parameters.get("srsearch")?.includes(" OR ") ? search : [];
      json({ query: parameters.has("list") ? { search: found } : { pages } })(response, request);
    });
    const web = open(["wikipedia"], {
      env: { COLOSSEUM_CONTACT: "ops@example.org" },
      baseUrls: { wikipedia: `${origin}/{lang}` },
    });
    for (const outward of ['조석 -insource:"달"', "밀물 썰물"]) {
      const { pages } = await web.search(query({ outward, topics: ["바다"], lang: "ko-KR" }), NEVER);
      expect(pages).toMatchObject([
        {
          location: encodeURI(`${origin}/ko/wiki/조석_현상`),
          title: "조석 현상",
          text: "Lead.\n\n## Cause\n\nThe Moon.",
          snippet: false,
        },
        { location: `${origin}/ko/wiki/Why%3F`, text: "Ebb & flow", snippet: true },
      ]);
    }
    expect(seen.map(({ url }) => url.searchParams.get("srsearch"))).toEqual([
      "조석 insource 달",
      "조석 OR insource OR 달",
      null,
      null,
      "밀물 썰물",
      "밀물 OR 썰물",
    ]);
    expect(seen[0]).toMatchObject({
      url: { pathname: "/ko/w/api.php" },
      headers: { "user-agent": "Colosseum/0.1 (ops@example.org)" },
    });
  });
});

describe("failures", () => {
  const braveError = (code: string, status: number) =>
    json({ type: "ErrorResponse", error: { status, code, detail: KEY } }, status);

  test.each([
    ["brave", braveError("SUBSCRIPTION_TOKEN_INVALID", 422), /refused the key.*BRAVE_API_KEY/, 1],
    ["brave", braveError("QUOTA_LIMITED", 429), /quota is spent/, 1],
    ["brave", braveError("VALIDATION", 422), /refused the request.*\[key\]/, 1],
    ["tavily", json({ detail: { error: `Bad key\n${KEY}` } }, 401), /refused the key.*TAVILY_API_KEY/, 1],
    ["tavily", json({ detail: { error: "Over the plan" } }, 432), /quota is spent/, 1],
    [
      "tavily-keyless",
      json({ error: { code: "hourly_cap_reached", retry_after_seconds: 900 } }, 429),
      /Set TAVILY_API_KEY/,
      1,
    ],
    ["exa", json({ error: `${"x".repeat(200)}${KEY}` }, 401), /refused the key.*EXA_API_KEY/, 1],
    ["searxng", reply(403, "Forbidden"), /search\.formats/, 1],
    ["searxng", json({ results: [], unresponsive_engines: [["bing", "Suspended"]] }), /bing: Suspended/, 1],
    ["wikipedia", json({ error: { code: "maxlag", lag: 7 } }, 200, NOW), /busy \(maxlag\)/, 3],
    ["wikipedia", reply(429, "<html>", { "retry-after": "60" }), /COLOSSEUM_CONTACT/, 1],
  ])("%s, case %#: the cause and the cure, and never the key", async (name, handler, line, calls) => {
    const { search, seen } = await service(name, [handler]);
    const { failures } = await search();
    expect(failures).toEqual([expect.stringMatching(line)]);
    expect(failures[0]).not.toMatch(/sk-0|\n/);
    expect(seen).toHaveLength(calls);
  });

  test("a retry does not come before the server's delay is over", async () => {
    let open = false;
    const limited: Handler = (response, request) => {
      setTimeout(() => (open = true), 900);
      json({ error: { code: "RATE_LIMITED" } }, 429, { "x-ratelimit-reset": "1, 86400" })(response, request);
    };
    const { search } = await service("brave", [limited, (...args) => (open ? json(EMPTY.brave) : reply(400))(...args)]);
    expect((await search()).failures).toEqual([]);
  });

  test("Brave is called no faster than its headers allow", async () => {
    let busy = false;
    const { search } = await service("brave", [
      (response, request) => {
        json(EMPTY.brave, busy ? 400 : 200, { "x-ratelimit-limit": "1, 2000" })(response, request);
        busy = true;
        setTimeout(() => (busy = false), 100);
      },
    ]);
    const found = [await search(), await search({ outward: "next" })];
    expect(found.flatMap(({ failures }) => failures)).toEqual([]);
  });

  test("a service that asks for a long wait is left alone, and one that merely failed is asked again", async () => {
    const { search, seen } = await service("exa", [reply(400), reply(429, "", { "retry-after": "600" })]);
    for (const cause of ["HTTP 400", "HTTP 429", "HTTP 429"]) expect((await search()).failures[0]).toContain(cause);
    expect(seen).toHaveLength(2);
  });
});

describe("one web for many runs", () => {
  test("equal searches are one request, which one caller's abort does not end", async () => {
    let answer = () => {};
    const { web, search, seen } = await service("exa", [(...args) => (answer = () => json(EMPTY.exa)(...args))]);
    const controller = new AbortController();
    const [first, second] = [web.search(query(), controller.signal), search()];
    await vi.waitFor(() => expect(seen).toHaveLength(1), 20_000);
    controller.abort(new Error("stopped"));
    await expect(first).rejects.toThrow("stopped");
    answer();
    expect([await second, await search({ text: "other" })]).toMatchObject([{ failures: [] }, { failures: [] }]);
    expect(seen).toHaveLength(1);
  });

  test("a request that nobody waits for is ended, and not remembered", async () => {
    const ended = vi.fn();
    const { web, search, seen } = await service("exa", [(response) => response.on("close", ended), json(EMPTY.exa)]);
    const controller = new AbortController();
    const abandoned = web.search(query(), controller.signal);
    await vi.waitFor(() => expect(seen).toHaveLength(1), 20_000);
    controller.abort();
    await expect(abandoned).rejects.toThrow("aborted");
    await vi.waitFor(() => expect(ended).toHaveBeenCalled(), 10_000);
    expect((await search()).failures).toEqual([]);
  });

  test("pages come in the services' order, whichever answers first, and one failure spares the rest", async () => {
    const { origin, paths } = await site({ "/a": plain("A."), "/b": plain("B.") });
    const finding = (path: string) => json({ results: [{ url: origin + path }] });
    const slow = await serve(async (...args) => {
      await vi.waitFor(() => expect(paths()).toContain("/b"), 10_000);
      finding("/a")(...args);
    });
    const baseUrls = {
      exa: slow.origin,
      brave: (await serve(reply(401))).origin,
      tavily: (await serve(finding("/b"))).origin,
    };
    const web = open(["exa", "brave", "tavily"], { env: KEYS, baseUrls, privateOrigins: [origin] });
    expect(await web.search(query(), NEVER)).toMatchObject({
      pages: [{ text: "A." }, { text: "B." }],
      failures: [/^Brave/],
    });
  });

  test("a page that lags behind three others stands as its snippet, and a later search gets it", async () => {
    const held = [];
    const quick = { "/a": plain("A."), "/b": plain("B."), "/c": plain("C.") };
    const { origin } = await site({ ...quick, "/slow": (response) => held.push(response) });
    const urls = ["/a", "/slow", "/b", "/dead", "/c"].map((path) => origin + path);
    // No deadline can end the wait for the page that is held.
    const web = await webFinding(urls, { privateOrigins: [origin], pageTimeoutMs: 3_600_000 });
    const texts = async () => (await web.search(query(), NEVER)).pages.map(({ text }) => text);
    expect(await texts()).toEqual(["A.", "Snippet.", "B.", "Snippet.", "C."]);

    await vi.waitFor(() => expect(held).toHaveLength(1), 20_000);
    plain("Slow.")(held[0]);
    await vi.waitFor(async () => expect(await texts()).toEqual(["A.", "Slow.", "B.", "Snippet.", "C."]), 20_000);
    expect(held).toHaveLength(1);
  });

  test("a busy web warns of nothing, and lets the process end", async () => {
    const { origin } = await site({ "/": reply(200, "<p>Text.") });
    const engine = await serve(json({ results: [{ url: origin, content: "Snippet." }] }));
    const given = settings({ env: KEYS, baseUrls: { tavily: engine.origin }, privateOrigins: [origin] });
    const script = `const { openWeb } = await import("${new URL("../../dist/evidence/web/web.js", import.meta.url)}");
      const web = openWeb(["tavily"], ${JSON.stringify(given)});
      const { signal } = new AbortController();
      const search = (_, i) => web.search({ outward: "q" + i, topics: [], lang: "en" }, signal);
      console.log((await Promise.all(Array.from({ length: 30 }, search))).flatMap(({ pages }) => pages).length);
      await web.close();`;
    const output = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      env: {},
      timeout: 40_000,
    });
    expect(output).toEqual({ stdout: "30\n", stderr: "" });
  });
});

describe("settings", () => {
  test.each([
    ["bing", {}, /Unknown search service "bing"/],
    ["brave", { BRAVE_API_KEY: " " }, /Set BRAVE_API_KEY/],
    ["exa", { EXA_API_KEY: "two\nlines" }, /^EXA_API_KEY holds a space/],
    ["searxng", {}, /Set SEARXNG_URL/],
    ["searxng", { SEARXNG_URL: "localhost:8080" }, /not an http or https URL/],
    ["wikipedia", { HTTPS_PROXY: "ftp://me:secret@proxy" }, /^HTTPS_PROXY is not a proxy's URL(?!.*secret)/],
  ])("%s with %j is refused at once", (name, env, message) => {
    expect(() => openWeb([name], settings({ env }))).toThrow(UsageError);
    expect(() => openWeb([name], settings({ env }))).toThrow(message);
  });

  test("the first service that is set up is the default", () => {
    expect(keyedService({ BRAVE_API_KEY: "", SEARXNG_URL: "x", EXA_API_KEY: "x" })).toBe("exa");
    expect(keyedService({})).toBeNull();
  });

  test("each service is found working, absent or broken", async () => {
    const { origin, paths } = await site({ "/w/api.php": json(EMPTY.wikipedia), "/search": json({ error: KEY }, 401) });
    const checks = await checkServices(
      settings({ env: { EXA_API_KEY: KEY }, baseUrls: { exa: `${origin}/search/`, wikipedia: origin } }),
    );
    expect(checks.map(({ name, state }) => `${name} ${state}`)).toEqual([
      "brave absent",
      "tavily absent",
      "exa broken",
      "searxng absent",
      "wikipedia ok",
    ]);
    expect(JSON.stringify(checks)).not.toContain(KEY);
    expect(paths().sort()).toEqual(["/search", "/w/api.php"]);
  });
});

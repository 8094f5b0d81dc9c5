import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { LARGEST_JSON, LARGEST_UPLOAD } from "../../src/server/limits.ts";
import { atMost } from "../../src/server/refusal.ts";
import { nowhere } from "../support/cli.ts";
import { QUESTION } from "../support/debates.ts";
import { NOTES, scriptedModels, searchServer, serving } from "./support.ts";

const ASK = { question: QUESTION };
const TOKEN = "a-token-of-the-tests";

/** Unlike `fetch`, this sends whatever headers it is given, and no body. */
async function statusWith(url, headers, method = "GET") {
  const sent = request(url, { method, headers, agent: false }).on("error", () => {});
  sent.flushHeaders();
  const [response] = await once(sent, "response");
  sent.destroy();
  return response.statusCode;
}

const setupOf = ({ entries }) => entries[0].event.setup;

describe("who may call", () => {
  test("only this machine's names, and only the server's own page", async () => {
    const { api } = await serving();
    const { host, port } = new URL(api.url);
    const status = (headers, method = "GET") => statusWith(`${api.url}/api/runs`, headers, method);
    expect(await status({ host: `localhost:${port}` })).toBe(200);
    expect(await status({ origin: `http://${host}`, "sec-fetch-site": "same-origin" })).toBe(200);
    for (const headers of [
      { host: `other.example:${port}` },
      { host: `127.0.0.1.example:${port}`, origin: `http://127.0.0.1.example:${port}` },
      { origin: "http://other.example" },
      { origin: nowhere },
      { origin: "null" },
      { "sec-fetch-site": "cross-site" },
    ])
      expect([await status(headers), await status(headers, "POST")]).toEqual([403, 403]);
    expect((await api.post("/api/runs", ASK, { "content-type": "text/plain" })).status).toBe(415);
  });

  test("with a token, a program sends it and a browser trades it for a cookie", async () => {
    const { api } = await serving({}, { env: { COLOSSEUM_TOKEN: TOKEN } });
    for (const path of ["/", "/?token=wrong", `/api/runs?token=${TOKEN}`, "/api/openapi.json"])
      expect((await api.get(path)).status).toBe(401);
    expect((await api.get("/api/runs", { authorization: "Bearer wrong" })).status).toBe(401);
    expect(await statusWith(`${api.url}/api/runs`, { host: "team.example", authorization: `Bearer ${TOKEN}` })).toBe(
      200,
    );

    const { status, headers } = await api.get(`/?token=${TOKEN}`);
    expect([status, headers.get("location")]).toEqual([303, "/"]);
    expect(headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
    const [cookie] = headers.get("set-cookie").split(";");
    expect(cookie).not.toContain(TOKEN);
    expect((await api.get("/api/runs", { cookie })).status).toBe(200);
    expect((await api.post("/api/runs", ASK, { cookie, origin: "http://other.example" })).status).toBe(403);
  });

  test("a short token is refused", () =>
    expect(serving({}, { env: { COLOSSEUM_TOKEN: "short" } })).rejects.toThrow(/too short/));
});

test("replies carry a strict policy, and no key", async () => {
  const key = "key-that-stays-home";
  const { api, models } = await serving({}, { env: { COMPAT_API_KEY: key, BRAVE_API_KEY: key } });
  const { id } = await api.debate(ASK);
  expect(models.calls[0].headers.authorization).toContain(key);
  for (const path of ["setup", "none", `runs/${id}`, `runs/${id}/events`, `runs/${id}/export`]) {
    const { body, headers } = await api.get(`/api/${path}`);
    expect(JSON.stringify(body)).not.toContain(key);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers.get("x-content-type-options")).toBe("nosniff");
  }
});

describe("what a request may ask", () => {
  test("nothing that the server does not offer", async () => {
    const { api, models } = await serving({ maxCost: 0.5, maxTime: "1m", rounds: 2 });
    const refused = {
      400: [
        { sources: ["notes.md"] },
        { context: ["notes.md"] },
        { baseUrl: nowhere },
        { judge: "cli:mine" },
        { attachments: [{ path: "notes.md" }] },
        { question: " " },
        { rounds: 0 },
      ],
      403: [
        { models: ["compat:gamma"] },
        { models: ["local:own.gguf"] },
        { search: ["wikipedia"] },
        { maxCost: 0.51 },
        { maxTime: "61s" },
        { rounds: 3 },
      ],
      404: [{ follow: "nothing" }],
    };
    for (const [status, requests] of Object.entries(refused))
      for (const fields of requests)
        expect([fields, (await api.post("/api/runs", { ...ASK, ...fields })).status]).toEqual([fields, Number(status)]);
    expect((await api.post("/api/runs", "{")).status).toBe(400);
    expect((await api.post("/api/runs", { ...ASK, maxTime: "5m" })).body.error).toContain("a debate to 1 min");
    expect([(await api.get("/api/runs")).body, models.calls]).toEqual([[], []]);

    const lower = await api.debate({ ...ASK, models: ["compat:beta"], maxCost: 0.25 });
    expect(setupOf(lower)).toMatchObject({
      models: ["compat:beta"],
      maxCostUsd: 0.25,
      maxTimeMs: 60_000,
      maxRounds: 2,
    });
  });

  test("configured line-ups, unless the operator named the models", async () => {
    const config = { models: ["compat:alpha"], lineups: { two: ["compat:alpha", "compat:gamma"] } };
    const offer = async (options) => (await (await serving(options, { config })).api.get("/api/setup")).body;
    expect(await offer({ models: undefined })).toMatchObject({
      models: [{ default: true }, { id: "compat:gamma", default: false }],
      lineups: config.lineups,
    });
    expect((await offer({})).lineups).toEqual({});
  });

  test("no body past its limit", async () => {
    const { api } = await serving();
    const sized = (path, size) => statusWith(api.url + path, { "content-length": size + 1 }, "POST");
    expect(await sized("/api/runs", LARGEST_JSON)).toBe(413);
    expect(await sized("/api/documents?name=a.txt", LARGEST_UPLOAD)).toBe(413);
  });

  test("no more work at once than the limit", async () => {
    const withinLimit = atMost(1, "debates");
    const first = withinLimit(() => Promise.reject(new Error("It failed.")));
    await expect(withinLimit(async () => 2)).rejects.toMatchObject({ status: 429 });
    await expect(first).rejects.toThrow("It failed.");
    expect(await withinLimit(async () => 3)).toBe(3);
  });
});

describe("a stored run opens no door", () => {
  /** A run that another door made in the server's store. */
  async function stored({ engine, models }, options, isFinished) {
    const usual = { models: ["compat:alpha"], baseUrl: models.baseUrl, search: "none" };
    const plan = await engine.plan({ ...usual, ...options });
    const id = await engine.create(QUESTION, plan);
    await (isFinished ? engine.play(id, plan.backends) : engine.store.cancel(id));
    await plan.backends.evidence.close();
    return id;
  }

  test("when it is resumed", async () => {
    const server = await serving({}, { files: { "notes.md": NOTES.text } });
    const resume = async (options) =>
      (await server.api.post(`/api/runs/${await stored(server, options, false)}/resume`)).status;
    for (const options of [
      { sources: ["notes.md"] },
      { models: ["compat:gamma"] },
      { judge: "compat:gamma" },
      { baseUrl: (await scriptedModels()).baseUrl },
      { search: "wikipedia" },
      { maxCost: 2 },
      { maxTime: "1h" },
    ])
      expect([options, await resume(options)]).toEqual([options, 403]);
    expect(await resume({})).toBe(202);
  });

  test("when it is followed up", async () => {
    const server = await serving({}, { files: { "notes.md": NOTES.text } });
    const follow = async (options) => ({ ...ASK, follow: await stored(server, options, true) });
    for (const options of [{ sources: ["notes.md"] }, { search: "wikipedia" }])
      expect((await server.api.post("/api/runs", await follow(options))).status).toBe(403);

    const other = await scriptedModels();
    const request = await follow({ baseUrl: other.baseUrl, judge: "compat:gamma" });
    other.calls.length = 0;
    expect(setupOf(await server.api.debate(request))).toMatchObject({
      models: ["compat:alpha", "compat:beta"],
      judge: null,
    });
    expect(other.calls).toEqual([]);
    expect(setupOf(await server.api.debate(await follow({}))).models).toEqual(["compat:alpha"]);
  });
});

describe("the server's --search", () => {
  test("gets nothing from a visitor's documents, unless the visitor names it", async () => {
    const { env, queries } = await searchServer();
    const { api } = await serving({ search: ["searxng"] }, { env });
    const attached = await api.debate({ ...ASK, attachments: [NOTES] });
    await api.debate({ ...ASK, follow: attached.id });
    await api.debate({ ...ASK, search: [] });
    expect(queries).toEqual([]);

    const used = async (fields) => setupOf(await api.debate({ ...ASK, ...fields }));
    expect(await used({ material: [NOTES] })).toMatchObject({ search: ["searxng"], guardQueries: true });
    expect(await used({ attachments: [NOTES], search: ["searxng"] })).toMatchObject({ search: ["searxng"] });
    expect(queries).not.toEqual([]);
  });

  test("is not used by a panel, which is shown none of the server's --sources either", async () => {
    const { api } = await serving({ sources: ["notes.md"] }, { files: { "notes.md": NOTES.text } });
    const attachments = [{ name: "plan.md", text: "Build a ferry." }];
    const setup = setupOf(await api.debate({ ...ASK, protocol: "panel", attachments }));
    expect(setup).toMatchObject({ search: [], sources: [], attachments: [], material: attachments });
  });

  test("is used beside its --sources only if the operator named both", async () => {
    const place = { env: (await searchServer()).env, files: { "notes.md": NOTES.text } };
    const searched = async (search, fields = {}) => {
      const { api } = await serving({ sources: ["notes.md"], search }, place);
      return setupOf(await api.debate({ ...ASK, ...fields })).search;
    };
    expect(await searched(undefined)).toEqual([]);
    expect(await searched(["searxng"])).toEqual(["searxng"]);
    expect(await searched(["searxng"], { material: [NOTES] })).toEqual([]);
  });
});

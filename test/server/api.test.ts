import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fromPortable } from "../../src/exports/portable.ts";
import { Verdict } from "../../src/record/verdict-schema.ts";
import { RunSummary, ServerSetup } from "../../src/server/schemas.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { QUESTION } from "../support/debates.ts";
import { clientOf } from "./client.ts";
import { daemon, NOTES, scriptedModels, serving } from "./support.ts";

const ASK = { question: QUESTION, attachments: [NOTES] };

describe("a debate", () => {
  test("streams its whole journal, and gives the library's verdict", async () => {
    const { api, engine } = await serving();
    const { id, events, entries, summary } = await api.debate(ASK);
    expect(entries).toEqual(await engine.store.rows(id));
    expect(events.slice(0, -1).map((event) => Number(event.id))).toEqual(entries.map(({ seq }) => seq));
    expect(RunSummary.parse(summary)).toMatchObject({ id, status: "finished" });
    const { status, body } = await api.get(`/api/runs/${id.slice(0, 6)}`);
    expect(status).toBe(200);
    expect(Verdict.parse(body)).toEqual(await engine.verdict(id));
    expect(body.sources[0].location).toBe(NOTES.name);
  });

  test("finds its evidence in an upload that is large enough for a process of its own", async () => {
    const { api } = await serving();
    const text = `${"Rain fell on the moor all through that week.\n\n".repeat(25_000)}${NOTES.text}`;
    const { id } = await api.debate({ ...ASK, attachments: [{ ...NOTES, text }] });
    expect((await api.get(`/api/runs/${id}`)).body.passages[0].text).toContain(NOTES.text);
  });

  test("streams from the last event seen, by header before query", async () => {
    const { api } = await serving();
    const { id, entries } = await api.debate(ASK);
    expect((await api.watch(id, { query: "?after=3" })).entries).toEqual(entries.slice(3));
    const again = await api.watch(id, { query: "?after=3", headers: { "last-event-id": "7" } });
    expect(again.entries).toEqual(entries.slice(7));
    expect((await api.watch(id, { query: `?after=${entries.length}` })).events).toMatchObject([{ event: "end" }]);
    expect((await api.get(`/api/runs/${id}/events?after=x`)).status).toBe(400);
  });

  test("outlives its watcher, is cancelled, and resumes without paying twice", async () => {
    const { api, models } = await serving();
    const reached = models.hold("judge");
    const id = await api.start(ASK);
    await reached;
    await (await fetch(`${api.url}/api/runs/${id}/events`)).body.cancel();
    expect(await api.get(`/api/runs/${id}`)).toMatchObject({ status: 202, body: { status: "running" } });
    for (const [method, path] of [
      ["DELETE", ""],
      ["POST", "/resume"],
      ["GET", "/export"],
    ])
      expect((await api.call(method, `/api/runs/${id}${path}`)).status).toBe(409);

    const watching = api.watch(id);
    expect((await api.post(`/api/runs/${id}/cancel`)).body.status).toBe("interrupted");
    expect((await watching).summary.status).toBe("interrupted");
    models.release();
    expect(await api.post(`/api/runs/${id}/resume`)).toMatchObject({ status: 202, body: { id } });
    expect((await api.watch(id)).summary.status).toBe("finished");
    expect(models.calls.filter(({ role }) => role === "draft")).toHaveLength(2);
  });

  test("is listed, found, exported and deleted", async () => {
    const { api } = await serving();
    const first = await api.debate(ASK);
    const second = await api.debate({ question: "Tea or coffee?", protocol: "panel" });
    const listed = async (query) => (await api.get(`/api/runs?${query}`)).body.map(({ id }) => id);
    expect(await listed("search=&before=&limit=")).toEqual([second.id, first.id]);
    expect(await listed("search=coffee")).toEqual([second.id]);
    expect(await listed(`before=${second.id}&limit=1`)).toEqual([first.id]);

    const exported = (format) => api.get(`/api/runs/${first.id}/export?format=${format}`);
    expect(fromPortable((await exported("json")).body, "it").entries).toEqual(first.entries);
    for (const format of ["md", "html"]) {
      const { body, headers } = await exported(format);
      expect(body).toContain("Harwick");
      expect(headers.get("content-disposition")).toBe(`attachment; filename="colosseum-${first.id}.${format}"`);
    }
    expect((await exported("pdf")).status).toBe(400);

    expect((await api.call("DELETE", `/api/runs/${first.id}`)).status).toBe(204);
    expect(await api.get(`/api/runs/${first.id}`)).toMatchObject({
      status: 404,
      body: { error: expect.stringMatching(/no run/) },
    });
  });
});

test("turns an upload into text, and says why it cannot", async () => {
  const { api } = await serving();
  const upload = (name, bytes) => api.post(`/api/documents?name=${name}`, bytes, { "content-type": "text/plain" });
  expect((await upload("a.html", "<p>The deck was <b>rebuilt</b>.</p>")).body).toEqual({
    name: "a.html",
    text: expect.stringContaining("The deck was rebuilt."),
  });
  expect((await upload("a.pdf", "no PDF")).status).toBe(400);
  expect((await upload("", "text")).status).toBe(400);
});

test("lists a judge and a clerk, from its options or the config file, with their destinations", async () => {
  const { api, models } = await serving({ judge: "compat:gamma" }, { config: { clerk: "local:auto" } });
  expect(ServerSetup.parse((await api.get("/api/setup")).body)).toMatchObject({
    judge: { id: "compat:gamma", destination: new URL(models.baseUrl).host },
    clerk: { id: "local:auto", destination: "this machine" },
  });
});

test("describes every route in its OpenAPI document", async () => {
  const { api } = await serving();
  const { paths } = (await api.get("/api/openapi.json")).body;
  const request = paths["/api/runs"].post.requestBody.content["application/json"].schema;
  expect(request).toMatchObject({ required: ["question"], additionalProperties: false });
  const [verdict, report] = paths["/api/runs/{id}"].get.responses[200].content["application/json"].schema.anyOf;
  expect(verdict.required).toContain("answer");
  expect(report.required).toContain("counts");
  expect(paths["/api/checks"].post.requestBody.content["application/json"].schema.required).toEqual(["document"]);
  expect(paths["/api/runs/{id}/events"].get.parameters.map(({ name }) => name)).toEqual(["id", "after"]);
});

test("serves the page's own files and no others", async () => {
  const { root } = scratchUser();
  const pageFolder = join(root, "web");
  mkdirSync(join(pageFolder, "assets"), { recursive: true });
  writeFileSync(join(pageFolder, "index.html"), "<title>Page</title>");
  writeFileSync(join(pageFolder, "assets", "a.js"), "");
  const { api } = await serving({}, { pageFolder });
  for (const path of ["/", "/runs/abc"]) expect((await api.get(path)).body).toBe("<title>Page</title>");
  expect((await api.get("/assets/a.js")).headers.get("content-type")).toMatch(/^text\/javascript/);
  for (const path of ["/..%2fdata%2fconfig.json", "/assets", "/api/nothing"])
    expect((await api.get(path)).status).toBe(404);
});

test("shows a download while it lasts", async () => {
  const { api, engine } = await serving();
  engine.settings.progress("Downloading", 1, 4);
  expect((await api.get("/api/activity")).body).toEqual({ task: "Downloading", doneBytes: 1, totalBytes: 4 });
  engine.settings.progress("Downloading", 4, 4);
  expect((await api.get("/api/activity")).body).toBeNull();
});

describe("the command", () => {
  test("with no keys, says what a first debate will use", async () => {
    const api = clientOf(await daemon(scratchUser(), ["serve", "--port", "0"]).printed);
    const setup = ServerSetup.parse((await api.get("/api/setup")).body);
    expect(setup).toMatchObject({
      models: [{ id: "local:auto", destination: "this machine", default: true }],
      search: [{ name: "wikipedia", label: "Wikipedia", default: true }],
      maxCostUsd: 1,
      maxTimeMs: null,
    });
    expect(setup.notices.join(" ")).toMatch(/downloads it.*Wikipedia/);
  });

  test("streams the command line's runs, and leaves its own resumable when stopped", async () => {
    const [user, models] = [scratchUser(), await scriptedModels()];
    const flags = [...modelFlags(models), "--search", "none"];
    const server = daemon(user, ["serve", "--port", "0", ...flags]);
    const api = clientOf(await server.printed);

    let reached = models.hold("judge");
    user.start(["ask", QUESTION, ...flags]);
    await reached;
    const [listed] = (await api.get("/api/runs")).body;
    expect(listed.status).toBe("running");
    const watching = api.watch(listed.id);
    models.release();
    expect((await watching).summary.status).toBe("finished");

    reached = models.hold("judge");
    const id = await api.start(ASK);
    await reached;
    const open = await fetch(`${api.url}/api/runs/${id}/events`);
    expect(await server.stop("SIGTERM")).toBe(0);
    await expect(open.text()).rejects.toThrow();
    models.release();
    expect((await user.run(["resume", id, "--quiet"])).code).toBe(0);
  });

  test.each([
    [["serve", "--host", "0.0.0.0"], /COLOSSEUM_TOKEN/],
    [["serve", "--port", "http"], /--port is wrong/],
    [["serve", "--port", "0", "--sources", "missing"], /missing/],
    [["serve", "--port", "0", "-m", "openai:gpt"], /OPENAI_API_KEY/],
    [["serve", "--port", "0", "--search", "bing"], /Unknown search/],
    [["worker"], /COLOSSEUM_DATABASE_URL/],
  ])("refuses %j", async (args, cause) => {
    expect(await scratchUser().run(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
  });

  test("says when its port is taken", async () => {
    const { api, user } = await serving();
    const { code, stderr } = await user.run(["serve", "--port", new URL(api.url).port]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("another --port")]);
  });
});

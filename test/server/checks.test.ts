import { expect, test } from "vitest";
import { toCheckReport } from "../../src/protocols/check/result.ts";
import { CheckReport } from "../../src/protocols/check/result-schema.ts";
import { readFinished } from "../../src/run/stored.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { ARTICLE, marksOf, NOTES } from "../check/support.ts";
import { place, SERVER } from "../store/places.ts";
import { scratchUser } from "../support/cli.ts";
import { daemon, searchServer, serving } from "./support.ts";

const scripts = { alpha: checkerScript() };
const document = { name: "article.md", text: ARTICLE };
const CHECK = { document, attachments: Object.entries(NOTES).map(([name, text]) => ({ name, text })) };
const MARKS = ["refuted", "supported", "unverified", "unverified"];

async function checked(api, request) {
  const { status, body } = await api.post("/api/checks", request);
  expect([status, body.error]).toEqual([202, undefined]);
  const watched = await api.watch(body.id);
  return { ...watched, report: CheckReport.parse((await api.get(`/api/runs/${body.id}`)).body) };
}

test("a check streams, gives the library's report, exports, and is reused unless fresh", async () => {
  const { api, engine } = await serving({}, { scripts, config: { protocol: "panel" } });
  const { id, entries, report } = await checked(api, CHECK);
  expect(entries.at(-1).event.type).toBe("check-finished");
  expect(marksOf(report)).toEqual(MARKS);
  expect(report).toEqual(toCheckReport((await readFinished(engine.store, id)).state));
  for (const format of ["md", "html", "json"])
    expect(JSON.stringify((await api.get(`/api/runs/${id}/export?format=${format}`)).body)).toContain("250 passengers");

  expect((await checked(api, CHECK)).report.claims[0].run).toBe(id);
  const fresh = await checked(api, { ...CHECK, fresh: true });
  expect(fresh.report.claims[0].run).toBe(fresh.id);
});

test("a check is cancelled and resumed", async () => {
  const { api, models } = await serving({}, { scripts });
  const reached = models.hold("correction");
  const { id } = (await api.post("/api/checks", CHECK)).body;
  await reached;
  expect((await api.post(`/api/runs/${id}/cancel`)).body.status).toBe("interrupted");
  models.release();
  expect((await api.post(`/api/runs/${id}/resume`)).status).toBe(202);
  await api.watch(id);
  expect(marksOf((await api.get(`/api/runs/${id}`)).body)).toEqual(MARKS);
});

test("its claims go to the server's search, unless it brings references", async () => {
  const { queries, env } = await searchServer();
  const { api } = await serving({ search: ["searxng"] }, { scripts, env });
  await checked(api, CHECK);
  expect(queries).toEqual([]);
  await checked(api, { document });
  expect(queries.join()).toContain("Corvel ferry");
});

test("a check is held to the server's offer, and spends nothing when refused", async () => {
  const { api, models } = await serving({ maxCost: 0.5 }, { scripts });
  for (const [change, status, cause] of [
    [{ maxCost: 0.6 }, 403, /\$0\.50/],
    [{ models: ["compat:other"] }, 403, /does not offer the model/],
    [{ search: ["wikipedia"] }, 403, /does not offer the search/],
    [{ sources: ["notes"] }, 400, /sources/],
    [{ document: undefined }, 400, /name, text/],
    [{ document: { ...document, text: " " } }, 400, /some text/],
    [{ document: { ...document, date: "soon" } }, 400, /year first/],
    [{ attachments: [] }, 400, /nothing to check the document against/],
  ])
    expect(await api.post("/api/checks", { ...CHECK, ...change })).toMatchObject({
      status,
      body: { error: expect.stringMatching(cause) },
    });
  expect(models.calls).toEqual([]);
  expect((await api.get("/api/runs")).body).toEqual([]);
});

test.skipIf(!SERVER)("on PostgreSQL, a check waits for a worker", async () => {
  const env = { COLOSSEUM_DATABASE_URL: (await place("PostgreSQL")).databaseUrl };
  const { api } = await serving({}, { scripts, env });
  const { id } = (await api.post("/api/checks", CHECK)).body;
  expect((await api.get(`/api/runs/${id}`)).body.status).toBe("queued");
  daemon(scratchUser({ env }), ["worker"]);
  await api.watch(id);
  expect(marksOf((await api.get(`/api/runs/${id}`)).body)).toEqual(MARKS);
});

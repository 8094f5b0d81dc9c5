import { rmSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { dispatch } from "../../src/run/dispatch.ts";
import { clientOf } from "../server/client.ts";
import { daemon, NOTES, openEngine, scriptedModels } from "../server/support.ts";
import { KINDS, place, SERVER } from "../store/places.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { QUESTION } from "../support/debates.ts";

const ASK = { question: QUESTION, attachments: [NOTES] };

/** A store, and users who share it and nothing else. */
async function team(kind = "PostgreSQL") {
  const { databaseUrl, tamper } = await place(kind);
  const env = { COLOSSEUM_DATABASE_URL: databaseUrl };
  const models = await scriptedModels();
  const user = scratchUser({ env, files: { "notes.md": NOTES.text } });
  const engine = await openEngine(user);
  return {
    models,
    user,
    engine,
    tamper,
    worker: () => daemon(scratchUser({ env }), ["worker"]),
    serve: async () =>
      clientOf(await daemon(user, ["serve", "--port", "0", "--search", "none", ...modelFlags(models)]).printed),
    async queued(options = { attachments: [NOTES] }) {
      const plan = await engine.plan({ models: models.models, baseUrl: models.baseUrl, ...options });
      return { id: await engine.create(QUESTION, plan), backends: plan.backends };
    },
  };
}

describe.each(KINDS)("dispatch on %s", (kind) => {
  test("gives the verdict, and an abort cancels the run", async () => {
    const { engine, models, queued, worker } = await team(kind);
    if (kind === "PostgreSQL") worker();
    const first = await queued();
    const verdict = await dispatch(engine, first.id, first.backends, new AbortController().signal);
    expect(verdict).toMatchObject({ id: first.id, sources: [{ location: NOTES.name }] });

    const [second, abort, reached] = [await queued(), new AbortController(), models.hold("judge")];
    const stopped = dispatch(engine, second.id, second.backends, abort.signal);
    await reached;
    abort.abort();
    await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
    expect((await engine.store.find(second.id)).status).toBe("interrupted");
  });
});

describe.skipIf(!SERVER)("workers", () => {
  test("a worker goes on with the limit and the models that a resume gave", async () => {
    const { models, serve, worker } = await team();
    const api = await serve();
    worker();
    const { id, summary } = await api.debate({ ...ASK, maxCost: 0.001 });
    expect(summary.status).toBe("failed");
    expect((await api.post(`/api/runs/${id}/resume`, { maxCost: 1, models: [models.models[1]] })).status).toBe(202);
    expect((await api.watch(id)).summary.status).toBe("finished");
    expect(new Set(models.calls.map(({ model }) => model))).toEqual(new Set(["beta"]));
  });

  test.each([
    ["SIGKILL", null],
    ["SIGTERM", 0],
  ])("one watcher sees a run through the %s of its worker", async (signal, code) => {
    const { engine, models, serve, worker } = await team();
    const api = await serve();
    const id = await api.start(ASK);
    const watching = api.watch(id);
    expect([(await api.get(`/api/runs/${id}`)).body.status, models.calls]).toEqual(["queued", []]);

    const [reached, first] = [models.hold("judge"), worker()];
    await reached;
    expect(await first.stop(signal)).toBe(code);
    expect((await api.get(`/api/runs/${id}`)).body.status).toBe("queued");
    models.release();
    worker();

    const { entries, summary } = await watching;
    expect(summary.status).toBe("finished");
    expect(entries).toEqual(await engine.store.rows(id));
    expect(entries.filter(({ event }) => event.type === "resumed")).toHaveLength(1);
    expect(models.calls.filter(({ role }) => role === "draft")).toHaveLength(3);
  });

  test("a cancelled run stays so until it is resumed", async () => {
    const { models, serve, worker } = await team();
    const api = await serve();
    const waiting = await api.start(ASK);
    await api.post(`/api/runs/${waiting}/cancel`);
    const reached = models.hold("judge");
    const running = await api.start(ASK);
    worker();
    await reached;
    await api.post(`/api/runs/${running}/cancel`);
    models.release();

    // By the end of a later run, the worker has been through both jobs.
    await api.debate(ASK);
    expect((await api.watch(waiting)).entries).toHaveLength(1);
    for (const id of [waiting, running]) {
      expect((await api.get(`/api/runs/${id}`)).body.status).toBe("interrupted");
      await api.post(`/api/runs/${id}/resume`);
      expect((await api.watch(id)).summary.status).toBe("finished");
    }
  });

  test("a run whose sources a worker lacks fails, and says why", async () => {
    const { engine, queued, user, worker } = await team();
    const { id, backends } = await queued({ sources: ["notes.md"] });
    await backends.evidence.close();
    rmSync(join(user.cwd, "notes.md"));
    worker();
    await expect(dispatch(engine, id, backends, new AbortController().signal)).rejects.toThrow(
      /A worker could not open this run.*notes\.md/,
    );
    expect((await engine.store.find(id)).status).toBe("failed");
  });

  test("a worker goes on when the database fails its jobs, and still stops when told", async () => {
    const { serve, tamper, worker } = await team();
    const [api, only] = [await serve(), worker()];
    await api.debate(ASK);
    // What a restart does to a job that ends just then.
    await tamper((queries) =>
      sql`create function refuse() returns trigger language plpgsql as 'begin raise ''refused''; end';
        do $$ begin execute format(
          'create trigger refuse before delete on %I._private_jobs for each row execute function refuse()',
          'colosseum_jobs_' || current_schema());
        end $$`.execute(queries),
    );
    for (const _ of ["failing", "after the failure"]) {
      const runs = await Promise.all([api.debate(ASK), api.debate(ASK), api.debate(ASK)]);
      expect(runs.map(({ summary }) => summary.status)).toEqual(["finished", "finished", "finished"]);
    }
    expect(await only.stop("SIGTERM")).toBe(0);
  });

  test("a run whose job was lost is played all the same", async () => {
    const { engine, queued, serve, worker } = await team();
    const { id } = await queued();
    await engine.store.handOver(id);
    worker();
    expect((await (await serve()).watch(id)).summary.status).toBe("finished");
  });
});

import type { Context } from "hono";
import { z } from "zod";
import { toResult } from "../../protocols/check/result.ts";
import { CheckReport } from "../../protocols/check/result-schema.ts";
import { Document } from "../../record/parts.ts";
import { Verdict } from "../../record/verdict-schema.ts";
import { cancel } from "../../run/dispatch.ts";
import { readFinished, readInputs } from "../../run/stored.ts";
import type { Store } from "../../store/store.ts";
import type { Arena } from "../arena.ts";
import { refuseWith } from "../refusal.ts";
import { type Route, readJson, readQuery } from "../route.ts";
import { HistoryQuery, ResumeRequest, RunRequest, RunSummary, Started } from "../schemas.ts";

/** The run that the path names, by its id or the start of it. */
export function namedRun(store: Store, context: Context) {
  return store.find(context.req.param("id") ?? "").catch(refuseWith(404));
}

export function runRoutes(arena: Arena): Route[] {
  const { store } = arena.engine;
  return [
    {
      method: "post",
      path: "/api/runs",
      summary: "Start a debate",
      body: RunRequest,
      replies: { 202: { description: "The run is stored, and goes on in the background.", schema: Started } },
      async handle(context) {
        const { question, ...options } = await readJson(context, RunRequest);
        const id = await arena.ask(question, options);
        return context.json({ id }, 202, { Location: `/api/runs/${id}` });
      },
    },
    {
      method: "get",
      path: "/api/runs",
      summary: "List runs",
      query: HistoryQuery,
      replies: { 200: { description: "Newest first.", schema: z.array(RunSummary) } },
      handle: async (context) => context.json(await store.list(readQuery(context, HistoryQuery))),
    },
    {
      method: "get",
      path: "/api/runs/:id",
      summary: "Read a debate's verdict or a check's report",
      replies: {
        200: { description: "The object that `--json` prints.", schema: z.union([Verdict, CheckReport]) },
        202: { description: "There is no verdict yet; `status` says whether one is coming.", schema: RunSummary },
      },
      async handle(context) {
        const run = await namedRun(store, context);
        if (run.status !== "finished") return context.json(run, 202);
        return context.json(toResult((await readFinished(store, run.id)).state));
      },
    },
    {
      method: "get",
      path: "/api/runs/:id/attachments",
      summary: "Read the references that came with a run, to ask again with them",
      replies: { 200: { description: "Empty for an imported run.", schema: z.array(Document) } },
      handle: async (context) =>
        context.json((await readInputs(store, (await namedRun(store, context)).id))?.attachments ?? []),
    },
    {
      method: "post",
      path: "/api/runs/:id/cancel",
      summary: "Stop a run, keeping its finished steps",
      replies: { 200: { description: "The run, once it has stopped or after five seconds.", schema: RunSummary } },
      async handle(context) {
        const { id } = await namedRun(store, context);
        await cancel(store, id);
        return context.json(await namedRun(store, context));
      },
    },
    {
      method: "post",
      path: "/api/runs/:id/resume",
      summary: "Go on with a run that was interrupted or that failed, with other models or limits if given",
      body: ResumeRequest.optional(),
      replies: { 202: { description: "The run goes on in the background.", schema: Started } },
      async handle(context) {
        const { id } = await namedRun(store, context);
        const request = (await context.req.text()) === "" ? {} : await readJson(context, ResumeRequest);
        return context.json({ id: await arena.resume(id, request) }, 202);
      },
    },
    {
      method: "delete",
      path: "/api/runs/:id",
      summary: "Delete a run that is not running",
      replies: { 204: { description: "It is gone." } },
      async handle(context) {
        await arena.engine.delete((await namedRun(store, context)).id).catch(refuseWith(409));
        return context.body(null, 204);
      },
    },
  ];
}

import type { Arena } from "../arena.ts";
import { type Route, readJson } from "../route.ts";
import { CheckRequest, Started } from "../schemas.ts";

export function checkRoutes(arena: Arena): Route[] {
  return [
    {
      method: "post",
      path: "/api/checks",
      summary: "Start a check of a document",
      body: CheckRequest,
      replies: { 202: { description: "It is a run like any other, under /api/runs.", schema: Started } },
      async handle(context) {
        const id = await arena.check(await readJson(context, CheckRequest));
        return context.json({ id }, 202, { Location: `/api/runs/${id}` });
      },
    },
  ];
}

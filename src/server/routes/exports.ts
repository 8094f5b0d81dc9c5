import { EXPORTS } from "../../exports/formats.ts";
import { readFinished } from "../../run/stored.ts";
import type { Arena } from "../arena.ts";
import { refuseWith } from "../refusal.ts";
import { type Route, readQuery } from "../route.ts";
import { ExportQuery } from "../schemas.ts";
import { namedRun } from "./runs.ts";

export function exportRoutes({ engine: { store } }: Arena): Route[] {
  return [
    {
      method: "get",
      path: "/api/runs/:id/export",
      summary: "Download a finished run",
      query: ExportQuery,
      replies: { 200: { description: "One file.", types: Object.values(EXPORTS).map(({ type }) => type) } },
      async handle(context) {
        const { format } = readQuery(context, ExportQuery);
        const { id } = await namedRun(store, context);
        const { type, write } = EXPORTS[format];
        const { entries } = await readFinished(store, id).catch(refuseWith(409));
        return context.body(await write(entries), 200, {
          "Content-Type": `${type}; charset=utf-8`,
          // An imported run's id is someone else's text.
          "Content-Disposition": `attachment; filename="colosseum-${id.replace(/[^\w-]/g, "_")}.${format}"`,
        });
      },
    },
  ];
}

import { toCheckReport } from "../../record/check-report.ts";
import type { Entry } from "../../record/events.ts";
import type { State } from "../../record/state.ts";
import { toVerdict } from "../../record/verdict.ts";
import { renderCheckMarkdown } from "../../report/check/text.ts";
import { renderMarkdown } from "../../report/markdown.ts";
import { toPortable } from "../../run/portable.ts";
import { readFinished } from "../../run/stored.ts";
import type { Arena } from "../arena.ts";
import { refuseWith } from "../refusal.ts";
import { type Route, readQuery } from "../route.ts";
import { ExportQuery } from "../schemas.ts";
import { namedRun } from "./runs.ts";

interface Finished {
  entries: Entry[];
  state: State;
}

function toMarkdown({ state }: Finished): string {
  return state.setup.check ? renderCheckMarkdown(toCheckReport(state)) : renderMarkdown(toVerdict(state));
}

async function toHtml({ entries, state }: Finished): Promise<string> {
  if (state.setup.check) return (await import("../../report/check/page.tsx")).renderCheckHtml(toCheckReport(state));
  return (await import("../../report/html/page.tsx")).renderHtml(entries);
}

const FORMATS = {
  json: { type: "application/json", write: ({ entries }: Finished) => JSON.stringify(toPortable(entries)) },
  md: { type: "text/markdown", write: toMarkdown },
  html: { type: "text/html", write: toHtml },
};

export function exportRoutes({ engine: { store } }: Arena): Route[] {
  return [
    {
      method: "get",
      path: "/api/runs/:id/export",
      summary: "Download a finished run",
      query: ExportQuery,
      replies: { 200: { description: "One file.", types: Object.values(FORMATS).map(({ type }) => type) } },
      async handle(context) {
        const { format } = readQuery(context, ExportQuery);
        const { id } = await namedRun(store, context);
        const { type, write } = FORMATS[format];
        return context.body(await write(await readFinished(store, id).catch(refuseWith(409))), 200, {
          "Content-Type": `${type}; charset=utf-8`,
          // An imported run's id is someone else's text.
          "Content-Disposition": `attachment; filename="colosseum-${id.replace(/[^\w-]/g, "_")}.${format}"`,
        });
      },
    },
  ];
}

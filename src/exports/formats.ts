import { toResult } from "../protocols/check/result.ts";
import type { Entry } from "../record/events.ts";
import { fold } from "../record/fold.ts";
import { inertJson } from "../report/inert.ts";

const printed = (value: unknown) => `${inertJson(JSON.stringify(value, null, 2))}\n`;

async function toJson(entries: Entry[]): Promise<string> {
  return printed((await import("./portable.ts")).toPortable(entries));
}

async function toSarif(entries: Entry[]): Promise<string> {
  return printed((await import("./sarif.ts")).toSarif(toResult(fold(entries))));
}

async function toMarkdown(entries: Entry[]): Promise<string> {
  const result = toResult(fold(entries));
  if (result.protocol === "check")
    return (await import("../protocols/check/report/text.ts")).renderCheckMarkdown(result);
  return (await import("../report/markdown.ts")).renderMarkdown(result);
}

async function toHtml(entries: Entry[]): Promise<string> {
  const result = toResult(fold(entries));
  if (result.protocol === "check") return (await import("../protocols/check/report/page.tsx")).renderCheckHtml(result);
  return (await import("../report/html/page.tsx")).renderHtml(entries);
}

/** The files that a finished run can be written as, by their extension. */
export const EXPORTS = {
  json: { type: "application/json", write: toJson },
  md: { type: "text/markdown", write: toMarkdown },
  html: { type: "text/html", write: toHtml },
  sarif: { type: "application/sarif+json", write: toSarif },
};

export type ExportFormat = keyof typeof EXPORTS;

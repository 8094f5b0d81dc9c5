import type { Verdict } from "../record/verdict-schema.ts";
import { composeReport } from "./compose.ts";
import { printMarkdown } from "./print-markdown.ts";

/** The report as Markdown, ending in a newline. Its only links are the sources' own http(s) addresses. */
export function renderMarkdown(verdict: Verdict, { brief = false }: { brief?: boolean } = {}): string {
  return printMarkdown(composeReport(verdict, { brief, repeatAnswer: false }));
}

import type { Verdict } from "../record/verdict-schema.ts";
import { composeReport } from "./compose.ts";
import { asText } from "./document.ts";
import { printMarkdown } from "./print-markdown.ts";
import { sceneOf } from "./scene.ts";

/** The report as Markdown, ending in a newline. Its only links are the sources' own http(s) addresses. */
export function renderMarkdown(verdict: Verdict, { brief = false }: { brief?: boolean } = {}): string {
  return printMarkdown(asText(composeReport(sceneOf(verdict), { length: brief ? "brief" : "full" })));
}

import { asText } from "../../../report/document.ts";
import { printMarkdown } from "../../../report/print-markdown.ts";
import { printTerminal } from "../../../report/print-terminal.ts";
import type { CheckReport } from "../result-schema.ts";
import { composeCheck } from "./compose.ts";

/** The report on a check as terminal text, ending in a newline. */
export function renderCheckTerminal(report: CheckReport, options: { brief: boolean; color: boolean; width: number }) {
  return printTerminal(asText(composeCheck(report, options)), options);
}

/** The report on a check as Markdown, ending in a newline. The document's own markup is shown as text. */
export function renderCheckMarkdown(report: CheckReport, { brief = false }: { brief?: boolean } = {}): string {
  return printMarkdown(asText(composeCheck(report, { brief })));
}

import type { Verdict } from "../record/verdict-schema.ts";
import { composeReport } from "./compose.ts";
import { printTerminal } from "./print-terminal.ts";

/** The report as terminal text, ending in a newline. On a `tty` its last lines repeat the answer. */
export function renderTerminal(
  verdict: Verdict,
  options: { brief: boolean; color: boolean; width: number; tty: boolean },
): string {
  return printTerminal(composeReport(verdict, { brief: options.brief, repeatAnswer: options.tty }), options);
}

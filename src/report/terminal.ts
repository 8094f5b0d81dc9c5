import type { Verdict } from "../record/verdict-schema.ts";
import { composeReport } from "./compose.ts";
import { asText } from "./document.ts";
import { printTerminal } from "./print-terminal.ts";
import { sceneOf } from "./scene.ts";

/** The report as terminal text, ending in a newline. On a `tty` its last lines repeat the answer. */
export function renderTerminal(
  verdict: Verdict,
  options: { brief: boolean; color: boolean; width: number; tty: boolean },
): string {
  const view = composeReport(sceneOf(verdict), { brief: options.brief, repeatAnswer: options.tty });
  return printTerminal(asText(view), options);
}

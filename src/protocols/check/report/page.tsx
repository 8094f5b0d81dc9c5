import { printHtml } from "../../../report/html/page.tsx";
import type { CheckReport } from "../result-schema.ts";
import { composeCheck } from "./compose.ts";

/** It holds the whole document. */
export function renderCheckHtml(report: CheckReport): string {
  return printHtml(composeCheck(report));
}

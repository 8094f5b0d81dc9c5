import { renderPage } from "../../../report/html/page.tsx";
import type { CheckReport } from "../result-schema.ts";
import { checkLabelsFor } from "./labels.ts";
import { CheckView } from "./view.tsx";

/** A check as one file that needs no script and loads nothing. It holds the whole document. */
export function renderCheckHtml(report: CheckReport): string {
  const { lang, document } = report;
  return renderPage(
    { lang, title: document.title, colophon: checkLabelsFor(lang).colophon },
    <CheckView report={report} />,
  );
}

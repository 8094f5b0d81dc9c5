import type { ClaimStatus } from "../../../record/check-setup.ts";
import {
  type Block,
  field,
  fields,
  type Inline,
  joined,
  list,
  paragraph,
  place,
  section,
  styled,
} from "../../../report/document.ts";
import { labelsFor } from "../../../report/labels.ts";
import type { CheckedClaim, CheckReport } from "../result-schema.ts";
import { annotatedParagraphs } from "./annotated.ts";
import { checkLabelsFor } from "./labels.ts";
import {
  attributionOf,
  claimRows,
  detailRows,
  oneLine,
  type Row,
  TONES,
  tallyOf,
  unreadLines,
  whyNoClaims,
  withStatus,
} from "./wording.ts";

const asFields = (rows: Row[]) => fields(...rows.map(([name, value]) => field(name, value)));

export function statusSpan(status: ClaimStatus, lang: string): Inline {
  return styled(TONES[status], checkLabelsFor(lang).status[status]);
}

function quoted(quote: CheckedClaim["quotes"][number], lang: string): Block[] {
  const { outlet, about, location } = attributionOf(quote, lang);
  return [
    paragraph(`${checkLabelsFor(lang).says[quote.says]}: `, joined([outlet, styled("faint", about)], " · ")),
    { type: quote.lines ? "code" : "quotation", text: quote.text },
    paragraph(place(location)),
  ];
}

/** One claim: the document's wording, the sources' wording, and what follows from them. */
function claimBlocks(claim: CheckedClaim, lang: string): Block[] {
  const lines = checkLabelsFor(lang).lines(claim.line, claim.lastLine);
  return [
    paragraph(statusSpan(claim.status, lang), styled("faint", ` · ${lines}`)),
    paragraph(styled("strong", `“${oneLine(claim.wording)}”`)),
    ...claim.quotes.flatMap((quote) => quoted(quote, lang)),
    ...asFields(claimRows(claim, lang)),
  ];
}

function summary(report: CheckReport): Block[] {
  const { document, warnings, lang } = report;
  const labels = checkLabelsFor(lang);
  const tally = tallyOf(report).map(({ status, text }) => styled(TONES[status], text));
  return fields(
    field(labels.document, document.title !== document.name && document.title, place(document.name)),
    field(labels.date, document.date),
    field(labelsFor(lang).field.warning, ...warnings.map((warning) => styled("warn", warning))),
    field(labels.claims, tally.length > 0 ? joined(tally, " · ") : whyNoClaims(report)),
    field(labels.unread, styled("warn", unreadLines(report))),
  );
}

/** The document, with each claim's id and mark after its sentence. It cannot write such a mark itself. */
function annotated(report: CheckReport): Block[] {
  const labels = checkLabelsFor(report.lang);
  return annotatedParagraphs(report).map((stretches) => ({
    type: "quotation",
    text: stretches.map(({ text, claims }) => [
      text.replaceAll("⟦", "[").replaceAll("⟧", "]"),
      claims.map(({ id, status }) => [" ", styled(TONES[status], `⟦${id} ${labels.status[status]}⟧`)]),
    ]),
  }));
}

/** The report on a check, problems first, ready for either printer. `brief` stops after them. */
export function composeCheck(report: CheckReport, { brief }: { brief: boolean }): Block[] {
  const { lang } = report;
  const { title, section: headings } = checkLabelsFor(lang);
  const claims = (...statuses: ClaimStatus[]) =>
    list(withStatus(report, ...statuses).map((claim) => ({ marker: claim.id, blocks: claimBlocks(claim, lang) })));
  const lead: Block[] = [
    { type: "title", text: title },
    ...summary(report),
    ...section(headings.problems, claims("refuted", "disputed")),
  ];
  if (brief) return lead;
  return [
    ...lead,
    ...section(headings.unverified, claims("unverified")),
    ...section(headings.document, annotated(report)),
    ...section(headings.unchecked, claims("not checked")),
    ...section(headings.supported, claims("supported")),
    ...section(labelsFor(lang).section.details, asFields(detailRows(report))),
  ];
}

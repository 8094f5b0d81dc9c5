import type { ClaimStatus } from "../../../record/check-setup.ts";
import {
  type Block,
  field,
  fields,
  group,
  type Inline,
  joined,
  jump,
  line,
  list,
  place,
  type Span,
  section,
  styled,
  type View,
} from "../../../report/document.ts";
import { formatDuration, formatUsage } from "../../../report/format.ts";
import { labelsFor } from "../../../report/labels.ts";
import type { CheckedClaim, CheckReport } from "../result-schema.ts";
import { annotatedParagraphs, type Stretch } from "./annotated.ts";
import { checkLabelsFor } from "./labels.ts";
import { attributionOf, TONES, withStatus } from "./wording.ts";

const oneLine = (text: string) => text.replace(/\s+/g, " ");

export function statusSpan(status: ClaimStatus, lang: string, name = checkLabelsFor(lang).status[status]): Span {
  return { text: name, style: TONES[status], drawn: { as: "tag", name } };
}

function quoted(quote: CheckedClaim["quotes"][number], lang: string): Block[] {
  const { outlet, about, location } = attributionOf(quote, lang);
  const tone = ({ contradicts: "bad", supports: "good", partly: "warn" } as const)[quote.says];
  const says = styled(tone, checkLabelsFor(lang).says[quote.says]);
  return group("check-quote", [
    ...line("origin", says, ": ", joined([outlet, about, place(location)], " · ")),
    { type: quote.lines ? "code" : "quotation", text: quote.text },
  ]);
}

/** One claim: the document's wording, the sources' wording, and what follows from them. */
function claimBlocks(claim: CheckedClaim, lang: string): Block[] {
  const { id, text, wording, status, reason, correction, debate } = claim;
  const labels = checkLabelsFor(lang);
  const speaksForItself = !debate && status === "refuted";
  return [
    ...line("small", statusSpan(status, lang), " · ", jump(labels.lines(claim.line, claim.lastLine), `at-${id}`)),
    ...line("", styled("strong", `“${oneLine(wording)}”`)),
    ...claim.quotes.flatMap((quote) => quoted(quote, lang)),
    ...fields(
      field(labels.checkedAs, text !== oneLine(wording) && text),
      field(labels.correction, correction),
      field(labels.why, !speaksForItself && reason),
      field(labels.debate, debate && [debate.answer, ...debate.reasons].join(" ")),
    ),
  ];
}

function summary({ counts, unread, warnings, lang }: CheckReport, isPartial: boolean): Block[] {
  const labels = checkLabelsFor(lang);
  const tally = (Object.keys(TONES) as ClaimStatus[])
    .filter((status) => counts[status] > 0)
    .map((status) => statusSpan(status, lang, labels.count(counts[status], labels.status[status])));
  // A document that was not read in full must not pass for one without claims.
  const whyNone = !isPartial && labels[unread.length > 0 ? "noneReached" : "noClaims"];
  const blocks = fields(
    field(labelsFor(lang).field.warning, ...warnings.map((warning) => styled("warn", warning))),
    { ...field(labels.claims, tally.length > 0 ? joined(tally, " · ") : whyNone), look: "check-tally" },
    field(labels.unread, styled("warn", unread.map(({ line, lastLine }) => labels.lines(line, lastLine)).join(", "))),
  );
  return group("check-summary", blocks);
}

/** A sentence, with each claim's id and mark after it. The document cannot write such a mark itself. */
function marked({ text, claims }: Stretch, lang: string): Inline {
  const tone = Object.values(TONES).find((worst) => claims.some(({ status }) => TONES[status] === worst));
  const words = text.replaceAll("⟦", "[").replaceAll("⟧", "]");
  const marks = claims.map(({ id, status }): Inline => {
    const name = `${id} ${checkLabelsFor(lang).status[status]}`;
    return [" ", { text: `⟦${name}⟧`, style: TONES[status], drawn: { as: "tag", name, to: id, id: `at-${id}` } }];
  });
  return [tone && tone !== "good" ? { text: words, style: tone, drawn: { as: "marked" } } : words, marks];
}

function details(report: CheckReport): Block[] {
  const [labels, common] = [checkLabelsFor(report.lang), labelsFor(report.lang)];
  const earlier = report.claims.map(({ run }) => run).filter((run) => run !== report.id);
  return fields(
    field(labels.searched, report.searched.join(", ")),
    field(labels.reused, earlier.length > 0 && labels.reusedFrom(earlier.length, [...new Set(earlier)].join(", "))),
    field(common.field.models, report.models.join(", ")),
    field(common.field.clerk, report.clerk),
    field(common.field.usage, formatUsage(report.usage, common)),
    field(common.field.time, formatDuration(report.elapsedMs, common)),
    field(common.field.run, `${report.id} · ${new Date(report.createdAt).toLocaleDateString("sv")}`),
  );
}

/** The view of a check, problems first. `brief` stops after them; `isPartial` says that more claims may come. */
export function composeCheck(report: CheckReport, { brief = false, isPartial = false } = {}): View {
  const { lang, document } = report;
  const labels = checkLabelsFor(lang);
  const claims = (id: keyof typeof labels.section, ...statuses: ClaimStatus[]) => {
    const items = withStatus(report, ...statuses).map((claim) => ({
      id: claim.id,
      marker: claim.id,
      blocks: claimBlocks(claim, lang),
    }));
    return section(labels.section[id], list(items, "stack"), { id });
  };
  const annotated = annotatedParagraphs(report).map(
    (stretches): Block => ({ type: "quotation", look: "check-text", text: stretches.map((one) => marked(one, lang)) }),
  );
  const rest = [
    ...claims("unverified", "unverified"),
    ...section(labels.section.document, annotated, { id: "document" }),
    ...claims("unchecked", "not checked"),
    ...claims("supported", "supported"),
    ...section(labelsFor(lang).section.details, details(report), { id: "details" }),
  ];
  return {
    lang,
    spokenLang: lang,
    banner: labels.title,
    title: { label: labels.document, text: document.title },
    about: [
      field(labels.file, document.title !== document.name && place(document.name)),
      field(labels.date, document.date),
    ],
    blocks: [
      ...summary(report, isPartial),
      ...claims("problems", "refuted", "disputed"),
      ...(brief ? fields(field(labels.searched, report.searched.join(", "))) : rest),
    ],
    cards: [],
    colophon: labels.colophon,
  };
}

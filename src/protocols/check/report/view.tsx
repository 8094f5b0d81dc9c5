import type { ComponentChildren } from "preact";
import type { ClaimStatus } from "../../../record/check-setup.ts";
import { Place } from "../../../report/html/evidence.tsx";
import { Fields, Section, Tag, visible } from "../../../report/html/pieces.tsx";
import { inert } from "../../../report/inert.ts";
import { labelsFor } from "../../../report/labels.ts";
import type { CheckedClaim, CheckReport } from "../result-schema.ts";
import { annotatedParagraphs, type Stretch } from "./annotated.ts";
import { checkLabelsFor } from "./labels.ts";
import {
  attributionOf,
  claimRows,
  detailRows,
  type Row,
  TONES,
  tallyOf,
  unreadLines,
  whyNoClaims,
  withStatus,
} from "./wording.ts";

function Rows({ rows }: { rows: Row[] }) {
  return <Fields rows={rows.map(([name, value]) => [name, value && inert(value)])} />;
}

function Quotation({ quote, lang }: { quote: CheckedClaim["quotes"][number]; lang: string }) {
  const { outlet, about, location } = attributionOf(quote, lang);
  return (
    <figure class={`check-quote ${{ contradicts: "bad", supports: "good", partly: "warn" }[quote.says]}`}>
      <blockquote dir="auto">{quote.lines ? <pre>{visible(quote.text)}</pre> : inert(quote.text)}</blockquote>
      <figcaption class="small faint">
        <strong>{checkLabelsFor(lang).says[quote.says]}</strong> {inert([outlet, about].filter(Boolean).join(" · "))} ·{" "}
        <Place location={location} />
      </figcaption>
    </figure>
  );
}

function ClaimCard({ claim, lang }: { claim: CheckedClaim; lang: string }) {
  const labels = checkLabelsFor(lang);
  return (
    <li class="check-claim" id={claim.id}>
      <p class="small faint">
        <Tag tone={TONES[claim.status]}>{labels.status[claim.status]}</Tag> {inert(claim.id)} ·{" "}
        <a href={`#at-${claim.id}`}>{labels.lines(claim.line, claim.lastLine)}</a>
      </p>
      <p dir="auto">“{inert(claim.wording)}”</p>
      {claim.quotes.map((quote, index) => (
        <Quotation key={index} quote={quote} lang={lang} />
      ))}
      <Rows rows={claimRows(claim, lang)} />
    </li>
  );
}

function Marked({ stretch: { text, claims }, lang }: { stretch: Stretch; lang: string }) {
  if (claims.length === 0) return <>{inert(text)}</>;
  const tones = Object.values(TONES).filter((tone) => claims.some(({ status }) => TONES[status] === tone));
  return (
    <>
      <mark class={tones[0]}>{inert(text)}</mark>
      {claims.map(({ id, status }) => (
        <a key={id} id={`at-${id}`} href={`#${id}`} class={`tag ${TONES[status]}`}>
          {inert(id)} {checkLabelsFor(lang).status[status]}
        </a>
      ))}
    </>
  );
}

interface Props {
  report: CheckReport;
  /** The check has not finished, so more claims may come. */
  isPartial?: boolean;
  /** Controls under the title. */
  actions?: ComponentChildren;
  /** What to say before the claims. */
  notice?: ComponentChildren;
  /** Sections to end with. */
  children?: ComponentChildren;
}

/** A check: its problems first, then the annotated document. */
export function CheckView({ report, isPartial = false, actions, notice, children }: Props) {
  const { document, warnings, lang } = report;
  const labels = checkLabelsFor(lang);
  const tally = tallyOf(report);
  const claims = (id: keyof typeof labels.section, ...statuses: ClaimStatus[]) => {
    const shown = withStatus(report, ...statuses);
    const cards = shown.map((claim) => <ClaimCard key={claim.id} claim={claim} lang={lang} />);
    return (
      shown.length > 0 && (
        <Section id={id} title={labels.section[id]}>
          <ul>{cards}</ul>
        </Section>
      )
    );
  };
  const notices = [...warnings, ...(report.unread.length > 0 ? [`${labels.unread}: ${unreadLines(report)}`] : [])];
  return (
    <article class="report">
      <header class="question">
        <p class="small faint">
          <Place location={document.name} />
          {document.date && ` · ${inert(document.date)}`}
        </p>
        <h1 dir="auto">{inert(document.title)}</h1>
        <p class="check-tally">
          {tally.length === 0 && !isPartial && whyNoClaims(report)}
          {tally.map(({ status, text }) => (
            <Tag key={status} tone={TONES[status]}>
              {text}
            </Tag>
          ))}
        </p>
        {actions}
      </header>
      {notice}
      {notices.length > 0 && (
        <ul class="notice warn">
          {notices.map((line) => (
            <li key={line}>{inert(line)}</li>
          ))}
        </ul>
      )}
      {claims("problems", "refuted", "disputed")}
      {claims("unverified", "unverified")}
      <Section id="document" title={labels.section.document}>
        {annotatedParagraphs(report).map((stretches, index) => (
          <p key={index} class="check-text" dir="auto">
            {stretches.map((stretch, position) => (
              <Marked key={position} stretch={stretch} lang={lang} />
            ))}
          </p>
        ))}
      </Section>
      {claims("unchecked", "not checked")}
      {claims("supported", "supported")}
      <Section id="details" title={labelsFor(lang).section.details}>
        <Rows rows={detailRows(report)} />
      </Section>
      {children}
    </article>
  );
}

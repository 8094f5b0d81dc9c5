import { withHeadingsRunIn } from "../../record/headings.ts";
import type { Level } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import {
  type Citation,
  type Citations,
  citationsOf,
  evidenceOf,
  locationOf,
  withoutFalseCitations,
} from "../citations.ts";
import { type Block, type Inline, type Item, joined, paragraph, place, type Span, styled } from "../document.ts";
import type { Labels } from "../labels.ts";
import { describeMark, describeSetback, describeSource } from "../phrases.ts";

/** What every section is written from. */
export interface Report {
  verdict: Verdict;
  labels: Labels;
  citations: Citations;
}

export function levelSpan(level: Level, labels: Labels): Span {
  return styled(({ HIGH: "good", MEDIUM: "warn", LOW: "bad" } as const)[level], labels.level[level]);
}

function numbers(cited: Citation[]): string {
  return cited.map(({ number }) => `[${number}]`).join("");
}

export function answerText({ verdict, labels, citations }: Report): Inline {
  if (verdict.sentences.length === 0) return verdict.answer;
  const flag = styled("warn", `[${labels.mark.unverified}]`);
  const sentences = verdict.sentences.map(({ text, status, passages }) => [
    withoutFalseCitations(text.trim()),
    status === "unverified" ? [" ", flag] : numbers(citationsOf(citations, passages)),
  ]);
  return joined(sentences, " ");
}

export function citedBy({ verdict, citations }: Report, claimIds: (string | null | undefined)[]): Citation[] {
  const passages = claimIds.flatMap((id) => (id ? evidenceOf(byId(verdict.claims, id)) : []));
  return citationsOf(citations, passages);
}

/** A claim with its citations, and its mark unless it is simply supported. */
export function claimText(report: Report, id: string): Inline {
  const claim = byId(report.verdict.claims, id);
  const { labels } = report;
  const notes = [claim.mark !== "supported" && describeMark(claim, labels), describeSetback(claim, labels)];
  const note = notes.filter(Boolean).join(", ");
  return [
    withoutFalseCitations(claim.text.trim()),
    numbers(citedBy(report, [id])),
    note && styled("faint", ` (${note})`),
  ];
}

/** One line for each place that is cited, after its numbers. */
export function placeLines(cited: Citation[]): Inline[] {
  return [...new Set(cited.map(locationOf))].map((location) => [
    numbers(cited.filter((citation) => locationOf(citation) === location)),
    " ",
    place(location),
  ]);
}

export function quotation({ passage, source }: Citation): Block {
  if (passage.lines) return { type: "code", text: passage.text };
  return { type: "quotation", text: withHeadingsRunIn(passage.text, source.title) };
}

/** A passage between its source's title and its location. `name` is the id of a fact. */
export function reference({ labels }: Report, citation: Citation, name?: string): Item {
  const { title } = citation.source;
  const location = locationOf(citation);
  const about = styled("faint", describeSource(citation, labels));
  const number = numbers([citation]);
  return {
    marker: name ?? number,
    blocks: [
      paragraph(name ? `${number} ` : null, joined([title !== location && title, about], " · ")),
      quotation(citation),
      paragraph(place(location)),
    ],
  };
}

import { byId } from "../../record/state.ts";
import { type Citation, citationsOf, locationOf } from "../citations.ts";
import { type Block, joined, list, paragraph, place, section, styled } from "../document.ts";
import { steadyName } from "../speakers.ts";
import { answerText, citedBy, claimText, quotation, type Report, reference } from "./pieces.ts";

export function findings(report: Report): Block[] {
  const { verdict, labels } = report;
  const quoted = new Set<Citation>();
  const items = verdict.findings.map((id, index) => {
    const material = materialOf(report, [id]);
    const fresh = material.filter((citation) => !quoted.has(citation));
    for (const citation of fresh) quoted.add(citation);
    const places = material.map((citation) => place(citation.passage.lines ?? locationOf(citation)));
    const raisedBy = labels.raisedBy(steadyName(verdict, byId(verdict.claims, id).speaker, labels));
    const origin = joined([...places, styled("faint", raisedBy)], " · ");
    return {
      marker: `${index + 1}.`,
      blocks: [paragraph(claimText(report, id)), paragraph(origin), ...fresh.map(quotation)],
    };
  });
  return section(labels.section.findings, list(items));
}

export function factBase(report: Report): Block[] {
  const items = report.verdict.facts.flatMap(({ id, passage }) =>
    citationsOf(report.citations, [passage]).map((citation) => reference(report, citation, id)),
  );
  return section(report.labels.section.facts, list(items));
}

export function finalAnswer(report: Report): Block[] {
  const { verdict, labels } = report;
  const cited = citedInAnswer(report);
  const mixed = cited.length > 0 && verdict.sentences.some(({ status }) => status === "reasoning");
  return section(labels.section.answer, [
    paragraph(answerText(report)),
    ...(mixed ? [paragraph(styled("faint", labels.noAnswerSource))] : []),
    ...list(cited.map((citation) => reference(report, citation))),
  ]);
}

/** Whatever is cited by number and quoted in no other section. */
export function otherPassages(report: Report): Block[] {
  const { verdict, labels, citations } = report;
  const facts = verdict.facts.map(({ passage }) => passage);
  const quoted = new Set([
    ...citedInAnswer(report),
    ...materialOf(report, verdict.findings),
    ...citationsOf(citations, facts),
  ]);
  const rest = [...citations.values()].filter((citation) => !quoted.has(citation));
  return section(labels.section.passages, list(rest.map((citation) => reference(report, citation))));
}

function citedInAnswer({ verdict, citations }: Report): Citation[] {
  return citationsOf(
    citations,
    verdict.sentences.flatMap(({ passages }) => passages),
  );
}

function materialOf(report: Report, claimIds: string[]): Citation[] {
  return citedBy(report, claimIds).filter(({ source }) => source.kind === "material");
}

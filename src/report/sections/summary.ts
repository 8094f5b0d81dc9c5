import { citationsOf, locationOf, withoutFalseCitations } from "../citations.ts";
import {
  type Block,
  type Field,
  field,
  fields,
  type Inline,
  joined,
  place,
  section,
  styled,
  table,
} from "../document.ts";
import { formatPercent } from "../format.ts";
import { describeEnding, describeOutcome, stanceName } from "../phrases.ts";
import { speakerName } from "../speakers.ts";
import { answerText, citedBy, claimText, levelSpan, placeLines, type Report } from "./pieces.ts";

export function opening({ verdict, labels }: Report): Block[] {
  const ending = `${labels.field.ended}: ${describeEnding(verdict, labels)}`;
  const course =
    verdict.protocol === "panel"
      ? field(labels.field.protocol, `${labels.panel} · ${ending}`)
      : field(labels.field.rounds, `${verdict.rounds.length}/${verdict.maxRounds} · ${ending}`);
  return [
    { type: "title", text: "=== COLOSSEUM ===" },
    ...fields(field(labels.field.question, verdict.question), course),
  ];
}

export function summary(report: Report): Block[] {
  const { verdict, labels, citations } = report;
  const { level, reasons } = verdict.confidence;
  const cited = [
    ...verdict.sentences.flatMap(({ passages }) => passages),
    ...citedBy(report, [verdict.dissent?.claim]).map(({ passage }) => passage.id),
  ];
  return section(labels.section.summary, [
    ...fields(
      ...[...new Set(verdict.warnings)].map((warning) => field(labels.field.warning, styled("warn", warning))),
      ...answerFields(report),
      field(labels.field.confidence, joined([levelSpan(level, labels), reasons.join(" ")], " · ")),
      agreementField(report),
      field(labels.field.dissent, dissent(report)),
      field(labels.field.findings, findingPlaces(report)),
      field(labels.field.sources, ...placeLines(citationsOf(citations, cited))),
    ),
    ...stances(report),
  ]);
}

/** The answer again, for a terminal on which the top has scrolled away. */
export function reprise(report: Report): Block[] {
  const { verdict, labels } = report;
  const confidence = field(labels.field.confidence, levelSpan(verdict.confidence.level, labels));
  const [answer, outcome] = answerFields(report);
  return section(labels.field.answer, fields(outcome, confidence, answer));
}

export function agreementField({ verdict: { confidence }, labels }: Report): Field {
  const { blindAgreement, agreement } = confidence;
  return field(labels.field.agreement, labels.agreement(formatPercent(blindAgreement), formatPercent(agreement)));
}

function answerFields(report: Report): [Field, Field] {
  const { verdict, labels } = report;
  const outcome = styled(verdict.outcome === "decided" ? "strong" : "warn", describeOutcome(verdict, labels));
  return [field(labels.field.answer, answerText(report)), field(labels.field.outcome, outcome)];
}

function dissent(report: Report): Inline {
  const { verdict, labels } = report;
  if (!verdict.dissent) return labels.none;
  const { speaker, text, claim } = verdict.dissent;
  return [speakerName(verdict, speaker, labels), ": ", claim ? claimText(report, claim) : withoutFalseCitations(text)];
}

function findingPlaces(report: Report): Inline {
  const { findings } = report.verdict;
  const material = citedBy(report, findings).filter(({ source }) => source.kind === "material");
  const places = [...new Set(material.map(locationOf))].map(place);
  return findings.length > 0 && [`${findings.length} · `, joined(places, ", ")];
}

function stances({ verdict, labels }: Report): Block[] {
  const rows = verdict.seats
    .filter((seat) => seat.votes)
    .map(({ id, lost, firstStance, lastStance }) => {
      const name = (stance: string | null) =>
        stance === null && lost ? styled("warn", labels.stance.lost) : stanceName(stance, labels);
      return [[speakerName(verdict, id, labels)], [name(firstStance)], [name(lastStance)]];
    });
  return table([labels.field.speaker, labels.field.firstStance, labels.field.lastStance], rows);
}

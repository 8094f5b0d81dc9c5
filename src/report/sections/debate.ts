import { wordNote } from "../../record/notes.ts";
import type { Conflict, Move, RoundClose } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { withoutFalseCitations } from "../citations.ts";
import { type Block, bullets, field, fields, type Inline, joined, section, styled, table } from "../document.ts";
import {
  agreedOnce,
  conflictNumber,
  describeAim,
  describeClose,
  describeFate,
  describeFound,
  describeMove,
  describeRuling,
  drawsOf,
  stanceName,
} from "../phrases.ts";
import { speakerName, steadyName } from "../speakers.ts";
import { citedBy, claimText, placeLines, type Report } from "./pieces.ts";

export function drafts({ verdict, labels }: Report): Block[] {
  const { speaker, stance, position, counter, selfRated } = labels.field;
  const rows = verdict.drafts.map((draft) => [
    [steadyName(verdict, draft.seat, labels)],
    [stanceName(draft.stance, labels)],
    [draft.position],
    [draft.counter],
    [draft.selfConfidence !== null && `${draft.selfConfidence}/100`],
  ]);
  return section(labels.section.drafts, table([speaker, stance, position, counter, selfRated], rows));
}

export function rounds(report: Report): Block[] {
  const { verdict, labels } = report;
  const { round, mainConflict, found, concessions, close } = labels.field;
  const rows = verdict.rounds.map((closed) => {
    // A conflict that the referee brought before the jury was never argued in a round.
    const argued = verdict.conflicts.filter(
      (conflict) => conflict.round === closed.round && conflict.defender !== null,
    );
    return [
      [String(closed.round)],
      conflictLines(report, argued),
      searchLines(report, closed, argued),
      concessionLines(report, closed, argued),
      [
        describeClose(closed, labels).join(", "),
        closed.roleSwitch && labels.close.switched(wordNote(closed.roleSwitch, verdict.lang)),
      ],
    ];
  });
  return section(labels.section.rounds, table([round, mainConflict, found, concessions, close], rows));
}

function conflictLines(report: Report, argued: Conflict[]): Inline[] {
  const { verdict, labels } = report;
  const [main, ...others] = argued.filter((conflict) => !conflict.struck);
  const struck = argued.filter((conflict) => conflict.struck).length;
  return [
    argued.length === 0 && labels.conflict.none,
    main ? [steadyName(verdict, main.attacker, labels), ": ", claimText(report, main.claim)] : null,
    others.length > 0 && styled("faint", labels.conflict.more(others.length)),
    struck > 0 && styled("warn", labels.conflict.struckCount(struck)),
  ];
}

function searchLines({ verdict, labels }: Report, { round }: RoundClose, argued: Conflict[]): Inline[] {
  const searches = verdict.searches.filter((search) => search.round === round && search.by !== "advocate");
  const passages = searches.flatMap((search) => search.passages);
  const hits = argued.filter(({ claim, struck }) => !struck && byId(verdict.claims, claim).mark === "supported");
  if (searches.length === 0) return [];
  return [
    `${labels.amount.searches(searches.length)}: ${describeFound(passages, verdict.passages, labels)}`,
    argued.length > 0 && labels.conflict.supported(hits.length, argued.length),
  ];
}

function concessionLines(report: Report, { round }: RoundClose, argued: Conflict[]): Inline[] {
  const { verdict, labels } = report;
  const granted = argued.map(({ id, defender, reply }) => {
    if (!defender || !reply || reply.answer === "rebut") return null;
    const name = labels.conflict.name(conflictNumber(verdict.conflicts, id));
    return `${name}: ${steadyName(verdict, defender, labels)} ${labels.reply[reply.answer]}.`;
  });
  return [...granted, ...verdict.moves.filter((move) => move.round === round).map((move) => moveLine(report, move))];
}

function moveLine({ verdict, labels }: Report, move: Move): Inline {
  return styled(move.earned ? "plain" : "warn", describeMove(move, steadyName(verdict, move.seat, labels), labels));
}

export function rulings(report: Report): Block[] {
  const { verdict, labels } = report;
  const { conflict: name, disputed, attack, defence, evidence, ruling } = labels.field;
  const rows = verdict.conflicts.map((conflict, index) => [
    [String(index + 1)],
    [conflict.target ? claimText(report, conflict.target) : describeAim(conflict, verdict.claims, labels)],
    [[steadyName(verdict, conflict.attacker, labels), ": ", claimText(report, conflict.claim)]],
    [defenceLine(report, conflict)],
    placeLines(citedBy(report, [conflict.target, conflict.claim, conflict.reply?.claim])),
    [rulingLine(report, conflict)],
  ]);
  return section(labels.section.rulings, table([name, disputed, attack, defence, evidence, ruling], rows));
}

function defenceLine(report: Report, { defender, reply, struck }: Conflict): Inline {
  const { verdict, labels } = report;
  if (struck) return null;
  if (!defender) return styled("faint", labels.conflict.referred);
  if (!reply) return styled("faint", labels.conflict.unanswered);
  const who = `${steadyName(verdict, defender, labels)} ${labels.reply[reply.answer]}`;
  return reply.claim ? [who, ": ", claimText(report, reply.claim)] : `${who}.`;
}

function rulingLine({ labels }: Report, conflict: Conflict): Inline {
  const { ruling } = conflict;
  const result = styled(conflict.struck || ruling?.corrected ? "warn" : "strong", describeRuling(conflict, labels));
  // A draw's reason is its conditional answer, which has a section of its own.
  return joined([result, ruling && ruling.winner !== "draw" && withoutFalseCitations(ruling.reason)], " ");
}

export function agreed(report: Report): Block[] {
  const { verdict, labels } = report;
  const lines = agreedOnce(verdict).map((id) => claimText(report, id));
  return section(labels.section.agreed, bullets(lines));
}

export function unresolved({ verdict, labels }: Report): Block[] {
  const lines = drawsOf(verdict, labels).map(([reason, numbers]) => [
    withoutFalseCitations(reason),
    styled("faint", ` (${labels.conflict.name(...numbers)})`),
  ]);
  return section(labels.section.unresolved, bullets(lines));
}

export function objection(report: Report): Block[] {
  const { verdict, labels } = report;
  if (!verdict.objection) return [];
  const { claim } = verdict.objection;
  return section(
    labels.section.objection,
    fields(
      field(labels.field.objection, [speakerName(verdict, "advocate", labels), ": ", claimText(report, claim)]),
      field(labels.field.fate, describeFate(verdict.objection, verdict.lang)),
      field(labels.field.draft, verdict.draftAnswer),
    ),
  );
}

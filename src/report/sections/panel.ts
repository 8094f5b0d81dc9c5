import { byId } from "../../record/state.ts";
import { type Block, bullets, joined, paragraph, section, styled, table } from "../document.ts";
import { describeMove, stanceName } from "../phrases.ts";
import { speakerName } from "../speakers.ts";
import type { Report } from "./pieces.ts";

export function proposals({ verdict, labels }: Report): Block[] {
  const { speaker, stance, position, reasoning } = labels.field;
  const rows = verdict.drafts.map((draft) => [
    [speakerName(verdict, draft.seat, labels)],
    [stanceName(draft.stance, labels)],
    [draft.position],
    draft.claims.map((id) => byId(verdict.claims, id).text),
  ]);
  return section(labels.section.proposals, table([speaker, stance, position, reasoning], rows));
}

export function critique({ verdict, labels }: Report): Block[] {
  const rows = verdict.critiques.map(({ seat, verdict: judged, flaw }) => [
    [speakerName(verdict, seat, labels)],
    [styled(judged === "sound" ? "good" : "warn", labels.critique[judged])],
    [flaw],
  ]);
  return section(
    labels.section.critique,
    table([labels.field.speaker, labels.field.assessment, labels.field.flaw], rows),
  );
}

export function mindChanges({ verdict, labels }: Report): Block[] {
  const lines = verdict.moves.map((move) => {
    const reasoning = verdict.claims.findLast(({ speaker, round }) => speaker === move.seat && round === move.round);
    return joined([describeMove(move, speakerName(verdict, move.seat, labels), labels), reasoning?.text ?? null], " ");
  });
  return section(labels.section.changes, lines.length ? bullets(lines) : [paragraph(labels.move.none)]);
}

export function tally({ verdict, labels }: Report): Block[] {
  const { seats } = verdict;
  const withoutStance = (holders: typeof seats) =>
    [...new Set(holders.map(({ lost }) => labels.stance[lost ? "lost" : "abstained"]))].join(", ");
  const rows = [...new Set(seats.map((seat) => seat.lastStance))]
    .map((stance) => ({ stance, holders: seats.filter((seat) => seat.lastStance === stance) }))
    .sort((a, b) => b.holders.length - a.holders.length)
    .map(({ stance, holders }) => [
      // Quoted, so that a stance that is a bare number is not read as a count.
      [stance === null ? withoutStance(holders) : `“${stanceName(stance, labels)}”`],
      [`${holders.length}/${seats.length}`],
      holders.map((seat) => speakerName(verdict, seat.id, labels)),
    ]);
  return section(labels.section.tally, table([labels.field.stance, labels.field.votes, labels.field.heldBy], rows));
}

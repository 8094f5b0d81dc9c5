import type { Draft, Move } from "../../record/parts.ts";
import { coursesOf } from "../course.ts";
import { type Block, bullets, type Chart, type Inline, line, list, section, styled, table, tag } from "../document.ts";
import { describeMove, stanceName } from "../phrases.ts";
import { isOpenShape, type Scene } from "../scene.ts";
import { steadyName } from "../speakers.ts";
import { claimText, hueOf, speaker, spoken } from "./pieces.ts";

/** A draft may make dozens of claims. Those that count are among the findings. */
const MOST_CLAIMS_SHOWN = 4;

function draftBlocks(scene: Scene, { stance, position, claims, counter, selfConfidence }: Draft): Block[] {
  const { labels } = scene;
  const grounds = claims.slice(0, MOST_CLAIMS_SHOWN).map((id) => claimText(scene, id));
  const more = claims.length - grounds.length;
  return [
    ...line("stance", !isOpenShape(scene) && spoken(stanceName(stance, labels), undefined, "strong")),
    ...line("", spoken(position)),
    ...bullets([...grounds, more > 0 && styled("faint", labels.amount.moreClaims(more))], "grounds"),
    ...line("small faint", counter && [`${labels.field.counter}: `, spoken(counter)]),
    ...line("small faint", selfConfidence !== null && `${labels.field.selfRated}: ${selfConfidence}/100`),
  ];
}

/** One gate for each debater. They stay shut until every draft is in. */
export function drafts(scene: Scene): Block[] {
  const { record, events, blind, live, profile, labels, words } = scene;
  const hasBegun = !profile.searches || events.some(({ type }) => type === "grounded");
  if (!blind && !(live && hasBegun)) return [];
  const gates = record.seats.flatMap(({ id, votes }) => {
    const draft = record.drafts.find(({ seat }) => seat === id);
    const absent = line("small faint", blind ? tag("warn", labels.stance.lost) : words.sealed);
    const blocks = [...line("holder", speaker(scene, id)), ...(blind && draft ? draftBlocks(scene, draft) : absent)];
    return votes ? { look: `gate ${hueOf(scene, id)} ${blind ? "" : "sealed"}`, blocks } : [];
  });
  const title = labels.section[profile.searches ? "drafts" : "proposals"];
  return section(title, list(gates, gates.length === 4 ? "gates paired" : "gates"), {
    id: "drafts",
    note: words.draftsNote,
  });
}

export function critique(scene: Scene): Block[] {
  const { record, labels } = scene;
  const rows = record.critiques.map(({ seat, verdict, flaw }) => [
    [speaker(scene, seat)],
    [styled(verdict === "sound" ? "good" : "warn", labels.critique[verdict])],
    [spoken(flaw)],
  ]);
  const { speaker: who, assessment, flaw } = labels.field;
  return section(labels.section.critique, table([who, assessment, flaw], rows), { id: "critique" });
}

export function moveText({ record, labels }: Scene, move: Move): Inline {
  return styled(move.earned ? "plain" : "warn", describeMove(move, steadyName(record, move.seat, labels), labels));
}

function moveBlocks(scene: Scene, move: Move): Block[] {
  const { record, profile, words } = scene;
  // Where nothing is checked, a move needs no grounds, and the seat's own reasoning stands in for them.
  const cause = record.claims.findLast(({ id, speaker, round }) =>
    profile.searches ? id === move.because : speaker === move.seat && round === move.round,
  );
  const because = cause ? claimText(scene, cause.id) : move.because && spoken(move.because);
  return [
    ...line("small", profile.searches && `${words.round(move.round)} · `, moveText(scene, move)),
    ...line("", move.earned && because && [styled("faint", `${words.chart.because}: `), because]),
  ];
}

export function stances(scene: Scene): Block[] {
  const { record, blind, profile, labels, words } = scene;
  if (!blind || record.rounds.length === 0 || isOpenShape(scene)) return [];
  const stages = [
    words.chart.blind,
    ...record.rounds.map(({ round }) => (profile.searches ? words.round(round) : words.chart.revised)),
  ];
  const courses = coursesOf(blind, record).map(({ seat, stances }) => {
    const isLost = record.seats.some(({ id, lost }) => id === seat && lost);
    const names = stances.map((stance) =>
      stance === null && isLost ? labels.stance.lost : stanceName(stance, labels),
    );
    return { token: seat, hue: hueOf(scene, seat), stances: names };
  });
  const tell = (stage: number) =>
    courses.map(({ token, stances }) => `${steadyName(record, token, labels)} “${stances.at(stage)}”`).join(", ");
  const rows = courses.map(({ token, stances }) => [[speaker(scene, token)], ...stances.map((name) => [spoken(name)])]);
  const chart: Chart = {
    type: "chart",
    stages,
    courses,
    description: words.chart.summary(tell(0), tell(-1)),
    table: table([labels.field.speaker, ...stages], rows),
    tableName: words.chart.table,
  };
  const moves = record.moves.map((move) => ({
    look: `move ${hueOf(scene, move.seat)}`,
    blocks: moveBlocks(scene, move),
  }));
  const blocks = [chart, ...list(moves), ...line("small faint", moves.length === 0 && labels.move.none)];
  return section(words.chart.title, blocks, { id: "stances", note: words.chart.note });
}

/** Only where the count decides. */
export function tally(scene: Scene): Block[] {
  const { verdict, profile, labels } = scene;
  if (!verdict || profile.searches) return [];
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
      holders.map((seat) => speaker(scene, seat.id)),
    ]);
  const { stance, votes, heldBy } = labels.field;
  return section(labels.section.tally, table([stance, votes, heldBy], rows), { id: "tally" });
}

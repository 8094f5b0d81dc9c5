import type { Weighing } from "../record/entailment.ts";
import type { Bearing, Claim } from "../record/parts.ts";
import { byId, type State, sourceOf } from "../record/state.ts";
import { bearingOf, LEVELS, strengthOf } from "./entailment.ts";
import { blindTally, sameStance } from "./stances.ts";
import { nearlySameText } from "./text/copies.ts";

// Speakers who quote bring passages and no argument, so an encoder reads those passages together, source by source.

/** "No longer existed" tells of the past, and changes no rule. */
const ANNOUNCES_CHANGE =
  /\b(?:replac(?:es|ed|ing)|supersed\w+|instead of|(?:is|are) no longer|no longer(?! \w+ed\b)|from now on|with effect from|(?:changed|raised|lowered|cut|reduced|increased|extended|moved) (?:from|to))\b|대체|대신|변경|더 이상/i;

export function weighingsOf(state: State, stance: string | null): Weighing[] {
  return (state.weighings ?? []).filter((weighing) => sameStance(state, weighing.stance, stance));
}

/** The fewer seats came to the same view blind, the surer a reading must be. */
function sideOf(state: State, weighing: Weighing): Bearing {
  const { ballots } = blindTally(state);
  const isFor = bearingOf(weighing.scores, 0) === "for";
  const agreeing = ballots.filter(
    ({ stance }) => stance && sameStance(state, stance, weighing.stance) === isFor,
  ).length;
  const dissenting = ballots.filter(({ stance }) => stance).length - agreeing;
  const all = weighingsOf(state, weighing.stance);
  const changes = ({ passages: [old = ""], scores }: Weighing) =>
    bearingOf(scores) !== "beside" && announcesChange(state, weighing.passages[0] as string, old);
  if (all.some(changes)) return bearingOf(weighing.scores, LEVELS.notice);
  // Among many passages some hint is always to be found, so only the best ones may give it, and only for want of more.
  const mayHint = weighing === all[0] && all.every(({ scores }) => bearingOf(scores) === "beside");
  if (mayHint && agreeing > ballots.length / 2) return bearingOf(weighing.scores, LEVELS.faint);
  return bearingOf(weighing.scores, agreeing === 0 && dissenting > 0 ? LEVELS.strong : LEVELS.likely);
}

/** Whether one of the user's documents is later than a passage's, is in force at the time asked about, and says that it changes something. */
export function announcesChange(state: State, later: string, earlier: string): boolean {
  const [source, old] = [sourceOf(state, later), sourceOf(state, earlier)];
  if (source.kind !== "trusted" || old.kind !== "trusted" || !source.date || !old.date) return false;
  const yearsIn = (text: string) => text.match(/\b(?:19|20)\d\d\b/g) ?? [];
  const asked = [
    state.parse?.asOf ?? state.setup.today,
    ...yearsIn(state.setup.question).map((year) => `${year}-12-31`),
  ];
  const text = state.passages.flatMap((passage) => (passage.source === source.id ? passage.text : [])).join("\n");
  const starts = [source.date, ...yearsIn(text)];
  return (
    source.date > old.date && ANNOUNCES_CHANGE.test(text) && starts.every((start) => asked.every((day) => start <= day))
  );
}

/** An encoder cannot tell that one document replaces another, so code does. */
export function isReplaced(state: State, weighing: Weighing): boolean {
  const side = sideOf(state, weighing);
  return weighingsOf(state, weighing.stance).some(
    (other) =>
      side !== "beside" &&
      ![side, "beside"].includes(sideOf(state, other)) &&
      announcesChange(state, other.passages[0] as string, weighing.passages[0] as string),
  );
}

/**
 * An encoder takes a namesake for a contradiction. So where sources back several answers, and no options were offered,
 * only a passage's altered copy tells against it; and of two copies, the one with fewer sources behind it is set aside.
 */
function countedSide(state: State, weighing: Weighing): Bearing {
  const side = sideOf(state, weighing);
  if (side === "beside" || state.parse?.options.length || isReplaced(state, weighing)) return side;
  const backing = (state.weighings ?? []).filter((one) => sideOf(state, one) === "for" && !isReplaced(state, one));
  if (backing.every(({ stance }) => sameStance(state, stance, backing[0]?.stance ?? null))) return side;

  const textOf = ({ basis }: Weighing) => basis.map((id) => byId(state.passages, id).text).join(" ");
  const backersOf = ({ stance }: Weighing) => backing.filter((one) => sameStance(state, one.stance, stance));
  const weightOf = (one: Weighing) =>
    new Set(backersOf(one).map(({ passages: [id = ""] }) => sourceOf(state, id))).size;
  const copies = backing.filter((one) => nearlySameText(textOf(one), textOf(weighing)));
  const isOutweighed = copies.some((one) => weightOf(one) > weightOf(weighing) && textOf(one) !== textOf(weighing));
  if (side === "for") return isOutweighed ? "beside" : "for";
  const isAltered = copies.some((one) => backersOf(weighing).includes(one));
  const outweighs = copies.every((one) => backersOf(weighing).includes(one) || weightOf(one) < weightOf(weighing));
  return isAltered && !outweighs ? "against" : "beside";
}

/** The readings that count for or against a stance, the surest first. */
export function weighed(state: State, bearing: Bearing, stance: string | null): Weighing[] {
  return weighingsOf(state, stance)
    .filter((weighing) => countedSide(state, weighing) === bearing && !isReplaced(state, weighing))
    .sort((a, b) => strengthOf(b.scores) - strengthOf(a.scores));
}

export function passagesFor(state: State, stance: string | null): string[] {
  return [...new Set(weighed(state, "for", stance).flatMap(({ basis }) => basis))];
}

/** The readings that a quotation is part of; null for a claim that the clerk reads by itself. */
function readingsOf(state: State, claim: Claim): Weighing[] | null {
  if (!state.weighings || claim.markedBy !== "code" || claim.basis.length === 0) return null;
  return state.weighings.filter(({ basis }) => basis.some((id) => claim.basis.includes(id)));
}

export function weighedBearings(state: State, claim: Claim): Claim["bearings"] | undefined {
  return readingsOf(state, claim)?.map((weighing) => ({
    stance: weighing.stance,
    bearing: countedSide(state, weighing),
  }));
}

export function quotesReplaced(state: State, claim: Claim): boolean {
  return readingsOf(state, claim)?.some((weighing) => isReplaced(state, weighing)) ?? false;
}

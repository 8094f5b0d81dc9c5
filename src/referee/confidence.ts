import { type Note, note } from "../record/notes.ts";
import type { Level, Source } from "../record/parts.ts";
import { byId, type State, sourceOf } from "../record/state.ts";
import { encoderCeilings } from "./encoder-ceilings.ts";
import { disputedFindings, isCritical } from "./findings.ts";
import { OLD_AFTER_YEARS, RELIABILITY, RETRY_BELOW_EVIDENCE } from "./rules.ts";
import { scores } from "./scores.ts";
import { countWitnesses, reliabilityOf } from "./sources.ts";
import { allStances, blindTally, currentTally, holdersOf, liveVoters, voters } from "./stances.ts";
import {
  argued,
  backs,
  hurts,
  isCaveat,
  isGainsaid,
  isOnFinding,
  liveConflicts,
  opposes,
  tells,
  unanswered,
} from "./standing.ts";
import { passagesFor } from "./weighing.ts";

/** One thing that is true of the run, and the highest level that it allows. */
export type Ceiling = [Level, Note];

const YEAR_MS = 366 * 24 * 60 * 60 * 1000;

export function lowest(ceilings: Ceiling[]): { level: Level; reasons: Note[] } {
  const order: Level[] = ["LOW", "MEDIUM", "HIGH"];
  const sorted = ceilings.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  return { level: sorted[0]?.[0] ?? "LOW", reasons: sorted.map(([, reason]) => reason) };
}

/** HIGH when every seat ends on the stance, MEDIUM for more than half, else `minority`. */
export function seatCeiling(state: State, stance: string | null, minority: Level): Ceiling {
  const [holders, seats] = [holdersOf(currentTally(state), stance), voters(state).length];
  if (holders === seats) return ["HIGH", note("all-seats", seats)];
  return [holders > seats / 2 ? "MEDIUM" : minority, note("some-seats", holders, seats)];
}

function opposition(state: State, stance: string): Ceiling {
  if (unanswered(state, stance).length > 0) return ["LOW", note("opposed-open")];
  const against = state.claims.filter((claim) => tells(state, claim, "against", stance) && !isCaveat(state, claim));
  const isGivenUp = argued(state).some((claim) => backs(state, claim, stance) && isGainsaid(state, claim));
  if (isGivenUp || against.some(({ speaker }) => speaker !== "judge")) return ["MEDIUM", note("opposed-answered")];
  // What is left is the judge's own caveat, which nobody could answer.
  if (against.some((claim) => opposes(state, claim, stance))) return ["MEDIUM", note("caveat")];
  const rivals = allStances(state).filter((rival) =>
    argued(state).some((claim) => backs(state, claim, rival) && hurts(state, claim, stance)),
  );
  return rivals.length > 0 ? ["MEDIUM", note("rivals", [stance, ...rivals].join(" / "))] : ["HIGH", note("unopposed")];
}

/** The judge is told which answer to write for, and its sentences face no rival, so they add nothing here. */
function backing(state: State, stance: string): Ceiling[] {
  const passages = argued(state).flatMap((claim) => (backs(state, claim, stance) ? claim.basis : []));
  passages.push(...passagesFor(state, stance));
  if (passages.length === 0) return [["LOW", note("judge-only")]];
  return backingCeilings(state, passages);
}

const ABOUT_THE_PAST = /\b(?:was|were|did|had|1\d{3}|20\d\d)\b|[았었였했됐왔갔](?:나|는가|습니까|어|을까|던)/i;

/** What a version's own documents say of it does not age. */
const NAMES_A_VERSION = /\p{Lu}\p{L}+ v?\d+(?:\.\d+)+/u;

/** The parser may not see that an answer changes with time, so a question in the present tense is taken at its word. */
function areAllOld({ setup }: State, sources: Source[]): boolean {
  const isOld = ({ date }: Source) =>
    date !== null && Date.parse(setup.today) - Date.parse(date) > OLD_AFTER_YEARS * YEAR_MS;
  if (NAMES_A_VERSION.test(setup.question) && sources.some(({ kind }) => kind === "trusted")) return false;
  return sources.length > 0 && sources.every(isOld) && !ABOUT_THE_PAST.test(setup.question);
}

/** How far the passages behind an answer carry it. */
export function backingCeilings(state: State, passages: string[]): Ceiling[] {
  const read = passages.filter((id) => !byId(state.passages, id).snippet);
  const outside = read.filter((id) => sourceOf(state, id).kind !== "material");
  if (read.length === 0) return [["LOW", note("snippets-only")]];
  if (outside.length === 0) return [["MEDIUM", note("material-only")]];

  const reliable = outside.filter((id) => reliabilityOf(state, id) > RELIABILITY.low);
  const sources = reliable.map((id) => sourceOf(state, id));
  const witnesses = countWitnesses(state, reliable);
  const asOf = state.parse?.asOf;
  const stale = asOf && !sources.some(({ date }) => date && Math.abs(Date.parse(date) - Date.parse(asOf)) <= YEAR_MS);
  const count: Ceiling = sources.some(({ kind }) => kind === "trusted")
    ? ["HIGH", note("your-documents")]
    : witnesses >= 2
      ? ["HIGH", note("many-sources", witnesses)]
      : ["MEDIUM", note("few-sources")];
  if (stale) return [count, ["MEDIUM", note("stale")]];
  return !asOf && areAllOld(state, sources) ? [count, ["MEDIUM", note("old-sources")]] : [count];
}

function onEvidence(state: State, stance: string): Ceiling[] {
  const { evidence } = scores(state);
  const [level, seats] = seatCeiling(state, stance, "LOW");
  // Where the passages themselves were weighed, a seat that reads them otherwise is no sign of other evidence.
  const suffices = level === "HIGH" || (level === "MEDIUM" && state.weighings !== null);
  const ceilings: Ceiling[] = [
    [suffices ? "HIGH" : "MEDIUM", seats],
    opposition(state, stance),
    ...backing(state, stance),
    ...encoderCeilings(state, stance),
  ];
  if (evidence < RETRY_BELOW_EVIDENCE) ceilings.push(["MEDIUM", note("weak-evidence", evidence)]);
  return ceilings;
}

function onAgreement(state: State, stance: string): Ceiling[] {
  const ceilings: Ceiling[] = [seatCeiling(state, stance, "LOW"), ["HIGH", note("self-contained")]];
  if (holdersOf(blindTally(state), stance) < voters(state).length) ceilings.push(["MEDIUM", note("split-blind")]);
  if (["opinion", "creative"].includes(state.parse?.type ?? "")) ceilings.push(["MEDIUM", note("matter-of-taste")]);
  return ceilings;
}

/** A draw on a stance, or on a finding that backs the answer or is critical. */
function isLeftDrawn(state: State, stance: string): boolean {
  return (
    state.conflicts.some((conflict) => conflict.ruling?.winner === "draw" && !isOnFinding(state, conflict)) ||
    disputedFindings(state).some((finding) => isCritical(finding) || backs(state, finding.chief, stance))
  );
}

function isJuryShort(state: State): boolean {
  const lacksExpert = state.jury?.expert && liveConflicts(state).some(({ ruling }) => ruling?.opinions.length !== 2);
  // Where the passages are weighed, all that the advocate's search finds is read, whether or not it speaks.
  const lacksAdvocate = state.objection ? state.objection.reason.code === "objection-unheard" : !state.weighings;
  return Boolean(lacksExpert) || lacksAdvocate || state.answers.some(({ author }) => author === null);
}

export function readingCeilings(state: State): Ceiling[] {
  return state.isMaterialCut ? [["LOW", note("partly-read")]] : [];
}

/** What limits the confidence in a debate's answer; `decided` is its stance, when it has one. */
export function debateCeilings(state: State, decided: string | null): Ceiling[] {
  const selfContained = state.parse?.selfContained === true;
  const ceilings = decided === null ? [] : selfContained ? onAgreement(state, decided) : onEvidence(state, decided);
  const limit = (applies: boolean, level: Level, reason: Note) => applies && ceilings.push([level, reason]);
  limit(state.clerk === null, "LOW", note("clerk-unproven"));
  limit(liveVoters(state).length < 2, "LOW", note("lone-seat"));
  limit(isJuryShort(state), "MEDIUM", note("jury-absent"));
  limit(decided !== null && isLeftDrawn(state, decided), "MEDIUM", note("left-drawn"));
  limit(state.spentLimit !== null, "MEDIUM", note("cut-short"));
  limit(
    state.objection?.sustained === true && !isCaveat(state, byId(state.claims, state.objection.claim)),
    "MEDIUM",
    note("objection-sustained"),
  );
  limit(state.setup.models.length === 1, selfContained ? "MEDIUM" : "HIGH", note("one-model"));
  const unread = state.sections.filter(({ read }) => !read).length;
  limit(state.parse?.exhaustive === true && unread > 0, "MEDIUM", note("left-unread", unread, state.sections.length));
  return [...ceilings, ...readingCeilings(state)];
}

import type { DocumentClaim, Finding, Quote } from "../../../record/check-setup.ts";
import type { Excerpt } from "../../../record/evidence.ts";
import { type NoteCode, note } from "../../../record/notes.ts";
import type { Claim, Setup } from "../../../record/parts.ts";
import { excerptFrom, isStanding, type State } from "../../../record/state.ts";
import { toVerdict } from "../../../record/verdict.ts";
import { capMark } from "../../../referee/marks.ts";
import { backs, claimsOf } from "../../../referee/standing.ts";
import { sameLabel } from "../../../referee/text/labels.ts";
import { unstatedNumbers } from "../../../referee/text/quotes.ts";
import { figuresToMatch } from "./claims.ts";

/** Why the clerk left some passages unread. */
export type Gap = Extract<NoteCode, "claim-no-budget" | "claim-no-clerk" | "claim-clerk-away">;

/** Reasons that tell of the run and not of the claim. A later run tries these claims again. */
const UNFINISHED: NoteCode[] = [
  "claim-no-budget",
  "claim-no-clerk",
  "claim-clerk-away",
  "claim-search-failed",
  "claim-quoted",
  "claim-undebated",
];

export function isFinal({ reason }: Finding): boolean {
  return !UNFINISHED.includes(reason.code);
}

export function isContested({ reason }: Finding): boolean {
  return reason.code === "claim-undebated";
}

/** A source that is older than an event says nothing about it. */
export function couldKnow({ origin }: Excerpt, since: string | null): boolean {
  return since === null || origin.date === null || origin.date >= since;
}

function finding({ id, today }: Setup, status: Finding["status"], reason: Finding["reason"], quotes: Quote[] = []) {
  return { status, reason, quotes, correction: null, debate: null, run: id, day: today } satisfies Finding;
}

export function notChecked(setup: Setup, reason: NoteCode): Finding {
  return finding(setup, "not checked", note(reason));
}

function quotesOf(state: State, claim: DocumentClaim, reading: Claim): Quote[] {
  const { mark, basis } =
    reading.markedBy === "clerk"
      ? capMark(state, { ...reading, text: figuresToMatch(claim), kind: "fact" }, reading)
      : reading;
  const quote = (says: Quote["says"], ids: string[]) => ids.map((id) => ({ ...excerptFrom(state, id), says }));
  if (mark === "contradicted") return quote("contradicts", basis.length > 0 ? basis : reading.passages);
  return mark === "supported" ? quote("supports", basis) : mark === "partial" ? quote("partly", basis) : [];
}

const isSound = ({ snippet, origin }: Quote) => !snippet && origin.reliability !== "low";

/** The part of a claim that its sources do not bear out: in the clerk's words, else the figures that they lack. */
function whatGoesBeyond(claim: DocumentClaim, readings: Claim[], quotes: Quote[]): Finding["reason"] {
  const part =
    readings.find(({ mark, flaw }) => mark === "partial" && flaw)?.flaw ??
    unstatedNumbers(
      figuresToMatch(claim),
      quotes.map(({ text }) => text),
    ).join(", ");
  return part ? note("claim-beyond", part) : note("claim-partial");
}

/** A claim's mark, from the clerk's reading of it against each source. The first line that applies decides. */
export function weighReadings(
  state: State,
  claim: DocumentClaim,
  readings: Claim[],
  { gap, searchFailed }: { gap: Gap | null; searchFailed: boolean },
): Finding {
  const all = readings.flatMap((reading) => quotesOf(state, claim, reading));
  const saying = (says: Quote["says"]) => all.filter((quote) => quote.says === says);
  const [against, backing, partial] = [saying("contradicts"), saying("supports"), saying("partly")];
  const sides = [...against, ...backing];
  const mark = (status: Finding["status"], reason: NoteCode, quotes: Quote[] = []) =>
    finding(state.setup, status, note(reason), quotes);

  if (gap && readings.some((reading) => reading.mark === "unchecked")) {
    if (backing.some(isSound)) return mark("supported", "claim-quoted", backing);
    return mark(gap === "claim-no-clerk" ? "unverified" : "not checked", gap);
  }
  if (sides.some(isSound)) {
    if (against.length === 0) return mark("supported", "claim-stated", sides);
    return backing.length === 0
      ? mark("refuted", "claim-contradicted", sides)
      : mark("disputed", "claim-undebated", sides);
  }
  if (searchFailed) return notChecked(state.setup, "claim-search-failed");
  if (sides.length > 0) return mark("unverified", "claim-weak", sides);
  if (partial.length > 0) return finding(state.setup, "unverified", whatGoesBeyond(claim, readings, partial), partial);
  if (readings.length > 0) return mark("unverified", "claim-unstated");
  return finding(
    state.setup,
    "unverified",
    claim.since ? note("claim-unfound-since", claim.since) : note("claim-unfound"),
  );
}

/** Adds a correction if the clerk found it supported. Its passages are the ones that matter, so only they are quoted. */
export function withCorrection(state: State, refuted: Finding, correction: Claim | undefined): Finding {
  if (!correction || !isStanding(correction)) return refuted;
  const basis = correction.basis.map((id) => excerptFrom(state, id).text);
  const quotes = refuted.quotes.filter(({ says, text }) => says !== "contradicts" || basis.includes(text));
  return { ...refuted, correction: correction.text, quotes };
}

/** A contested claim after its debate, whose state is `heard`. It takes a decision above LOW, with no draw. */
export function afterDebate(contested: Finding, heard: State): Finding {
  const { decision, setup } = heard;
  if (!decision) return contested;
  const debate = { answer: toVerdict(heard).answer, rounds: heard.rounds.length, reasons: decision.reasons };
  const ruled = (label: string) =>
    decision.outcome === "decided" &&
    decision.level !== "LOW" &&
    heard.conflicts.every(({ ruling }) => ruling?.winner !== "draw") &&
    sameLabel(decision.stance ?? "", label, setup.question);
  const says = ruled("true") ? "supports" : ruled("false") ? "contradicts" : null;
  const grounds = claimsOf(heard, decision.sentences)
    .filter((sentence) => backs(heard, sentence, decision.stance))
    .flatMap(({ basis }) => basis);
  // A debate that the parser took for pure logic is decided by agreement, and that proves nothing here.
  if (says === null || grounds.length === 0)
    return heard.spentLimit ? contested : { ...contested, reason: note("claim-undecided"), debate };

  const added = [...new Set(grounds)]
    .map((id): Quote => ({ ...excerptFrom(heard, id), says }))
    .filter(({ text }) => contested.quotes.every((quote) => quote.text !== text));
  const quotes = [...contested.quotes, ...added].sort((a, b) => a.says.localeCompare(b.says));
  const status = says === "supports" ? "supported" : "refuted";
  return { ...contested, status, reason: note("claim-debated", decision.level), quotes, debate };
}

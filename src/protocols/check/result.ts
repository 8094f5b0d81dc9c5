import type { CheckSetup, CheckState, DocumentClaim, Place } from "../../record/check-setup.ts";
import { type Note, note, wordNote } from "../../record/notes.ts";
import { FORMAT_VERSION, languageOf, type State } from "../../record/state.ts";
import { toVerdict } from "../../record/verdict.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import type { CheckedClaim, CheckReport } from "./result-schema.ts";

export function claimsIn({ pieces }: CheckState): DocumentClaim[] {
  return pieces.flatMap(({ claims }) => claims ?? []);
}

export function checkSetupOf({ setup }: Pick<State, "setup">): CheckSetup {
  if (!setup.check) throw new Error(`Run ${setup.id} is a debate, not a check of a document.`);
  return setup.check;
}

export function toCheckedClaim(
  state: State,
  { id, place, statement }: DocumentClaim,
  lang = languageOf(state),
): CheckedClaim {
  const finding = state.check.findings[id];
  if (!finding) throw new Error(`The record has no finding for ${id}.`);
  const { status, reason, quotes, correction, debate, run } = finding;
  return {
    id,
    ...place,
    wording: checkSetupOf(state).document.text.slice(place.start, place.end),
    text: statement,
    status,
    reason: wordNote(reason, lang),
    quotes: quotes.map(({ origin: { sketch: _, ...source }, ...quote }) => ({ ...quote, source })),
    correction,
    debate: debate && { ...debate, reasons: debate.reasons.map((note) => wordNote(note, lang)) },
    run,
  };
}

function countStatuses({ check, setup }: State): CheckReport["counts"] {
  const unread = setup.intake?.skipped.filter(({ underReview }) => underReview).length ?? 0;
  const counts = { refuted: 0, disputed: 0, unverified: 0, "not checked": unread, supported: 0 };
  for (const { status } of Object.values(check.findings)) counts[status]++;
  return counts;
}

function unreadPlaces({ check }: State): Place[] {
  const places: Place[] = [];
  for (const [index, { place, claims }] of check.pieces.entries()) {
    if (claims) continue;
    const open = check.pieces[index - 1]?.claims === null ? places.pop() : undefined;
    places.push(open ? { ...place, start: open.start, line: open.line } : place);
  }
  return places;
}

function reuseNotes({ check, setup }: State): Note[] {
  const [oldest, ...others] = Object.values(check.findings)
    .flatMap(({ run, day }) => (run === setup.id ? [] : day))
    .sort();
  return oldest ? [note("check-reused", others.length + 1, oldest)] : [];
}

/** What a list of runs shows of a finished check: its worst mark, and its counts. */
export function checkEnding(state: State): { outcome: string; confidence: null; answer: string } {
  const found = Object.entries(countStatuses(state)).filter(([, count]) => count > 0);
  const worst = found.find(([status]) => status !== "supported")?.[0];
  return {
    outcome: worst ?? (unreadPlaces(state).length > 0 ? "not checked" : (found[0]?.[0] ?? "no claims")),
    confidence: null,
    answer: found.map(([status, count]) => `${count} ${status}`).join(", "),
  };
}

/** A check at any stage, with the claims that have been judged so far. Its notes are worded in `lang`. */
export function checkSoFar(state: State, lang = languageOf(state)): CheckReport {
  const { setup, check } = state;
  const { document } = checkSetupOf(state);
  const isFinished = state.status === "finished";
  const claims = claimsIn(check).filter(({ id }) => isFinished || id in check.findings);
  return {
    formatVersion: FORMAT_VERSION,
    id: setup.id,
    protocol: "check",
    lang,
    createdAt: state.startedAt,
    document,
    counts: countStatuses(state),
    claims: claims.map((claim) => toCheckedClaim(state, claim, lang)),
    unread: unreadPlaces(state),
    skipped: setup.intake?.skipped ?? [],
    masked: setup.intake?.masked ?? [],
    warnings: [...reuseNotes(state), ...state.warnings].map((warning) => wordNote(warning, lang)),
    models: setup.models,
    clerk: state.clerk,
    searched: [...setup.recipients.queries, ...setup.sources, ...setup.attachments],
    usage: state.usage,
    elapsedMs: state.elapsedMs,
  };
}

/** A finished check, read from its events alone. */
export function toCheckReport(state: State): CheckReport {
  const report = checkSoFar(state);
  if (state.status !== "finished") throw new Error(`Check ${report.id} has no report.`);
  return report;
}

/** What a finished run of either kind comes to. Its `protocol` tells which. */
export function toResult(state: State): Verdict | CheckReport {
  return state.setup.check ? toCheckReport(state) : toVerdict(state);
}

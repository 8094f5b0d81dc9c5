import { type NoteCode, note } from "../record/notes.ts";
import type { Claim, Retrial } from "../record/parts.ts";
import { hasTrustedDocuments, type State } from "../record/state.ts";
import { disputedFindings } from "./findings.ts";
import { RETRY_BELOW_EVIDENCE, RETRY_BELOW_INDEPENDENCE } from "./rules.ts";
import { scoredClaims, scores, strength } from "./scores.ts";
import { blindTally, isOpen, liveVoters } from "./stances.ts";
import { opposes } from "./standing.ts";

export function canSearch({ setup, parse }: State): boolean {
  return !parse?.selfContained && (hasTrustedDocuments(setup) || setup.recipients.queries.length > 0);
}

export function weakClaims(state: State): Claim[] {
  const struck = state.conflicts.filter((conflict) => conflict.struck).map((conflict) => conflict.claim);
  return scoredClaims(state).filter(
    (claim) => 100 * strength(state, claim) < RETRY_BELOW_EVIDENCE && !struck.includes(claim.id),
  );
}

function obstacle(state: State, kind: Retrial["kind"]): NoteCode | null {
  if (state.parse?.selfContained) return "retrial-self-contained";
  if (!canSearch(state) || state.passages.length === 0) return "retrial-nothing-to-search";
  if (state.spentLimit) return "retrial-no-budget";
  if (kind === "evidence") {
    if (weakClaims(state).length === 0) return "retrial-nothing-to-search";
    return state.clerk === null ? "retrial-no-clerk" : null;
  }
  const blind = blindTally(state);
  // Drafts with no conflicting findings count as unanimous.
  if (isOpen(state) && state.blind?.agreement === 100 && disputedFindings(state).length === 0)
    return "retrial-unanimous";
  if (blind.agreement === 100 && !state.claims.some((claim) => opposes(state, claim, blind.leader)))
    return "retrial-unanimous";
  if (state.round >= state.setup.maxRounds) return "retrial-no-round";
  return liveVoters(state).length < 2 ? "retrial-no-seats" : null;
}

/** Null when the retrial is not due, or has had its one chance. */
export function dueRetrial(state: State, kind: Retrial["kind"]): Retrial | null {
  const threshold = kind === "evidence" ? RETRY_BELOW_EVIDENCE : RETRY_BELOW_INDEPENDENCE;
  if (state.retrials.some((retrial) => retrial.kind === kind) || scores(state)[kind] >= threshold) return null;
  const reason = obstacle(state, kind);
  return { kind, skipped: reason && note(reason) };
}

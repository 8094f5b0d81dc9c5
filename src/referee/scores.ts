import type { Claim, Scores } from "../record/parts.ts";
import { isStanding, type State, sourceOf } from "../record/state.ts";
import { SUPPORT, WEIGHTS } from "./rules.ts";
import { reliabilityOf, separateSources } from "./sources.ts";
import { voters } from "./stances.ts";
import { debatersClaims, distinct, isAdmissible, isDefeated } from "./standing.ts";

function percent(values: number[]): number {
  // Summed in one order, so that rounding cannot depend on the order of the seats.
  const sum = values.toSorted((a, b) => a - b).reduce((total, value) => total + value, 0);
  return values.length === 0 ? 0 : Math.round((100 * sum) / values.length);
}

/** Best source reliability × support, from 0 to 1. */
export function strength(state: State, claim: Claim): number {
  const passages = claim.basis.length > 0 ? claim.basis : claim.passages;
  if (!isAdmissible(state, passages)) return 0;
  return SUPPORT[claim.mark] * Math.max(0, ...passages.map((id) => reliabilityOf(state, id)));
}

/** The debaters' distinct, unwithdrawn factual claims; of those that read alike, the best supported. */
export function scoredClaims(state: State): Claim[] {
  const facts = debatersClaims(state).filter((claim) => claim.kind === "fact" && !claim.withdrawn);
  return distinct(
    facts.toSorted((a, b) => Number(isStanding(b)) - Number(isStanding(a)) || strength(state, b) - strength(state, a)),
  );
}

export function independence(state: State): number {
  const citations = voters(state)
    .map((seat) => state.claims.filter((claim) => claim.speaker === seat.id).flatMap((claim) => claim.cited))
    .map((ids) => ids.filter((id) => sourceOf(state, id).kind !== "material"))
    .filter((ids) => ids.length > 0);
  if (citations.length < 2) return 0;

  const sources = separateSources(state, citations.flat());
  const sets = citations.map((ids) =>
    sources.filter((copies) => ids.some((id) => copies.includes(sourceOf(state, id)))),
  );
  const overlaps = sets.flatMap((a, index) =>
    sets.slice(index + 1).map((b) => a.filter((source) => b.includes(source)).length / new Set([...a, ...b]).size),
  );
  return percent(overlaps.map((overlap) => 1 - overlap));
}

export function scores(state: State): Scores {
  const claims = scoredClaims(state);
  const parts = {
    accuracy: percent(claims.map((claim) => Number(isStanding(claim) && !isDefeated(state, claim)))),
    evidence: percent(claims.map((claim) => strength(state, claim))),
    independence: independence(state),
  };
  const final =
    WEIGHTS.accuracy * parts.accuracy + WEIGHTS.evidence * parts.evidence + WEIGHTS.independence * parts.independence;
  return { ...parts, final: Math.round(final * 100) / 100 };
}

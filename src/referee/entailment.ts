import type { Entailment } from "../record/entailment.ts";
import type { Bearing, Mark } from "../record/parts.ts";

/** The probabilities from which an encoder's reading counts. */
export const LEVELS = {
  /** A hint, which can only confirm what most seats found. */
  faint: 0.02,
  /** Enough for a notice of change, which seldom repeats the words of the rule that it ends. */
  notice: 0.1,
  likely: 0.5,
  /** It supports or contradicts a claim. */
  firm: 0.7,
  /** It can overturn every seat, and can earn HIGH. */
  strong: 0.98,
};

/** How sure a reading is of the side that it takes. */
export const strengthOf = ({ entailed, contradicted }: Entailment) => Math.max(entailed, contradicted);

export function bearingOf(scores: Entailment, least = LEVELS.likely): Bearing {
  if (strengthOf(scores) < least) return "beside";
  return scores.entailed > scores.contradicted ? "for" : "against";
}

/** A claim's mark, from its reading against each source that it cites. */
export function markOf(readings: Entailment[]): Exclude<Mark, "unchecked"> {
  const says = (bearing: Bearing, least: number) => readings.some((scores) => bearingOf(scores, least) === bearing);
  if (says("against", LEVELS.firm)) return says("for", LEVELS.likely) ? "partial" : "contradicted";
  if (says("for", LEVELS.firm)) return "supported";
  return says("for", LEVELS.likely) ? "partial" : "unsupported";
}

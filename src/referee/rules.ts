import type { Mark } from "../record/parts.ts";

/** Raise it with any change that could decide a stored run differently. */
export const RULES_VERSION = 4;

export const MAX_ROUNDS = 5;
/** The most characters of material under review, or of a document to check. */
export const MOST_MATERIAL = 2_000_000;

export const SUBSTANTIAL_CONSENSUS = 80;
export const SWITCH_BELOW_INDEPENDENCE = 40;
export const RETRY_BELOW_EVIDENCE = 55;
export const RETRY_BELOW_INDEPENDENCE = 60;
export const EXPERT_BELOW_CONVERGENCE = 70;
export const OLD_AFTER_YEARS = 2;
export const CLERK_FAILS_AT_MISSES = 2;

export const WEIGHTS = { accuracy: 0.45, evidence: 0.35, independence: 0.2 };
export const RELIABILITY = { high: 1, medium: 0.7, low: 0.4 };
export const SUPPORT: Record<Mark, number> = {
  supported: 1,
  partial: 0.5,
  unsupported: 0,
  contradicted: 0,
  unchecked: 0,
};

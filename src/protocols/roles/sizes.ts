import type { State } from "../../record/state.ts";

const USUAL = {
  /** Passages that every seat gets, and that each gets alone. */
  facts: 6,
  ownPassages: 2,
  draftClaims: 3,
  attackPoints: 2,
  answerSentences: 5,
  /** Before a turn: how many disputed claims are searched for, and how many passages each search gives. */
  claimsSearched: 2,
  passagesASearch: 2,
  advocatePassages: 5,
  /** In a document's check. */
  claimsAHearing: 4,
  passagesAClaim: 5,
};

/** A small model loses its way in a long prompt, and on a CPU each passage is seconds. */
const FRUGAL: typeof USUAL = {
  facts: 4,
  ownPassages: 1,
  draftClaims: 2,
  attackPoints: 1,
  answerSentences: 2,
  claimsSearched: 1,
  passagesASearch: 1,
  advocatePassages: 2,
  claimsAHearing: 2,
  passagesAClaim: 3,
};

export function sizesOf({ setup }: State): typeof USUAL {
  return setup.frugal ? FRUGAL : USUAL;
}

/**
 * A small model garbles what it paraphrases, so it argues by quoting whole passages, which code can check.
 * A finding about material under review needs words of its own.
 */
export function arguesByQuoting({ setup }: State): boolean {
  return setup.frugal && setup.material.length === 0;
}

import { isSmall, type Model } from "../../models/model.ts";
import type { Setup } from "../../record/parts.ts";

const FULL = {
  rounds: 5,
  /** Passages that every seat gets, and that each gets alone. */
  facts: 6,
  ownPassages: 2,
  answerSentences: 5,
  /** Before a turn: how many disputed claims are searched for, and how many passages each search gives. */
  claimsSearched: 2,
  passagesASearch: 2,
  advocatePassages: 5,
  /** In a document's check. */
  claimsAHearing: 4,
  passagesAClaim: 5,
  /** A claim is a whole passage, which code can check, and not the speaker's own words. */
  quotes: false,
  /** A hit brings its whole section, and a seat may ask to read more. */
  readsSections: true,
  /** Faults in material get a place and a severity. */
  ratesFaults: true,
  /** The clerk compares the claims with one another. */
  pools: true,
  /** Replies are led step by step: a sample form, no new stance beside those on the table, and no own queries. */
  guided: false,
};

export type Style = typeof FULL;

/** A small model loses its way in a long prompt and garbles what it paraphrases. On a CPU each passage is seconds. */
const COMPACT: Style = {
  rounds: 1,
  facts: 4,
  ownPassages: 0,
  answerSentences: 2,
  claimsSearched: 1,
  passagesASearch: 1,
  advocatePassages: 2,
  claimsAHearing: 2,
  passagesAClaim: 3,
  quotes: true,
  readsSections: false,
  ratesFaults: false,
  pools: false,
  guided: true,
};

/** A finding about material under review needs words of its own. */
const COMPACT_REVIEW: Style = { ...COMPACT, quotes: false };

/** Chosen once, by those who speak. The clerk has no say in it, and a run that goes on keeps what it had. */
export function chooseStyle(speakers: Model[], kept?: Setup): Pick<Setup, "frugal"> {
  return { frugal: kept?.frugal ?? speakers.some(isSmall) };
}

export function styleOf({ setup }: { setup: Pick<Setup, "frugal" | "material"> }): Style {
  return !setup.frugal ? FULL : setup.material.length > 0 ? COMPACT_REVIEW : COMPACT;
}

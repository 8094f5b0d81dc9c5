import { termsOf } from "../evidence/text/terms.ts";
import { CANNOT_TELL, groupLabels, isAbstention, sameLabel } from "../referee/text/labels.ts";
import { plainText, unstatedNumbers } from "../referee/text/quotes.ts";
import type { Known } from "./known-answers.ts";
import type { Mark } from "./report/evaluation.ts";

/** An item of more words than this is a sentence, which an answer may put in other words. */
const LONGEST_NAME = 4;
const LEAST_SHARE = 0.7;

/** One answer to a question: its short form, if it has one, and its text, sentence by sentence. */
export interface Ballot {
  stance: string | null;
  sentences: string[];
}

/** Marks one answer, or the vote of several. */
export type Marker = (ballots: Ballot[]) => Mark;

/** The commonest stance. A tie goes to the earliest ballot: a baseline that gave up on ties would be easy to beat. */
export function plurality(stances: (string | null)[], question: string): string | null {
  const cast = stances.filter((stance) => stance !== null);
  const held = cast.filter((stance) => !isAbstention(stance));
  const groups = groupLabels(held, question);
  const support = (stance: string) =>
    held.filter((other) => groups.some((group) => group.includes(stance) && group.includes(other))).length;
  return held.toSorted((a, b) => support(b) - support(a))[0] ?? (cast.length > 0 ? CANNOT_TELL : null);
}

/** Whether one sentence has an item's words and figures. */
function mentions(sentence: string, item: string): boolean {
  const wanted = [...new Set(termsOf(item))];
  if (wanted.length === 0) return ` ${plainText(sentence).replace(/\p{P}/gu, " ")} `.includes(` ${plainText(item)} `);
  const held = new Set(termsOf(sentence));
  const missing = wanted.filter((term) => !held.has(term));
  if (wanted.length > LONGEST_NAME) return missing.length <= (1 - LEAST_SHARE) * wanted.length;
  // A figure counts by its value, so "12" is in "twelve", and not in "-12".
  return missing.every((term) => /^\d+(?:\.\d+)?$/.test(term)) && unstatedNumbers(item, [sentence]).length === 0;
}

function states({ stance, sentences }: Ballot, item: string, question: string): boolean {
  if (stance !== null && sameLabel(stance, item, question)) return true;
  // "No" is in many a text that says yes, so only the opening word counts.
  if (["yes", "no"].some((word) => sameLabel(item, word, "")))
    return sameLabel(/\p{L}+/u.exec(sentences[0] ?? "")?.[0] ?? "", item, question);
  return sentences.some((sentence) => mentions(sentence, item));
}

/** With `isOpen` an answer is marked by its text, and else by its stance. A vote holds what half of its ballots hold. */
export function markerFor(question: string, { anyOf, allOf }: Known, isOpen: boolean): Marker {
  return (ballots) => {
    const stance = plurality(
      ballots.map((ballot) => ballot.stance),
      question,
    );
    const isHeld = (spellings: string[]) => {
      const holders = ballots.filter((ballot) => spellings.some((item) => states(ballot, item, question)));
      return holders.length > 0 && 2 * holders.length >= ballots.length;
    };
    const isAnswered =
      anyOf.length === 0 ||
      (stance !== null && anyOf.some((answer) => sameLabel(stance, answer, question))) ||
      (isOpen && isHeld(anyOf));
    const found = allOf.filter(isHeld).length;
    const items = allOf.length > 0 && { items: { found, of: allOf.length } };
    return { stance, right: isAnswered && found === allOf.length, ...items };
  };
}

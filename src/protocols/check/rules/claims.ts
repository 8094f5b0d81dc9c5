import type { DocumentClaim, Drawn, Place } from "../../../record/check-setup.ts";
import { tidy } from "../../../referee/text/normal.ts";
import { isNegation } from "../../../referee/text/qualifiers.ts";
import { flipsComparison, plainText, unstatedNumbers } from "../../../referee/text/quotes.ts";
import { tokenize } from "../../../referee/text/tokens.ts";
import { earliestSource, periodsIn, withoutPeriods } from "./periods.ts";

export interface Sentence {
  /** On one line, and without its markup. */
  text: string;
  place: Place;
}

/** As much of a document as one call reads. */
export interface Piece {
  /** The title, heading and sentences that come before it, which say who "he" is. */
  before: string[];
  sentences: Sentence[];
  /** Of all the text above, and not of its place. */
  hash: string;
}

/** A rewording shares at least this much with its sentence, counted on the shorter of the two. */
const LEAST_OVERLAP = 0.35;

function fragmentsOf(text: string): Set<string> {
  const plain = plainText(text);
  const size = /\p{Script=Hangul}|\p{Script=Han}/u.test(plain) ? 2 : 4;
  return new Set(Array.from({ length: plain.length - size + 1 }, (_, at) => plain.slice(at, at + size)));
}

function resembles(claim: string, sentence: string): boolean {
  const [a, b] = [fragmentsOf(claim), fragmentsOf(sentence)];
  return [...a].filter((fragment) => b.has(fragment)).length >= LEAST_OVERLAP * Math.min(a.size, b.size);
}

const denies = (text: string) => tokenize(tidy(text)).some(isNegation);

/** Whether a sentence's claims, between them, say something else than it does, as far as code can tell. */
function drifts(claims: string[], sentence: string, context: string[], date: string): boolean {
  const times = (texts: string[]) => texts.flatMap((text) => periodsIn(text, date)).map(({ from, to }) => from + to);
  return (
    claims.some(
      (claim) =>
        !resembles(claim, sentence) ||
        unstatedNumbers(claim, [sentence, ...context]).length > 0 ||
        flipsComparison(claim, [sentence]),
    ) ||
    unstatedNumbers(sentence, claims).length > 0 ||
    claims.some(denies) !== denies(sentence) ||
    times([sentence]).some((time) => !times(claims).includes(time)) ||
    times(claims).some((time) => !times([sentence, ...context]).includes(time))
  );
}

/** The claims that a model drew from a piece, in its order. Where they drift, the sentence itself takes their place. */
export function faithfulClaims(piece: Piece, proposed: Omit<Drawn, "asWritten">[], date: string): Drawn[] {
  const texts = piece.sentences.map(({ text }) => text);
  const everything = plainText([...piece.before, ...texts].join(" "));
  return texts.flatMap((own, sentence): Drawn[] => {
    const claims = proposed
      .filter((claim) => claim.sentence === sentence)
      .filter((claim, index, all) => all.findIndex(({ text }) => text === claim.text) === index)
      .map((claim) => ({ ...claim, topic: everything.includes(plainText(claim.topic)) ? claim.topic : "" }));
    const [first] = claims;
    const worded = claims.map(({ text }) => text);
    if (first && drifts(worded, own, [...piece.before, ...texts.slice(0, sentence)], date))
      return [{ ...first, text: own, asWritten: true }];
    return claims.map((claim) => ({ ...claim, asWritten: false }));
  });
}

/** Ties claims to their places in the text, and to the days that they speak of. */
export function placeClaims(piece: Piece, drawn: Drawn[], firstNumber: number, date: string): DocumentClaim[] {
  return drawn.map(({ sentence, text, topic, asWritten }, index) => {
    const place = piece.sentences[sentence]?.place;
    if (!place) throw new Error(`The piece has no sentence ${sentence}.`);
    const glosses = [
      ...(asWritten && !plainText(text).includes(plainText(topic)) ? [topic] : []),
      ...periodsIn(text, date).map(({ words, from, to }) => `${words} = ${from === to ? from : `${from} – ${to}`}`),
    ];
    const statement = glosses.length > 0 ? `${text} (${glosses.join("; ")})` : text;
    const since = earliestSource(text, date);
    return { id: `K${firstNumber + index}`, sentence, text, topic, asWritten, place, statement, since };
  });
}

/** The words of a claim whose figures a source must state. */
export function figuresToMatch({ text }: DocumentClaim): string {
  return withoutPeriods(text);
}

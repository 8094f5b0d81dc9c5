import { isDateline } from "../../../evidence/text/metadata.ts";
import type { DocumentClaim, Drawn, Place } from "../../../record/check-setup.ts";
import { earliestSource, periodsIn, withoutPeriods } from "../../../referee/text/periods.ts";
import { plainText } from "../../../referee/text/quotes.ts";
import { drifts } from "../../../referee/text/rewording.ts";
import { tokenize } from "../../../referee/text/tokens.ts";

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

/** Not the "one" of "no one" or "one of the best", nor a line that only dates the document. */
function hasFigure(text: string): boolean {
  return (
    !isDateline(text) &&
    tokenize(text.replace(/\bone\b/gi, "a")).some(({ kind }) => kind === "number" || kind === "date")
  );
}

/**
 * The claims that a model drew from a piece, in its order. Where they drift, or pass over a sentence with a figure, the
 * sentence itself takes their place.
 */
export function faithfulClaims(piece: Piece, proposed: Omit<Drawn, "asWritten">[], date: string): Drawn[] {
  const texts = piece.sentences.map(({ text }) => text);
  const everything = plainText([...piece.before, ...texts].join(" "));
  return texts.flatMap((own, sentence): Drawn[] => {
    const claims = proposed
      .filter((claim) => claim.sentence === sentence)
      .filter((claim, index, all) => all.findIndex(({ text }) => text === claim.text) === index)
      .map((claim) => ({ ...claim, topic: everything.includes(plainText(claim.topic)) ? claim.topic : "" }));
    const [first] = claims;
    if (!first && hasFigure(own)) return [{ sentence, text: own, topic: "", asWritten: true }];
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

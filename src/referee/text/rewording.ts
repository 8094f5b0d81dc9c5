import { tidy } from "./normal.ts";
import { periodsIn } from "./periods.ts";
import { isNegation } from "./qualifiers.ts";
import { flipsComparison, plainText, unstatedNumbers } from "./quotes.ts";
import { tokenize } from "./tokens.ts";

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
export function drifts(claims: string[], sentence: string, context: string[], date: string): boolean {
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

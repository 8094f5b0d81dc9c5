import { readingsOf } from "./dates.ts";
import { wordSet } from "./normal.ts";
import { sameValue } from "./numerals.ts";
import { boundOn, isNegation } from "./qualifiers.ts";
import { contrasts, type Question, stemsOf } from "./question.ts";
import type { Reading } from "./reading.ts";
import { CANNOT_TELL } from "./reserved.ts";
import { sameQuantity } from "./sameness.ts";
import { type Token, yearOf } from "./tokens.ts";

const AUXILIARIES = wordSet("is are was were be it do does did can will should to");
const ORDERING = /^(?:over|than|before|after|then|beats?|to|>|<)$|보다$/;
const NEGATIVE_PREFIX = /^(?:un|in|im|il|ir|non|dis)(?=.{3})|^[불비무미부](?=..)/;

/** Whether two figures could be one answer, as 1968 and 8 November 1968 could. */
function compatible(a: Token, b: Token, question: Question): boolean {
  if (a.kind === "number" && b.kind === "number") {
    if (sameQuantity(a, b, question)) return true;
    if (a.unit && b.unit) return false;
    if ((a.ordinal && yearOf(b)) || (b.ordinal && yearOf(a))) return true;
    const [measured, bare] = a.unit ? [a, b] : [b, a];
    if (measured.unit?.kind === "percent" && sameValue(measured.value / 100, bare.value)) return true;
    return !!measured.unit && !question.unit && sameValue(measured.value, bare.value);
  }
  if (a.kind === "date" && b.kind === "date") {
    const agree = (x?: number, y?: number) => !x || !y || x === y;
    return readingsOf(a).some((x) =>
      readingsOf(b).some((y) => x.month === y.month && agree(x.year, y.year) && agree(x.day, y.day)),
    );
  }
  if (a.kind === "date" && b.kind === "number") return !a.year || a.year === b.value;
  if (b.kind === "date" && a.kind === "number") return compatible(b, a, question);
  // A time or a long version against a plain number is for the clerk: 15:00 and 3 pm.
  return a.kind !== b.kind || a.text.includes(":") !== b.text.includes(":") || sameCode(a.text, b.text);
}

function sameCode(a: string, b: string): boolean {
  const [first, second] = [a, b].map((code) => code.replace(/^\d\d?(?=:)/, (hour) => String(Number(hour) % 12)));
  return first === second;
}

function figuresOf({ terms }: Reading): Token[] {
  // The "one" of "the blue one" is no number.
  return terms.filter(({ kind, text }, index) => kind !== "word" && kind !== "mark" && (text !== "one" || index === 0));
}

function figuresDiffer(a: Reading, b: Reading, question: Question): boolean {
  const [first, second] = [figuresOf(a), figuresOf(b)];
  const covers = (some: Token[], all: Token[]) => some.every((x) => all.some((y) => compatible(x, y, question)));
  return !covers(first, second) && !covers(second, first);
}

function boundsDiffer(a: Reading, b: Reading): boolean {
  const [first, second] = [a, b].map((reading) => {
    const [figure, another] = figuresOf(reading);
    return figure && !another && !reading.terms.some(isNegation) ? boundOn(reading.text, figure) : undefined;
  });
  return !!first && !!second && first !== second;
}

function contentOf(tokens: Token[]): string[] {
  return tokens
    .filter((token) => token.kind !== "mark" && !isNegation(token) && !AUXILIARIES.has(token.text))
    .map((token) => stemsOf(token).reduce((a, b) => (b.length < a.length ? b : a)));
}

/** Whether `a` denies what `b` says. "Python, not Java" denies "Java" but not "Python". */
function denies(a: Reading, b: Reading): boolean {
  if (b.terms.some(isNegation)) return false;
  const said = contentOf(b.terms);
  const negation = a.terms.findLast(isNegation);
  if (!negation) {
    const words = contentOf(a.terms);
    const negates = (word: string) => NEGATIVE_PREFIX.test(word) && said.includes(word.replace(NEGATIVE_PREFIX, ""));
    return words.some(
      (word, index) =>
        !said.includes(word) && (negates(word) || (word === "non" && said.includes(words[index + 1] ?? ""))),
    );
  }
  const stops = a.tokens.filter(({ text }) => /^(?:[,;:.]|but)$/.test(text)).map(({ start }) => start);
  const from = /^[가-힣]/.test(negation.text) ? (stops.findLast((stop) => stop < negation.start) ?? 0) : negation.start;
  const to = /^(?:아니|아닌|않고|말고|없이)(?![다오요])/.test(negation.text)
    ? negation.end
    : stops.find((stop) => stop > negation.start);
  const denied = contentOf(a.terms.filter(({ start }) => start >= from && start < (to ?? a.text.length)));
  const within = (some: string[], all: string[]) => some.length > 0 && some.every((word) => all.includes(word));
  const whole = contentOf(a.terms);
  return within(denied, said) || within(said, denied) || (denied.length === 0 && !a.polarity && within(whole, said));
}

/** C against C++, A+ against A-, x > y against x < y. */
function marksDiffer(a: Reading, b: Reading): boolean {
  const marks = ({ terms }: Reading) => terms.map(({ text }) => (/^[+#*<>=!≠≤≥-]$/.test(text) ? text : "")).join("");
  const [first, second] = [contentOf(a.terms).join(" "), contentOf(b.terms).join(" ")];
  return first === second && marks(a) !== marks(b);
}

function reversed(a: Reading, b: Reading): boolean {
  const sides = ({ terms }: Reading) => {
    const at = terms.findIndex(({ text }) => ORDERING.test(text));
    const [left, right] = [contentOf(terms.slice(0, Math.max(at, 0))), contentOf(terms.slice(at + 1))];
    return { joint: terms[at]?.text, left, right };
  };
  const [first, second] = [sides(a), sides(b)];
  const moved = (from: string[], to: string[], stays: string[]) =>
    from.some((word) => to.includes(word) && !stays.includes(word));
  const sameWords = [...first.left, ...first.right].sort().join() === [...second.left, ...second.right].sort().join();
  if (!first.joint || first.joint !== second.joint || !sameWords) return false;
  return moved(first.left, second.right, second.left) && moved(first.right, second.left, second.right);
}

/** Whether two labels cannot be the same answer, whoever says that they are. */
export function conflict(a: Reading, b: Reading, question: Question): boolean {
  if (a.plain === b.plain) return false;
  if (contrasts(question, a.label, b.label)) return true;
  if (a.fixed && b.fixed) return a.fixed !== b.fixed;
  if (a.fixed === CANNOT_TELL || b.fixed === CANNOT_TELL) return true;
  if (a.polarity && b.polarity && a.polarity !== b.polarity) return true;
  if (figuresDiffer(a, b, question) || boundsDiffer(a, b)) return true;
  return denies(a, b) || denies(b, a) || marksDiffer(a, b) || reversed(a, b) || reversed(b, a);
}

import { withoutCopula, withoutEnding } from "./korean.ts";
import { sameValue } from "./numerals.ts";
import { isNegation } from "./qualifiers.ts";
import type { Question } from "./question.ts";
import type { Core, Reading } from "./reading.ts";
import { type Quantity, type Token, yearOf } from "./tokens.ts";
import { sameKind } from "./units.ts";

/** 3.10 and 3.1 are one amount but two versions. */
function mayBeVersions(a: Quantity, b: Quantity, question: Question): boolean {
  const [first, second] = [a, b].map(({ digits }) => /^\d+\.(\d+)$/.exec(digits ?? "")?.[1]);
  if (!first || !second || first === second || a.scale > 1 || Number(first) === 0) return false;
  return question.asksVersion || a.inName || b.inName || (!question.asksAmount && Math.abs(a.value) >= 1);
}

export function sameQuantity(a: Quantity, b: Quantity, question: Question): boolean {
  if (a.decade !== b.decade) return false;
  if (a.unit && b.unit) return sameKind(a.unit, b.unit) && sameValue(a.value * a.unit.size, b.value * b.unit.size);
  const [measured, bare] = a.unit ? [a, b] : [b, a];
  const { unit } = measured;
  if (!unit) return sameValue(a.value, b.value) && !mayBeVersions(a, b, question);
  // A bare number is in the unit that was asked for; failing that, money is in dollars rather than cents.
  const asked = question.unit && sameKind(question.unit, unit) ? question.unit.size : undefined;
  return sameValue(measured.value * unit.size, bare.value * (asked ?? (unit.kind === "dollar" ? 1 : unit.size)));
}

function sameFigure(a: Token, b: Token | undefined, question: Question): boolean {
  if (a.kind === "number" && b?.kind === "number") {
    const padded = [a, b].some(({ digits }) => /^0\d/.test(digits ?? ""));
    return !a.ordinal === !b.ordinal && sameQuantity(a, b, question) && (!padded || a.digits === b.digits);
  }
  if (a.kind === "date" && b?.kind === "date") {
    return a.year === b.year && a.month === b.month && a.day === b.day && !a.ambiguous === !b.ambiguous;
  }
  if (a.kind === "number" && b?.kind === "date") return sameFigure(b, a, question);
  if (a.kind === "date" && b?.kind === "number")
    return question.asksYear && !b.decade && !!a.year && a.year === yearOf(b);
  return a.kind === b?.kind && a.text === b.text;
}

const isFigure = ({ kind }: Token) => kind !== "word" && kind !== "mark";

/** The words run together, so that spacing is ignored, with a slot for each figure; once for each Korean reading. */
function spellings({ terms }: Core, reading: Reading): string[] {
  const parts = terms.map((term) => (isFigure(term) ? "\0" : term.text.replaceAll("'", "")));
  const last = parts.pop() ?? "";
  const endings = terms.at(-1) === reading.terms.at(-1) ? withoutCopula(last) : withoutEnding(last);
  return endings.map((ending) => parts.join("") + ending);
}

function isSubsequence(short: string[], long: string[]): boolean {
  return long.reduce((found, word) => found + Number(word === short[found]), 0) === short.length;
}

/** "Hugh S. Johnson" and "Hugh Samuel Johnson". A name left out is not enough: John Adams, John Quincy Adams. */
function sameFullName({ terms: a }: Core, { terms: b }: Core): boolean {
  if (a.length < 3 || a.length !== b.length || a.at(-1)?.text !== b.at(-1)?.text) return false;
  const abbreviates = (short: Token[], long: Token[]) =>
    short.every(
      ({ kind, text }, index) => kind === "word" && (text === long[index]?.text || text === long[index]?.text[0]),
    );
  return abbreviates(a, b) || abbreviates(b, a);
}

/** Asked who, "Lennon and McCartney" are "McCartney and Lennon". */
function samePeople(a: Reading, b: Reading): boolean {
  const [first, second] = [a, b].map(({ plain }) =>
    plain
      .split(/,? (?:and|&) |, /)
      .sort()
      .join(),
  );
  return first === second && [a, b].every(({ plain }) => / (?:and|&) /.test(plain));
}

/** Whether two labels say the same, before any veto. */
export function readAlike(a: Reading, b: Reading, question: Question): boolean {
  if (a.fixed || b.fixed) return a.fixed === b.fixed;
  if (a.polarity !== b.polarity && [a, b].some(({ terms }) => terms[0]?.text === "no")) return false;
  if (a.terms.filter(isNegation).length !== b.terms.filter(isNegation).length) return false;
  if (question.asksPerson && !question.asksOrder && samePeople(a, b)) return true;
  return a.cores.some((first) =>
    b.cores.some((second) => {
      // "Python 3" and "Java 3" share a core, but neither merely adds to the other.
      if (!isSubsequence(first.aside, second.aside) && !isSubsequence(second.aside, first.aside)) return false;
      if (question.asksPerson && sameFullName(first, second)) return true;
      const spelled = spellings(second, b);
      if (!spellings(first, a).some((spelling) => spelled.includes(spelling))) return false;
      const figures = second.terms.filter(isFigure);
      return first.terms.filter(isFigure).every((figure, index) => sameFigure(figure, figures[index], question));
    }),
  );
}

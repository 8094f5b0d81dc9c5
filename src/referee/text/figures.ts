import { monthNamed, readingsOf } from "./dates.ts";
import { tidy, wordSet } from "./normal.ts";
import { sameValue } from "./numerals.ts";
import { type Bound, boundOn, isNegation, isRough } from "./qualifiers.ts";
import { splitSentences } from "./sentences.ts";
import { type DateToken, type Quantity, type Token, tokenize, yearOf } from "./tokens.ts";
import { sameKind } from "./units.ts";

/** Words that state a number without being one. */
const IMPLIED: [RegExp, string][] = [
  [/\b(?:once|single|an?)\b|첫|하루/i, "1"],
  [/\b(?:twice|both|pair|couple|doubl(?:e|ed|es|ing)|twins?|duo|twofold)\b|이틀|양쪽/i, "2"],
  [/\b(?:thrice|tripl(?:e|ed|es|ing)|trio|trilogy|threefold)\b|사흘/i, "3"],
  [/\b(?:quadrupled?|quartet|fourfold)\b|나흘/i, "4"],
  [/\bdecade\b/i, "10 years"],
  [/\ba century\b/i, "100 years"],
  [/\bhalved?\b/i, "1/2"],
  [/일주일|\ba week\b/i, "7 days"],
];
/** A claim is one sentence. Figures past this many count as unstated, which keeps the cost linear. */
export const MOST_FIGURES = 100;
const BEFORE_A_MONTH = wordSet("in since until by from during last early late");

/** What the passages state, indexed so that long passages cost one pass. */
interface Stated {
  quantities: Quantity[];
  /** Years, whether alone or in a date, and the other parts of dates and codes. */
  parts: Set<number>;
  /** "2021-3-5", "2021-3-", "-3-5" and "-3-" for 5 March 2021; "?-3-5" where it has no year. */
  dates: Set<string>;
  codes: Set<string>;
}

function statedBy(passages: string[]): Stated {
  const stated: Stated = { quantities: [], parts: new Set(), dates: new Set(), codes: new Set() };
  const text = passages.map(tidy).join(" | ");
  const implied = IMPLIED.filter(([words]) => words.test(text)).map(([, number]) => number);
  const quantities = new Map<string, Quantity>();
  for (const token of tokenize([text, ...implied].join(" | "))) {
    if (token.kind === "number") quantities.set(`${token.value} ${token.text} ${token.unit?.kind}`, token);
    else if (token.kind === "word" && monthNamed(token.text) && token.written !== "may") {
      stated.dates.add(`-${monthNamed(token.text)}-`).add(`?-${monthNamed(token.text)}-`);
    } else if (token.kind === "code") {
      stated.codes.add(token.text.replace(/^0/, ""));
      const leading = token.text.includes(":") ? /\d+/g : /^\d+\.\d+/g;
      for (const [part] of token.text.matchAll(leading)) stated.parts.add(Number(part));
    } else if (token.kind === "date") {
      for (const { year, month, day } of readingsOf(token)) {
        for (const known of [year ?? "?", ""])
          stated.dates.add(`${known}-${month}-${day ?? ""}`).add(`${known}-${month}-`);
        for (const part of [year, day]) if (part) stated.parts.add(part);
      }
    }
  }
  stated.quantities = [...quantities.values()];
  for (const quantity of stated.quantities) {
    if (yearOf(quantity) && !quantity.decade) stated.parts.add(quantity.value);
    // "9 am" states 9:00.
    if (!quantity.unit) stated.codes.add(`${quantity.value}:00`);
  }
  return stated;
}

const isShare = ({ unit }: Quantity) => unit?.kind === "percent" || unit?.kind === "point";

/** The source's value in the claim's unit, if the two can be compared. */
function inUnitOf(claimed: Quantity, source: Quantity): number | undefined {
  if (claimed.unit && source.unit) {
    return sameKind(claimed.unit, source.unit) ? (source.value * source.unit.size) / claimed.unit.size : undefined;
  }
  if (isShare(claimed)) return source.step === 0 ? source.value * 100 : undefined;
  if (isShare(source)) return claimed.step === 0 ? source.value / 100 : undefined;
  return source.value;
}

/** The place of the last digit that is not zero: 100 for 1,200. */
function lastPlace({ value, step }: Quantity): number {
  let place = step;
  while (place >= 1 && place < Math.abs(value) && value % (place * 10) === 0) place *= 10;
  return place;
}

export function roundsTo(claimed: Quantity, value: number, rough: boolean, bound: Bound | undefined): boolean {
  const size = Math.abs(claimed.value);
  const gap = Math.abs(value - claimed.value) / (1 + 1e-9);
  if (Math.sign(value) !== Math.sign(claimed.value)) return false;
  if (bound) {
    const holds = bound === "lower" ? value > claimed.value : value < claimed.value;
    return holds && gap <= Math.min(lastPlace(claimed), size / 2);
  }
  // A fraction in words is loose by nature: 34% is "a third".
  if (claimed.step === 0) return gap <= size * (rough ? 0.1 : 0.03);
  if (rough) return gap <= Math.min(lastPlace(claimed) / 2, size / 4);
  return gap <= Math.min((size >= 10_000 ? lastPlace(claimed) : claimed.step) / 2, size / 10);
}

function statesQuantity(stated: Stated, claimed: Quantity, text: string, next: Token | undefined): boolean {
  const { value } = claimed;
  const hasYear = (test: (year: number) => boolean) => [...stated.parts].some((part) => part >= 1000 && test(part));
  if (claimed.decade) {
    const within = (year: number) => {
      const since = (value < 100 ? year % 100 : year) - value;
      return since >= 0 && since < (value >= 100 && value % 100 === 0 && value < 2000 ? 100 : 10);
    };
    const named = (other: Quantity) => other.decade && other.value % 100 === value % 100 && other.value < 100;
    return hasYear(within) || stated.quantities.some((other) => within(other.value) || named(other));
  }
  if (/^(?:centur|세기)/.test(next?.text ?? "") && hasYear((year) => Math.floor(year / 100) + 1 === value)) return true;
  if (stated.parts.has(value) && (!claimed.unit || /일$|^\d{4} won$/.test(claimed.text))) return true;
  const [rough, bound] = [isRough(text, claimed), boundOn(text, claimed)];
  const countsThings = (rough || bound) && /^(?:[a-z]{3,}s$|people|men|women|children|명|개)/.test(next?.text ?? "");
  const version =
    !claimed.unit && /\.\d/.test(claimed.text) && /(?:\b[A-Z]\S*|version|버전) $/.test(wordBefore(text, claimed));
  const exact = claimed.ordinal || version || (yearOf(claimed) && !countsThings);
  return stated.quantities.some((source) => {
    const other = inUnitOf(claimed, source);
    if (other === undefined) return false;
    if (sameValue(other, value)) return !version || source.step === claimed.step;
    return !exact && !source.inName && roundsTo(claimed, other, rough, bound);
  });
}

/** The word before a token, unless it is capitalised merely because it opens the sentence. */
function wordBefore(text: string, token: Token): string {
  const before = text.slice(Math.max(0, token.start - 30), token.start);
  return /^(?:About|Around|Roughly|Nearly|Almost|Over|Under|Only|Some|Approximately|The|An?) $/.test(before)
    ? ""
    : before;
}

function statesDate(stated: Stated, date: DateToken): boolean {
  return readingsOf(date).some(({ year, month, day = "" }) => {
    if (stated.dates.has(`${year ?? ""}-${month}-${day}`)) return true;
    // Articles often give the year once, and the day elsewhere.
    return !!year && stated.parts.has(year) && stated.dates.has(`?-${month}-${day}`);
  });
}

/** "One of", "first", "the second half" and the 19 of COVID-19 assert no figure. */
function assertsFigure(quantity: Quantity, previous: Token | undefined, next: Token | undefined): boolean {
  if (quantity.inName || (previous?.text === "[" && next?.text === "]")) return false;
  if (quantity.digits) return true;
  const idiom = quantity.value <= 1 && quantity.step !== 0 && !isShare(quantity);
  return !quantity.ordinal && !idiom && quantity.text !== "half";
}

/** The numbers and dates that a tidy claim asserts, and whether the passages state or round to each. */
export function figuresIn(text: string, passages: string[]): { token: Token; isStated: boolean }[] {
  const stated = statedBy(passages);
  let figures = 0;
  return tokenize(text).flatMap((token, index, tokens) => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    if (token.kind === "date") return { token, isStated: statesDate(stated, token) };
    if (token.kind === "code") return { token, isStated: stated.codes.has(token.text.replace(/^0/, "")) };
    if (token.kind === "word") {
      const month = BEFORE_A_MONTH.has(previous?.text ?? "") && /^[A-Z]/.test(token.written) && monthNamed(token.text);
      return month ? { token, isStated: stated.dates.has(`-${month}-`) } : [];
    }
    if (token.kind !== "number" || !assertsFigure(token, previous, next)) return [];
    return { token, isStated: ++figures <= MOST_FIGURES && statesQuantity(stated, token, text, next) };
  });
}

/** The claim's numbers and dates, as written, that the passages neither state nor round to. */
export function unstatedNumbers(claim: string, passages: string[]): string[] {
  const unstated = figuresIn(tidy(claim), passages).filter(({ isStated }) => !isStated);
  return [...new Set(unstated.map(({ token }) => token.written))];
}

interface Bounded {
  quantity: Quantity;
  bound: Bound;
  negated: boolean;
}

function boundedIn(raw: string): Bounded[] {
  return splitSentences(tidy(raw)).flatMap((sentence) => {
    const tokens = tokenize(sentence);
    const negated = tokens.some(isNegation);
    return tokens.flatMap((quantity) => {
      if (quantity.kind !== "number") return [];
      const bound = boundOn(sentence, quantity);
      return bound ? [{ quantity, bound, negated }] : [];
    });
  });
}

/** Whether the claim bounds a number one way where the passages bound it only the other way. */
export function flipsComparison(claim: string, passages: string[]): boolean {
  const claimed = boundedIn(claim)
    .filter(({ negated }) => !negated)
    .slice(0, MOST_FIGURES);
  if (claimed.length === 0) return false;
  const stated = passages.flatMap(boundedIn);
  return claimed.some(({ quantity, bound }) => {
    const same = stated.filter((other) => sameValue(inUnitOf(quantity, other.quantity) ?? Number.NaN, quantity.value));
    return same.length > 0 && same.every((other) => other.bound !== bound && !other.negated);
  });
}

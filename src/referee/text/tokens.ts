import { type CalendarDate, readDate } from "./dates.ts";
import { matchAt } from "./normal.ts";
import { type Numeral, readNumeral } from "./numerals.ts";
import { readUnit, type Unit } from "./units.ts";

interface Span {
  start: number;
  end: number;
  written: string;
  /** Lower case, and without the accents of Latin letters. */
  text: string;
}

export interface Quantity extends Span, Numeral {
  kind: "number";
  unit?: Unit;
  /** Part of a name, as in COVID-19 or P7. */
  inName: boolean;
  /** The 1990s. */
  decade?: boolean;
}

export type DateToken = Span & CalendarDate & { kind: "date" };

/** A `code` is digits with no single value: 3.11.2, 10:30. A `mark` is any one other character. */
export type Token = Quantity | DateToken | (Span & { kind: "word" | "code" | "mark" });

const WORD = /[가-힣]+|(?:(?![가-힣])[\p{L}\p{M}])+(?:'[a-z]{1,2}\b)?/uy;
const LONE_MARK = /[,;:!?"'()[\]]|[.-](?![\w.$€£₩¥])/y;
const CODE = /\d{1,9}(?:\.\d{1,9}){2,9}|\d{1,2}(?::\d\d){1,2}(?!\d)|\d{16,}/y;
const SIGN = /(?<![\p{L}\d%)\]+-])(?:-|\+(?=\d)|minus |negative |마이너스 ?|영하 ?)/iuy;
const CURRENCY = /(?:us ?)?\$ ?|[€£₩¥] ?|(?:usd|eur|gbp|krw|jpy) ?/iy;
const NAME_BEFORE = /(?<=[a-z]-?)/iy;
const DECADE = /'?s\b|년대/y;
const RANGE = /^ ?(?:-{1,2}|~|—|to|and|or|에서) ?$/i;

function span(text: string, start: number, end: number): Span {
  const written = text.slice(start, end);
  const lower = written.toLowerCase();
  const bare = /[À-ɏ]/.test(lower)
    ? lower
        .normalize("NFD")
        .replace(/(?<=[a-z])\p{M}+/gu, "")
        .normalize()
    : lower;
  return { start, end, written, text: bare };
}

function readQuantity(text: string, start: number, afterNumber: boolean): Quantity | undefined {
  let at = start;
  const take = (pattern: RegExp) => {
    const taken = matchAt(pattern, text, at)?.[0];
    at += taken?.length ?? 0;
    return taken;
  };
  // In "10 -20" the dash joins a range.
  let sign = afterNumber ? undefined : take(SIGN);
  const currency = take(CURRENCY);
  if (currency) sign ??= take(SIGN);
  const numeral = readNumeral(text, at, !!currency);
  if (!numeral || (sign === "-" && !numeral.digits)) return undefined;
  at = numeral.end;
  const decade = !currency && /^(?:\d\d)?\d0$/.test(numeral.digits ?? "") && !!take(DECADE);
  const before = currency ? readUnit(currency.replace(/us ?\$/i, "$"), 0)?.unit : undefined;
  const after = decade || numeral.ordinal ? undefined : readUnit(text, at);
  const applies = after && (!before || after.unit.kind === before.kind);
  const quantity: Quantity = {
    ...numeral,
    ...span(text, start, applies ? after.end : at),
    kind: "number",
    value: sign && sign !== "+" ? -numeral.value : numeral.value,
    unit: before ?? after?.unit,
    inName: !currency && !!numeral.digits && !!matchAt(NAME_BEFORE, text, start),
    decade,
  };
  // 2021년 is the year 2021, not a length of time.
  return /^[12]\d{3} ?년$/.test(quantity.written) ? { ...quantity, unit: undefined } : quantity;
}

/** The year that a quantity could be: four plain digits. */
export function yearOf(quantity: Quantity): number | undefined {
  const { digits = "", unit, value } = quantity;
  return !unit && /^\d{4}$/.test(digits) && value >= 1000 && value < 2200 ? value : undefined;
}

/** Gives each end of a range what only the other spells out: 1990-95, 2-3 million, 10 to 20%. */
function completeRange(low: Quantity, high: Quantity, joint: string): void {
  const year = yearOf(low);
  if (year && /^\d\d$/.test(high.digits ?? "") && high.scale === 1 && /^ ?[-~/]{1,2} ?$/.test(joint)) {
    const sameCentury = year - (year % 100) + high.value;
    const value = sameCentury > year ? sameCentury : sameCentury + 100;
    if (value - year < 90) Object.assign(high, { value, digits: String(value), unit: undefined });
  } else if (RANGE.test(joint) && !low.inName && !(year && !joint.includes("-"))) {
    if (low.scale === 1 && low.value * high.scale < high.value) {
      Object.assign(low, { value: low.value * high.scale, step: low.step * high.scale, scale: high.scale });
    }
    low.unit ??= high.unit;
    if (!/and|or/i.test(joint)) high.unit ??= low.unit;
  }
}

function readToken(text: string, at: number, afterNumber: boolean): Token {
  if (matchAt(LONE_MARK, text, at)) return { ...span(text, at, at + 1), kind: "mark" };
  const date = readDate(text, at);
  if (date) return { ...date, ...span(text, at, date.end), kind: "date" };
  const code = matchAt(CODE, text, at);
  if (code) return { ...span(text, at, at + code[0].length), kind: "code" };
  const quantity = readQuantity(text, at, afterNumber);
  if (quantity) return quantity;
  const word = matchAt(WORD, text, at)?.[0];
  const length = word?.length ?? String.fromCodePoint(text.codePointAt(at) ?? 0).length;
  return { ...span(text, at, at + length), kind: word ? "word" : "mark" };
}

/** Splits text that `tidy` has normalised into words, numbers, dates and marks. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let lastNumber: Quantity | undefined;
  for (let at = 0; at < text.length; ) {
    if (text[at] === " ") {
      at++;
      continue;
    }
    const token = readToken(text, at, tokens.at(-1)?.kind === "number");
    if (token.kind === "number") {
      if (lastNumber && at - lastNumber.end <= 5) completeRange(lastNumber, token, text.slice(lastNumber.end, at));
      lastNumber = token;
    }
    tokens.push(token);
    at = token.end;
  }
  return tokens;
}

import { matchAt } from "./normal.ts";

export interface CalendarDate {
  year?: number;
  month: number;
  day?: number;
  /** 3/5/2021 is in March or in May. */
  ambiguous?: boolean;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `(?<month>${MONTHS.join("|")}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?)`;
const DAY = String.raw`(?<day>3[01]|[12]\d|0?[1-9])(?!\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?<year>[12]\d{3})(?!\d)`;
const NUMBERED_MONTH = String.raw`(?<month>1[0-2]|0?[1-9])(?!\d)`;
const COMMA = "(?: ?, ?| )";

const FORMS = [
  String.raw`${YEAR}(?<mark>[-/]|\. ?)${NUMBERED_MONTH}\k<mark>${DAY}`,
  `(?:${YEAR} ?년 ?)?${NUMBERED_MONTH} ?월(?: ?${DAY} ?일)?`,
  String.raw`${MONTH} (?:the )?${DAY}(?![a-z%]|[.,:]\d{1,3}\b)(?:${COMMA}${YEAR})?`,
  `${DAY}(?: of |[ -])${MONTH}(?![a-z])(?:(?:${COMMA}|-)${YEAR})?`,
  `${MONTH}(?: of |${COMMA})${YEAR}`,
].map((form) => new RegExp(form, "iy"));
const YEAR_LAST = /([0-3]?\d)([-/.])([0-3]?\d)\2([12]\d{3})(?!\d)/y;

/** The number of the month that a lower-case word names in full, or 0. */
export function monthNamed(word: string): number {
  return MONTHS.indexOf(word) + 1;
}

/** Reads a date that has a month. A year alone is a number. */
export function readDate(text: string, at: number): (CalendarDate & { end: number }) | undefined {
  for (const form of FORMS) {
    const match = matchAt(form, text, at);
    if (!match) continue;
    const { year, month = "", day } = match.groups ?? {};
    // "Those under 18 may vote"
    if (month === "may" && !year && text.length > match[0].length) continue;
    return {
      month: Number(month) || MONTHS.findIndex((name) => name.startsWith(month.slice(0, 3).toLowerCase())) + 1,
      year: year ? Number(year) : undefined,
      day: day ? Number(day) : undefined,
      end: at + match[0].length,
    };
  }
  const match = matchAt(YEAR_LAST, text, at);
  if (!match) return undefined;
  const [first, second] = [Number(match[1]), Number(match[3])];
  const [month, day] = first > 12 ? [second, first] : [first, second];
  if (month > 12) return undefined;
  return { year: Number(match[4]), month, day, ambiguous: day <= 12 && day !== month, end: at + match[0].length };
}

export function readingsOf(date: CalendarDate): CalendarDate[] {
  return date.ambiguous && date.day ? [date, { year: date.year, month: date.day, day: date.month }] : [date];
}

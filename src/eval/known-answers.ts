import { fieldNamed } from "../batch/records.ts";
import type { Row, Sheet } from "../batch/sheet.ts";

/** The ways in which one answer may be spelt. */
type Spellings = string[];

/** What a row says is right. */
export interface Known {
  /** Any one of these. */
  anyOf: Spellings;
  /** Every one of these. */
  allOf: Spellings[];
}

const NUMBER = /(?<![\w.,])\d+(?:[.,]\d+)+(?![.,]?\d)/g;
const SPACED = /(?<![\w.,])\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3})+(?!\d)/g;
const WITH_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?$/;
const WITH_POINT = /^(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?$/;

function cell({ fields }: Row, name: "answer" | "allOf"): unknown {
  return fields[fieldNamed(fields, name) ?? ""];
}

function texts(values: unknown): string[] {
  return [values]
    .flat()
    .flatMap((value) => (["string", "number", "boolean"].includes(typeof value) ? String(value).trim() || [] : []));
}

function written(row: Row): { anyOf: string[]; allOf: string[] } {
  const items = cell(row, "allOf");
  return { anyOf: texts(cell(row, "answer")), allOf: texts(typeof items === "string" ? items.split(/[|\n]/) : items) };
}

/**
 * A spreadsheet saves semicolons where the comma is the decimal sign, so there 1.874 is 1874. The file's other numbers
 * settle it. If they do not, both readings count.
 */
function decimalSigns({ delimiter, rows }: Sheet): ("." | ",")[] {
  if (delimiter !== ";") return ["."];
  const numbers = rows.flatMap((row) => Object.values(written(row)).flat()).flatMap((text) => text.match(NUMBER) ?? []);
  const shows = (one: RegExp, other: RegExp) => numbers.some((number) => one.test(number) && !other.test(number));
  const [comma, point] = [shows(WITH_COMMA, WITH_POINT), shows(WITH_POINT, WITH_COMMA)];
  return comma === point ? [",", "."] : comma ? [","] : ["."];
}

function withPoint(text: string): string {
  return text.replace(NUMBER, (number) =>
    WITH_COMMA.test(number) ? number.replaceAll(".", "").replace(",", ".") : number,
  );
}

/** Reads each row's known answers, with their numbers as the referee reads numbers. */
export function knownAnswersIn(sheet: Sheet): (row: Row) => Known {
  const signs = decimalSigns(sheet);
  const spellings = (text: string) => {
    const joined = text.replace(SPACED, (number) => number.replace(/\D/g, ""));
    return [...new Set(signs.map((sign) => (sign === "," ? withPoint(joined) : joined)))];
  };
  return (row) => {
    const { anyOf, allOf } = written(row);
    return { anyOf: anyOf.flatMap(spellings), allOf: allOf.map(spellings) };
  };
}

export function isKnown({ anyOf, allOf }: Known): boolean {
  return anyOf.length + allOf.length > 0;
}

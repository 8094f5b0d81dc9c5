import { isObject } from "../models/schema.ts";
import { isBlank, type SheetRecord } from "./records.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/g;

/** Undefined unless it is JSON. An integer that a double would round, such as a 64-bit id, is kept as text. */
function parse(text: string): unknown {
  const exact = (token: string) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token);
  try {
    return JSON.parse(/\d{16}/.test(text) ? text.replace(STRING_OR_NUMBER, exact) : text);
  } catch {
    return undefined;
  }
}

export function looksLikeJson(lines: string[]): boolean {
  return /^\s*(\{\s*("|$)|\[\s*(["{]|$))/.test(lines.find((line) => !isBlank(line)) ?? "");
}

export function valueRecord(value: unknown, line: number | null): SheetRecord {
  return { line, fields: isObject(value) ? value : { question: value }, problem: null };
}

/** JSON Lines, or one JSON array. */
export function* jsonRecords(lines: string[]): Generator<SheetRecord> {
  const whole = parse(lines.join("\n"));
  if (whole !== undefined) {
    for (const value of Array.isArray(whole) ? whole : [whole]) yield valueRecord(value, null);
    return;
  }
  for (const [index, text] of lines.entries()) {
    if (isBlank(text) || /^\s*(#|\/\/)/.test(text)) continue;
    const value = parse(text.trim().replace(/,(\s*\})?$/, "$1"));
    yield value === undefined
      ? { line: index + 1, fields: {}, problem: "It is not valid JSON. Put one whole object on each line." }
      : valueRecord(value, index + 1);
  }
}

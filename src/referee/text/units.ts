import { matchAt } from "./normal.ts";

/** Units of one `kind` convert exactly, by their `size`. */
export interface Unit {
  kind: string;
  size: number;
}

const UNITS: [kind: string, size: number, names: string][] = [
  ["percent", 1, "%|percent|per cent|pct|퍼센트|프로"],
  ["point", 1, "%p|% p|percentage points?|%포인트|퍼센트 ?포인트"],
  ["dollar", 1, "\\$|us\\$|usd|(?:us )?dollars?|달러"],
  ["dollar", 0.01, "¢|cents?|센트"],
  ["euro", 1, "€|eur|euros?|유로"],
  ["sterling", 1, "£|gbp|pounds sterling"],
  ["won", 1, "₩|krw|won|원"],
  ["yen", 1, "¥|jpy|yen|엔"],
  ["pound", 1, "pounds?|파운드"],
  ["lb", 1, "lbs?"],
  ["ounce", 1, "oz|ounces?|온스"],
  ["gram", 0.001, "mg|milligrams?|밀리그램"],
  ["gram", 1, "g|grams?|그램"],
  ["gram", 1000, "kgs?|kilos?|kilograms?|킬로그램"],
  ["ton", 1, "tons?|tonnes?|톤"],
  ["km/h", 1, "km/h|kph|kmh"],
  ["mph", 1, "mph|miles (?:per|an) hour"],
  ["metre", 0.001, "mm|millimet(?:er|re)s?|밀리미터"],
  ["metre", 0.01, "cm|centimet(?:er|re)s?|센티미터"],
  ["metre", 1, "m|met(?:er|re)s?|미터"],
  ["metre", 1000, "km|kilomet(?:er|re)s?|킬로미터"],
  ["inch", 1, "inch(?:es)?|인치"],
  ["inch", 12, "ft|foot|feet|피트"],
  ["inch", 63360, "mi|miles?|마일"],
  ["litre", 0.001, "ml|millilit(?:er|re)s?|밀리리터"],
  ["litre", 1, "l|lit(?:er|re)s?|리터"],
  ["celsius", 1, "° ?c|(?:degrees? )?celsius|degrees? c"],
  ["fahrenheit", 1, "° ?f|(?:degrees? )?fahrenheit|degrees? f"],
  ["degree", 1, "°|degrees?"],
  ["kilobyte", 1, "kb|kilobytes?"],
  ["megabyte", 1, "mb|megabytes?"],
  ["gigabyte", 1, "gb|gigabytes?"],
  ["terabyte", 1, "tb|terabytes?"],
  ["second", 0.001, "ms|milliseconds?"],
  ["second", 1, "secs?|seconds?|초(?!과)"],
  ["second", 60, "mins?|minutes?|분(?!의|기)"],
  ["second", 3600, "h|hrs?|hours?|시간"],
  ["second", 86400, "days?|일"],
  ["second", 604800, "weeks?|주일?(?!년)"],
  ["month", 1, "months?|개월|달(?!러)"],
  ["month", 12, "yrs?|years?|년(?!대)"],
];

const alternatives = (rows: typeof UNITS) => rows.map(([, , names]) => `(${names})`).join("|");
// "2%p" must not stop at "%".
const ROWS = UNITS.toSorted((a, b) => Number(b[0] === "point") - Number(a[0] === "point"));
const UNIT = new RegExp(`[ -]?(?:${alternatives(ROWS)})(?![a-z])`, "iy");

export function readUnit(text: string, at: number): { unit: Unit; end: number } | undefined {
  const match = matchAt(UNIT, text, at);
  const row = match && ROWS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1];
  if (!match || !row) return undefined;
  // Apart from its number, a Korean unit may be the first syllable of another word: "3 원칙".
  const end = at + match[0].length;
  if (
    /^ [가-힣]$/.test(match[0]) &&
    /[가-힣]/.test(text[end] ?? "") &&
    !/[이입은을의에으과도만간]/.test(text[end] ?? "")
  ) {
    return undefined;
  }
  const bits = /^[ -]?[KMGT]b$/.test(match[0]);
  return { unit: { kind: row[0], size: bits ? row[1] / 8 : row[1] }, end };
}

const VAGUE_KINDS: Record<string, string[]> = { pound: ["sterling", "lb"], degree: ["celsius", "fahrenheit"] };

export function sameKind(a: Unit, b: Unit): boolean {
  return a.kind === b.kind || !!VAGUE_KINDS[a.kind]?.includes(b.kind) || !!VAGUE_KINDS[b.kind]?.includes(a.kind);
}

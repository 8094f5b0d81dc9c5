import { matchAt, wordSet } from "./normal.ts";
import type { Quantity } from "./tokens.ts";
import { readUnit, sameKind, type Unit } from "./units.ts";

/** What a number is a number of. */
export interface Measure {
  /** A unit that code cannot convert is a kind of its own, named as it is written. */
  unit?: Unit;
  /** The kg of "mg/kg". */
  per?: Unit;
  /** The words after it that say what is counted. */
  counted: string[];
}

const PREFIXES: [symbols: string, names: string, size: number][] = [
  ["", "", 1],
  ["n", "nano|나노", 1e-9],
  ["μ|u|mc", "micro|마이크로", 1e-6],
  ["m", "milli|밀리", 1e-3],
  ["d", "deci", 0.1],
  ["h", "hecto|헥토", 100],
  ["k|K", "kilo|킬로", 1e3],
  ["M", "mega|메가", 1e6],
  ["G", "giga|기가", 1e9],
  ["T", "tera|테라", 1e12],
];
const BASES: [kind: string, symbols: string, names: string][] = [
  ["watt-hour", "Wh", "watt[ -]hours?|와트시"],
  ["watt", "W", "watts?|와트"],
  ["volt", "V", "volts?|볼트"],
  ["ampere-hour", "Ah", "amp(?:ere)?[ -]hours?"],
  ["ampere", "A", "amp(?:ere)?s?|암페어"],
  ["hertz", "Hz", "hertz|헤르츠"],
  ["joule", "J", "joules?"],
  ["pascal", "Pa", "pascals?|파스칼"],
  ["calorie", "cal", "calories?|칼로리"],
  ["mole", "mol", "moles?"],
  ["bit/s", "bps|bit/s", "bits? per second"],
  ["gram", "g", "grams?|그램"],
  ["metre", "m", "met(?:er|re)s?|미터"],
  ["litre", "L|l", "lit(?:er|re)s?|리터"],
  ["second", "s", "seconds?"],
];
const METRIC = PREFIXES.flatMap(([prefix, prefixName, size]) =>
  BASES.map(([kind, symbol, name]) => ({
    // mW is not MW.
    symbol: new RegExp(`^(?:${prefix})(?:${symbol})$`),
    name: new RegExp(`[ -]?(?:${prefixName})(?:${name})(?![a-z])`, "iy"),
    unit: { kind, size },
  })),
);
const SYMBOL = /[ -]?([a-zμΩ]{1,5}(?:(?<=bit)\/s)?)(?![a-z\d']|-[a-z])/iy;
/** A symbol has a capital inside it, or no vowel. */
const LOOKS_LIKE_SYMBOL = /^(?:.+[A-Z].*|[^aeiouyAEIOUY]+)(?<![A-Z]{3}|[A-Z]{2}s)$/;
const UNIT_WORDS = wordSet(`acre hectare ha yard furlong fathom league knot gallon gal pint quart barrel bushel carat
  stone psi bar atm torr ohm newton kelvin lumen lux decibel sievert gray tesla horsepower parsec light-year cup teaspoon
  tablespoon bit byte BTU IU AU rupee yuan franc peso rouble ruble 평 헥타르 에이커 갤런 배럴 마력 노트 위안`);
const PREFIXED_WORD = /^(?:nano|micro|milli|centi|kilo|mega|giga|tera|peta)[a-z]{3,7}$/;
const POWER_BEFORE = / (square|sq\.?|cubic)(?= )/iy;
const POWER_AFTER = /\^?([23])(?!\d)/y;
const PER = / ?\/ ?| per | an? (?=(?:second|minute|hour|day|week|month|year)\b)/iy;
const WORD = /[ -]?(\p{L}[\p{L}-]*)/uy;
/** After these, whatever follows a number is its unit. */
const MEASURING =
  /\b(?:weighs?|weighed|weighing|measures|measured|(?:length|depth|width|height|weight|mass|area|volume|speed|distance|dose|capacity|output|pressure) (?:of|is|was)) $/i;
const DIMENSION = /^ (?:long|wide|deep|high|tall|away|thick)\b/;
const ENDS_PHRASE =
  wordSet(`of in on at to for by from with and or but as than that which who is are was were has have had
  the a an per out more less fewer times will can may`);

/** In the metric unit of their kind. */
const CONVERTED: Record<string, Unit> = {
  inch: { kind: "metre", size: 0.0254 },
  lb: { kind: "gram", size: 453.59237 },
  pound: { kind: "gram", size: 453.59237 },
  ounce: { kind: "gram", size: 28.349523125 },
  mph: { kind: "km/h", size: 1.609344 },
};

type Read = { unit: Unit; end: number } | undefined;

function metricAt(text: string, at: number): Read {
  const symbol = matchAt(SYMBOL, text, at);
  const bySymbol = symbol && METRIC.find((row) => row.symbol.test(symbol[1] ?? ""));
  if (bySymbol) return { unit: bySymbol.unit, end: at + symbol[0].length };
  for (const { name, unit } of METRIC) {
    const match = matchAt(name, text, at);
    if (match) return { unit, end: at + match[0].length };
  }
  return undefined;
}

function unitAt(text: string, at: number, isSure: boolean): Read {
  const known = metricAt(text, at) ?? readUnit(text, at);
  const match = matchAt(WORD, text, at);
  if (known || !match?.[1]) return known;
  const [word, end] = [match[1].replace(/(?<=[가-힣])(?:이다|입니다|[이가은는을를의])$/, ""), at + match[0].length];
  const singular = word.replace(/(?<=[a-z]{2})s$/, "");
  const isSymbol = /^[a-zμΩ]{1,5}$/i.test(word) && LOOKS_LIKE_SYMBOL.test(word) && word !== "x";
  const isNamed = UNIT_WORDS.has(word) || UNIT_WORDS.has(singular) || PREFIXED_WORD.test(singular);
  const isPlaced = (isSure || DIMENSION.test(text.slice(end, end + 8))) && !ENDS_PHRASE.has(word);
  return isSymbol || isNamed || isPlaced ? { unit: { kind: singular, size: 1 }, end } : undefined;
}

/** Reads what stands after a number in tidy text. */
export function measureOf(text: string, quantity: Quantity): Measure {
  if (quantity.ordinal || quantity.decade || quantity.inName) return { counted: [] };
  // The token may have taken in the start of a longer unit.
  const tail = /(?<=\d|illion|thousand|hundred)[ -]?\p{L}+$/u.exec(quantity.written)?.[0] ?? "";
  const taken = quantity.unit && readUnit(tail, 0) ? tail.length : 0;
  const before = matchAt(POWER_BEFORE, text, quantity.end);
  const at = quantity.end - taken + (before?.[0].length ?? 0);
  const isSure = MEASURING.test(text.slice(Math.max(0, quantity.start - 20), quantity.start));
  const isYear = /^\d{4} ?년$/.test(quantity.written);
  const read = (quantity.unit && !taken && !before) || isYear ? undefined : unitAt(text, at, isSure);
  let { unit, end } = read ?? { unit: quantity.unit, end: quantity.end };
  const after = unit?.kind === "metre" || unit?.kind === "inch" ? matchAt(POWER_AFTER, text, end) : null;
  if (unit && (before || after)) {
    const [power, length] = [Number(after?.[1] ?? (/cubic/i.test(before?.[0] ?? "") ? 3 : 2)), inMetric(unit)];
    unit = { kind: `${length.kind}^${power}`, size: length.size ** power };
    end += after?.[0].length ?? 0;
  }
  const joint = unit && matchAt(PER, text, end);
  const per = joint ? unitAt(text, end + joint[0].length, joint[0].includes("/"))?.unit : undefined;
  if (unit?.kind === "metre" && per?.kind === "second") {
    return { unit: { kind: "km/h", size: (3.6 * unit.size) / per.size }, counted: [] };
  }
  const words =
    /^(?:[ -]?\p{L}+){1,3}/u
      .exec(text.slice(end, end + 60))?.[0]
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const stop = words.findIndex((word) => ENDS_PHRASE.has(word));
  return { unit, per, counted: unit ? [] : words.slice(0, stop < 0 ? undefined : stop) };
}

function inMetric(unit: Unit): Unit {
  const metric = CONVERTED[unit.kind];
  return metric ? { kind: metric.kind, size: metric.size * unit.size } : unit;
}

/** A value of one measure in another, if they measure the same thing. */
export function converted(value: number, from: Measure, to: Measure): number | undefined {
  if (!from.unit || !to.unit) return undefined;
  let rate = 1;
  if (from.per && to.per) {
    if (!sameKind(from.per, to.per)) return undefined;
    rate = to.per.size / from.per.size;
  } else {
    // "A day" may be said elsewhere in the sentence, but a dose per kg is no dose.
    const per = from.per ?? to.per;
    if (per && ["gram", "litre", "metre"].includes(per.kind) && from.unit.kind !== "dollar") return undefined;
  }
  if (from.unit.kind === "celsius" && to.unit.kind === "fahrenheit") return value * 1.8 + 32;
  if (from.unit.kind === "fahrenheit" && to.unit.kind === "celsius") return (value - 32) / 1.8;
  const [a, b] = sameKind(from.unit, to.unit) ? [from.unit, to.unit] : [inMetric(from.unit), inMetric(to.unit)];
  return sameKind(a, b) ? (value * rate * a.size) / b.size : undefined;
}

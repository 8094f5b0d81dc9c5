import { readingsOf } from "./dates.ts";
import { tidy } from "./normal.ts";
import { type Token, tokenize, yearOf } from "./tokens.ts";

type Unit = "day" | "week" | "month" | "year";

/** Words such as "last week", and the days that they stand for. */
export interface Period {
  words: string;
  from: string;
  to: string;
}

const COUNTS = "a two three four five six seven eight nine ten".split(" ");
const KOREAN_UNITS: Record<string, Unit> = {
  일: "day",
  주: "week",
  주일: "week",
  개월: "month",
  달: "month",
  년: "year",
};

const english = (words: string) =>
  new RegExp(String.raw`(?<!\b(?:the|its|his|her|their|my|our) |[\w,.-])(?:${words})\b(?! of\b)`, "gi");
const korean = (words: string) => new RegExp(`(?<![가-힣\\d,.])(?:${words})`, "g");

/** Each form, with its unit and how many of them it goes back. */
const FORMS: [RegExp, (match: RegExpMatchArray) => [Unit, number]][] = [
  [english("yesterday|last night"), () => ["day", 1]],
  // A sentence that opens with "Today" mostly means "nowadays".
  [english("(?<!^)today(?!'|’)|this (?:morning|afternoon|evening)"), () => ["day", 0]],
  [
    english("(last|this) (week|month|year)"),
    ([, which = "", unit = ""]) => [unit.toLowerCase() as Unit, Number(/last/i.test(which))],
  ],
  [
    english(String.raw`(\d\d?|${COUNTS.join("|")}) (day|week|month|year)s? ago`),
    ([, count = "", unit = ""]) => [
      unit.toLowerCase() as Unit,
      COUNTS.indexOf(count.toLowerCase()) + 1 || Number(count),
    ],
  ],
  [korean("어제|어젯밤"), () => ["day", 1]],
  [korean("오늘(?!날)"), () => ["day", 0]],
  [
    korean("(지난|이번) ?주(?![가-힣])|(지난|이번) ?주(?=[에의는부까말])"),
    ([words]) => ["week", Number(words.startsWith("지난"))],
  ],
  [korean("지난 ?달|이번 ?달|이달"), ([words]) => ["month", Number(words.startsWith("지난"))]],
  [korean("지난해|작년"), () => ["year", 1]],
  [korean("올해|금년"), () => ["year", 0]],
  [
    korean(String.raw`(\d\d?) ?(일|주일?|개월|달|년) 전(?![가-힣])|(\d\d?) ?(일|주일?|개월|달|년) 전(?=[에부])`),
    ([words]) => [KOREAN_UNITS[/[가-힣]+/.exec(words)?.[0] ?? ""] ?? "day", Number.parseInt(words, 10)],
  ],
];

const dayAt = (year: number, month: number, day: number) =>
  new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);

function daysOf(unit: Unit, back: number, date: string): [from: string, to: string] {
  const [year = 0, month = 0, day = 0] = date.split("-").map(Number);
  if (unit === "year") return [dayAt(year - back, 1, 1), dayAt(year - back, 12, 31)];
  if (unit === "month") return [dayAt(year, month - back, 1), dayAt(year, month - back + 1, 0)];
  if (unit === "day") return [dayAt(year, month, day - back), dayAt(year, month, day - back)];
  const monday = day - ((new Date(date).getUTCDay() + 6) % 7) - 7 * back;
  return [dayAt(year, month, monday), dayAt(year, month, monday + 6)];
}

/** The text's time words, read against the day on which it was written. */
export function periodsIn(text: string, date: string): Period[] {
  return FORMS.flatMap(([form, read]) =>
    [...text.matchAll(form)].map((match) => {
      const [from, to] = daysOf(...read(match), date);
      return { words: match[0], from, to };
    }),
  );
}

/** The text without its time words, whose numbers are no figures that a source must state. */
export function withoutPeriods(text: string): string {
  return FORMS.reduce((rest, [form]) => rest.replace(form, ""), text);
}

function firstDayOf(token: Token, before: Token | undefined, text: string): string[] {
  if (token.kind === "date")
    return readingsOf(token).flatMap(({ year, month, day = 1 }) => (year ? dayAt(year, month, day) : []));
  if (token.kind !== "number") return [];
  const isYear =
    /^\d{4} ?년/.test(text.slice(token.start, token.start + 6)) || (before?.text === "in" && yearOf(token));
  return isYear ? [dayAt(token.value, 1, 1)] : [];
}

/**
 * The first day on which a source could know of what a claim reports, or null if it names no time in the past.
 * It is a day early, because the source may keep another time zone.
 */
export function earliestSource(claim: string, date: string): string | null {
  const text = tidy(claim);
  const named = tokenize(text).flatMap((token, index, tokens) => firstDayOf(token, tokens[index - 1], text));
  const relative = periodsIn(claim, date).map(({ from }) => from);
  const [first] = (relative.length > 0 ? relative : named).filter((day) => day <= date).sort();
  return first ? daysOf("day", 1, first)[0] : null;
}

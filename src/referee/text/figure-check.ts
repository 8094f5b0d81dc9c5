import { percentages, type Result, sumsAndDifferences } from "./arithmetic.ts";
import { figuresIn, flipsComparison, MOST_FIGURES, roundsTo } from "./figures.ts";
import { converted, type Measure, measureOf } from "./measures.ts";
import { wordSet } from "./normal.ts";
import { sameValue } from "./numerals.ts";
import { boundOn, isNegation, isRough } from "./qualifiers.ts";
import { sentenceEnds } from "./sentences.ts";
import { respelled, ungrouped } from "./separators.ts";
import { type Quantity, type Token, tokenize, yearOf } from "./tokens.ts";

/**
 * `holds`: stated, rounded or derived. `conflicts`: the passages give another value, sign, unit or comparison.
 * `absent`: code can tell neither.
 */
export type FigureStanding = "holds" | "absent" | "conflicts";

export interface FigureCheck {
  /** The worst of the claim's figures. A claim with none holds. */
  standing: FigureStanding;
  /** The figures that stand so, unless all hold. */
  figures: string[];
}

/** A figure with what surrounds it. */
interface Figure extends Measure {
  token: Token;
  text: string;
  /** The stems of its sentence's other words. */
  topic: Set<string>;
  /** Its text's language says how its separators are read. */
  certain: boolean;
}
type Amount = Figure & { token: Quantity };

/** A sentence speaks of the same thing if it has this share of the claim's words. A small count may be the writer's. */
const SAME_TOPIC = { figure: 0.6, smallCount: 1 };
const SMALL_COUNT = 12;
/** So large a count is not the same by chance. */
const UNMISTAKABLE = 1000;
const FILLER =
  wordSet(`the a an of in on at to for by from with and or as is are was were be been it its has have had that
  this there about around roughly nearly approximately than`);
const PEOPLE =
  /^(?:people|persons|patients|participants|subjects|individuals|adults|cases|respondents|volunteers|residents|inhabitants)$/;
const SOURCES = /^(?:studies|trials|sources|papers|reports|documents|articles|abstracts)$/;
const FALLS =
  /\b(?:fell|fall\w*|drop\w*|declin\w*|decreas\w*|shr[aiu]nk\w*|los[st]\w*|down|below|lower|reduc\w*|deficit)\b|감소|하락|줄|적자/i;
const MONEY = /^(?:dollar|euro|sterling|pound|won|yen)$/;

const isAmount = (figure: Figure): figure is Amount => figure.token.kind === "number";
const stemOf = (word: string) =>
  /^[가-힣]/.test(word) ? word.slice(0, 2) : word.replace(/(?:ed|ing|e?s|e)$/, "").slice(0, 6);

function figuresOf(text: string, certain: boolean): Figure[] {
  const tokens = tokenize(text);
  let next = 0;
  return sentenceEnds(text).flatMap((end) => {
    const from = next;
    while ((tokens[next]?.start ?? end) < end) next++;
    const sentence = tokens.slice(from, next);
    const words = sentence.filter((token) => token.kind === "word" && token.text.length > 1 && !FILLER.has(token.text));
    const topic = new Set(words.map((word) => stemOf(word.text)));
    const figures = sentence
      .filter(({ kind }) => kind !== "word" && kind !== "mark")
      .map((token) => ({
        token,
        text,
        topic,
        certain,
        ...(token.kind === "number" ? measureOf(text, token) : { counted: [] }),
      }));
    // "5 to 10 MW"
    return figures.map((figure: Figure, index) => {
      const high: Figure | undefined = figures[index + 1];
      const isLow = high?.unit && /^ ?(?:-|~|to) ?$/.test(text.slice(figure.token.end, high.token.start));
      return isLow && !figure.unit ? { ...figure, unit: high.unit, per: high.per, counted: [] } : figure;
    });
  });
}

/**
 * How the figures of a claim stand against its passages, each of which is read with its own separators.
 * `sources` is how many sources the passages come from, which the claim may be counting.
 */
export function checkFigures(claim: string, passages: string[], sources = 0): FigureCheck {
  const own = respelled(claim);
  const text = ungrouped(own.text);
  const read = passages.map(respelled).map((one) => ({ ...one, text: withBothReadings(one.text) }));
  const texts = read.map((one) => one.text);
  const claimed = figuresOf(text, own.certain);
  // The 2 of km² is part of a unit.
  const asserted = figuresIn(text, texts).filter(
    ({ token }) => !/[a-z]\^$/i.test(text.slice(0, token.start).slice(-2)),
  );
  const stated = asserted.length > 0 ? read.flatMap((one) => figuresOf(one.text, one.certain)) : [];
  const others = stated.filter((figure) => !claimed.some((mine) => isSame(mine.token, figure.token)));
  const isDenial = tokenize(text).some(isNegation);
  const flips = flipsComparison(text, texts);

  const standings = asserted.map(({ token, isStated }, index): FigureStanding => {
    if (index >= MOST_FIGURES) return "absent";
    const figure = claimed.find((one) => one.token.start === token.start);
    if (!figure) return isStated ? "holds" : "absent";
    if (flips && boundOn(text, token)) return "conflicts";
    const byValue = isAmount(figure) ? standingOf(figure, isStated, stated.filter(isAmount), sources) : null;
    if (byValue || isStated) return byValue ?? "holds";
    return !isDenial && others.some((other) => isRival(figure, other)) ? "conflicts" : "absent";
  });
  const standing = (["conflicts", "absent"] as const).find((worst) => standings.includes(worst));
  const figures = asserted.filter((_, index) => standings[index] === standing).map(({ token }) => token.written);
  return { standing: standing ?? "holds", figures: [...new Set(figures)] };
}

/** A text, then what else its digits may say: 48 250 as one number, and 54/271 as two. */
function withBothReadings(text: string): string {
  const other = ungrouped(text).replace(/(?<![\d/.])(\d+)\/(\d{2,})(?![\d/])/g, "$1 of $2");
  return other === text ? text : `${other} | ${text}`;
}

function isSame(a: Token, b: Token): boolean {
  return a.kind === "number" && b.kind === "number" ? sameValue(a.value, b.value) : a.text === b.text;
}

/** What a number's own value settles, or null if it settles nothing. */
function standingOf(claimed: Amount, isStated: boolean, stated: Amount[], sources: number): FigureStanding | null {
  const { token, text } = claimed;
  const fits = (value: number | undefined) =>
    value !== undefined &&
    (sameValue(value, token.value) || roundsTo(token, value, isRough(text, token), boundOn(text, token)));
  if (stated.some((source) => fits(converted(source.token.value, source, claimed)))) return "holds";

  const equal = stated.filter(
    (source) => sameValue(source.token.value, token.value) || (isStated && fits(source.token.value)),
  );
  const unlike = equal.filter((source) => claimed.unit && source.unit);
  const alike = equal.filter((source) => !unlike.includes(source));
  if (isStated && alike.some((source) => mayCountTheSame(claimed, source))) return "holds";
  if (isStated && equal.length === 0 && !claimed.per) return "holds";

  const results = resultsFor(claimed, stated).filter(({ value }) =>
    claimed.unit?.kind === "percent" ? fits(value) : sameValue(value, token.value),
  );
  if (results.some(({ meant }) => meant) || countsItself(claimed, sources)) return "holds";
  // A bare number in a table may have the unit that its column names.
  if (unlike.length > 0 && !(isStated && alike.length > 0)) return "conflicts";
  if (isStated || results.length > 0) return "absent";

  const comparable = stated.filter((source) => valueIn(claimed, source) !== undefined);
  if (comparable.some((source) => valueIn(claimed, source) === -token.value)) {
    return FALLS.test(token.value > 0 ? text : comparable.map((source) => source.text).join()) ? "absent" : "conflicts";
  }
  const digitsOf = (amount: Amount) =>
    amount.token.scale === token.scale ? amount.token.digits?.replace(/\D/g, "") : "";
  const twin =
    token.digits &&
    /^\d{4,}$/.test(digitsOf(claimed) ?? "") &&
    comparable.find((one) => digitsOf(one) === digitsOf(claimed));
  if (!twin || !/[.,]\d{3}$/.test(twin.token.digits ?? "")) return null;
  // Nobody counts 48.250 people or pays 48.250 euros, so that is a foreign spelling. A dose of 1.250 mg is real.
  return claimed.certain && twin.certain && claimed.unit && !MONEY.test(claimed.unit.kind) ? "conflicts" : "absent";
}

function valueIn(claimed: Amount, source: Amount): number | undefined {
  return claimed.unit || source.unit ? converted(source.token.value, source, claimed) : source.token.value;
}

/** Two plurals may be units that code does not know, or two words for one thing. Only a reader can tell. */
function mayCountTheSame(claimed: Amount, source: Amount): boolean {
  const plural = ({ counted }: Amount) => counted.find((word) => /^[a-z]{2,}[^isu]s$|^people$/.test(word));
  const [mine, theirs] = [plural(claimed), plural(source)];
  if (claimed.unit) return !theirs || claimed.token.unit !== undefined;
  if (!mine || !theirs || Math.abs(claimed.token.value) >= UNMISTAKABLE) return true;
  if (PEOPLE.test(mine) && PEOPLE.test(theirs)) return true;
  return source.topic.has(stemOf(mine)) || claimed.topic.has(stemOf(theirs));
}

function resultsFor(claimed: Amount, stated: Amount[]): Result[] {
  const distinct = (values: (number | undefined)[]) => [...new Set(values.filter((value) => value !== undefined))];
  const amounts = stated.filter(({ token }) => !yearOf(token) && !token.inName && token.step > 0);
  const like = distinct(amounts.map((source) => valueIn(claimed, source)));
  const valuesOf = (some: Amount[]) => distinct(some.map(({ token }) => token.value));
  const inPercent = amounts.filter(({ unit }) => unit?.kind === "percent");
  const { kind, size } = claimed.unit ?? {};
  if (kind === "point") return sumsAndDifferences(claimed.text, valuesOf(inPercent));
  if (kind === "percent") {
    const plain = valuesOf(amounts.filter((source) => !inPercent.includes(source)));
    const source = [...new Set(stated.map(({ text }) => text))].join(" | ");
    // From 10% to 15% is five points, and not 5%.
    const loosely = sumsAndDifferences("", like);
    return [...percentages(claimed.text, plain, source), ...loosely];
  }
  const years = kind === "month" && size === 12 ? distinct(stated.map(({ token }) => yearOf(token))) : [];
  return [...sumsAndDifferences(claimed.text, like), ...sumsAndDifferences(claimed.text, years)];
}

/** "Two studies" with two sources cited, or "three ways: a, b and c". */
function countsItself({ token, text, counted, unit }: Amount, sources: number): boolean {
  if (unit || token.value < 2 || token.value > SMALL_COUNT) return false;
  if (token.value === sources && counted.some((word) => SOURCES.test(word))) return true;
  const list = /^[^:.]*: (.+)/.exec(text.slice(token.end))?.[1];
  return list?.split(list.includes(";") ? ";" : /,? and |, /).length === token.value;
}

/** Whether a source's figure fills the place that the claim gives to its own. */
function isRival(claimed: Figure, source: Figure): boolean {
  const shared = [...claimed.topic].filter((stem) => source.topic.has(stem)).length / (claimed.topic.size || 1);
  const isClose = (least: number) => shared >= least || claimed.topic.size === 0;
  if (!isAmount(claimed) || !isAmount(source)) {
    return (
      claimed.token.kind === source.token.kind && isClose(SAME_TOPIC.figure) && !givesLess(claimed.token, source.token)
    );
  }
  const [mine, theirs, value] = [claimed.token, source.token, valueIn(claimed, source)];
  if (value === undefined || theirs.inName || mine.decade || !yearOf(mine) !== !yearOf(theirs)) return false;
  const permits = ({ text, token }: Amount, gap: number) => boundOn(text, token) === (gap > 0 ? "lower" : "upper");
  if (permits(claimed, value - mine.value) || permits(source, mine.value - value)) return false;
  if (claimed.unit || yearOf(mine)) return isClose(SAME_TOPIC.figure);
  const [ours, others] = [claimed.counted.map(stemOf), source.counted.map(stemOf)];
  const countsTheSame = ours.length + others.length === 0 || ours.some((stem) => others.includes(stem));
  const isSmall = Number.isInteger(mine.value) && Math.abs(mine.value) <= SMALL_COUNT;
  return countsTheSame && isClose(isSmall ? SAME_TOPIC.smallCount : SAME_TOPIC.figure);
}

/** "March 2021" does not deny "5 March 2021". */
function givesLess(claimed: Token, source: Token): boolean {
  if (claimed.kind !== "date" || source.kind !== "date")
    return claimed.text.includes(":") !== source.text.includes(":");
  return (["year", "month", "day"] as const).every(
    (part) => !claimed[part] || !source[part] || claimed[part] === source[part],
  );
}

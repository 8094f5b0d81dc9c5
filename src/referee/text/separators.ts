import { tidy, wordSet } from "./normal.ts";

const ENGLISH = wordSet(
  "the of and is are was were to for with that it has have had by from this each per should be at",
);
/** Of German, French, Spanish, Italian, Portuguese, Dutch, Polish, Turkish, Indonesian and the Nordic languages. */
const OF_COMMA_LANGUAGES =
  wordSet(`der die das und ist sind von mit für im den dem ein eine auf bei wurden wurde beträgt
  le la les des du et est sont une pour dans avec de el los las del es en una con por para que il di della sono è
  os da dos em não são uma het een van zijn och är og er på av af jest się na ve bir için dan yang adalah`);
const COMMA_SCRIPT = /[\p{sc=Cyrillic}]{3}|\p{sc=Greek}{4}|[ăđơư]/u;
const POINT_SCRIPT = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]/u;

const ALONE = String.raw`(?<![\d.,])`;
const ENDS = String.raw`(?![.,]?\d)`;
const number = (form: string) => new RegExp(`${ALONE}${form}${ENDS}`, "g");
/** 48.250 and 2,5, where the comma is the decimal mark. */
const WITH_COMMA = number(String.raw`(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)`);
/** Forms that no other convention has. "1,2" alone may be a list. */
const ONLY_WITH_COMMA = number(
  String.raw`(?:[1-9]\d{0,2}(?:\.\d{3})+,\d+|[1-9]\d{0,2}(?:\.\d{3}){2}|0,\d+|\d+,\d\d?(?= ?(?:%|€|[mk]?g\b|k?m\b)))`,
);
const GROUPED = new RegExp(String.raw`${ALONE}(?:[1-9]\d{0,2}(?:[ ']\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?!\d)`, "g");

export interface Respelled {
  /** Tidy, with a point as its decimal mark. */
  text: string;
  /** Its language says which mark it uses. Otherwise 1.250 may be either number. */
  certain: boolean;
}

/** Rewrites a text's numbers from its own convention into the English one. */
export function respelled(raw: string): Respelled {
  const text = tidy(raw);
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const count = (known: ReadonlySet<string>) => words.filter((word) => known.has(word)).length;
  const forPoint = count(ENGLISH) + 2 * Number(POINT_SCRIPT.test(text));
  const forComma = count(OF_COMMA_LANGUAGES) + 2 * Number(COMMA_SCRIPT.test(text));
  // One word is not enough: "de", "la" and "die" turn up in English too.
  const usesComma = forComma + Number(text.search(ONLY_WITH_COMMA) >= 0) > Math.max(1, 2 * forPoint);
  const swap = (digits: string) => digits.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  return {
    text: text.replace(usesComma ? WITH_COMMA : ONLY_WITH_COMMA, swap),
    certain: usesComma || forPoint > forComma,
  };
}

/** Joins 48 250, 48'250 and 1,48,250. In a table, the first may as well be two numbers. */
export function ungrouped(text: string): string {
  return text.replace(GROUPED, (digits) => digits.replace(/\D/g, ""));
}

import { francAll } from "franc-min";

/** Fewer letters than this say little of their language. */
const TELLING_LETTERS = 80;
/** Technical English looks foreign to the detector, but English is then a close second. */
const CLOSE_SECOND = 0.92;
/** A Korean text about software may be mostly names in Latin letters. */
const OTHER_SCRIPT_SHARE = 0.15;

/** The BCP 47 tag of a text's language. A few words in Latin letters pass for English. */
export function languageOf(text: string): string {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const other = text.replace(/\p{sc=Latin}+/gu, "");
  const isLatin = (other.match(/\p{L}/gu)?.length ?? 0) <= letters * OTHER_SCRIPT_SHARE;
  if (isLatin && letters < TELLING_LETTERS) return "en";
  const guesses = francAll(isLatin ? text : other, { minLength: 1 });
  if (guesses.some(([code, score]) => code === "eng" && score >= CLOSE_SECOND)) return "en";
  return Intl.getCanonicalLocales(guesses[0]?.[0] ?? "und")[0] ?? "und";
}

import { plainText } from "./normal.ts";

const SHINGLE_WORDS = 3;
const OVERLAP = 0.75;
/** Shorter texts share stock phrases by chance, so they are copies only when equal. */
const FEWEST_SHINGLES = 8;

function wordsOf(text: string): string[] {
  return plainText(text).match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function shingles(words: string[]): Set<string> {
  return new Set(words.slice(SHINGLE_WORDS - 1).map((_, index) => words.slice(index, index + SHINGLE_WORDS).join(" ")));
}

/** Whether two passages are copies: most of the shorter one recurs in the other. */
export function nearlySameText(a: string, b: string): boolean {
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  const [first, second] = [shingles(wordsA), shingles(wordsB)];
  const fewer = Math.min(first.size, second.size);
  if (fewer < FEWEST_SHINGLES) return wordsA.length > 0 && wordsA.join(" ") === wordsB.join(" ");
  return [...first].filter((shingle) => second.has(shingle)).length >= OVERLAP * fewer;
}

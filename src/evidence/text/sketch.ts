const SKETCH_SIZE = 32;
const SHINGLE_WORDS = 4;
/** In Chinese and Japanese, each character stands in for a word. */
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|[^\s\p{P}\p{S}\u3040-\u30ff\u3400-\u9fff]+/gu;

/** The smallest 32-bit hashes of the text's word shingles, ascending. A text shorter than a shingle is one. */
export function sketchOf(text: string): number[] {
  const words = (text.toLowerCase().match(WORD) ?? []).map(hashWord);
  const smallest: number[] = [];
  const shingles = Math.max(words.length - SHINGLE_WORDS + 1, Math.min(words.length, 1));
  for (let start = 0; start < shingles; start++) {
    let hash = 0;
    for (let offset = 0; offset < SHINGLE_WORDS; offset++) hash = scramble(hash ^ (words[start + offset] ?? 0));
    if (hash >= (smallest[SKETCH_SIZE - 1] ?? Infinity) || smallest.includes(hash)) continue;
    smallest.splice(smallest.findLastIndex((other) => other < hash) + 1, 0, hash);
    if (smallest.length > SKETCH_SIZE) smallest.pop();
  }
  return smallest;
}

/** FNV-1a. */
function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++) hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return hash;
}

function scramble(value: number): number {
  const mixed = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0;
}

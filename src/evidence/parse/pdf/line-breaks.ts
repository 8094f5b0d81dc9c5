const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const BROKEN_END = /\p{L}[-‐]$/u;
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}、。，]{2}$/u;
/** Korean may break anywhere in a word. No word is one of these particles and endings. */
const KOREAN_ENDING = /^(?:[을를은는의에와과로가며고]|으로|에서|에게|부터|까지|니다|습니다|합니다|입니다|됩니다|다)$/;
const TIGHT_DASH = /\d[-–]\n\d|\p{L}[–—]\n\p{L}|\p{L}\n—\p{L}/u;
const KEEPS_HYPHEN = /^(?:non|self|well|half|cross|quasi|anti|third|long|short|full|high|low)$/;

export type Joiner = (start: string, rest: string) => string;

const lastWord = (text: string) => /\p{L}+(?:-\p{L}+)*$/u.exec(text.slice(-60).replace(/[-‐]$/, ""))?.[0] ?? "";
const firstWord = (text: string) => /^\p{L}+(?:-\p{L}+)*/u.exec(text)?.[0] ?? "";

/**
 * Returns what joins a line to the next. Whether a hyphen at the end belongs to the word is decided by how the rest of
 * the document writes that word, and then by whether it breaks words at all.
 */
export function lineJoiner(lines: string[]): Joiner {
  const words = new Set<string>();
  const breaks: [string, string][] = [];
  for (const [index, line] of lines.entries()) {
    const whole = line.toLowerCase().match(WORD) ?? [];
    if (BROKEN_END.test(line.slice(-3)))
      breaks.push([whole.pop() ?? "", firstWord(lines[index + 1] ?? "").toLowerCase()]);
    for (const word of whole.slice(BROKEN_END.test(lines[index - 1]?.slice(-3) ?? "") ? 1 : 0)) words.add(word);
  }
  const count = (joint: string) => breaks.filter((halves) => words.has(halves.join(joint))).length;
  const breaksWords = count("") >= count("-");

  function isOneWord(head: string, tail: string): boolean {
    const [start, end] = [head.toLowerCase(), tail.toLowerCase()];
    if (!tail || words.has(`${start}-${end}`)) return false;
    if (words.has(start + end)) return true;
    const areWords = [start, end].every((half) => half.length > 2 && words.has(half));
    const isCompound = `${head}${tail}`.includes("-") || (head === head.toUpperCase()) !== /^\p{Lu}/u.test(tail);
    return breaksWords && head.length > 1 && !areWords && !isCompound && !KEEPS_HYPHEN.test(start);
  }

  return (start, rest) => {
    const [head, tail] = [lastWord(start), firstWord(rest)];
    if (BROKEN_END.test(start.slice(-3))) {
      // As in "pre- and post-war".
      if (/^(?:and|or)$/.test(tail) && !words.has(head.toLowerCase() + tail)) return `${start} ${rest}`;
      return isOneWord(head, tail) ? start.slice(0, -1) + rest : start + rest;
    }
    const seam = start.slice(-1) + rest.slice(0, 1);
    const isKoreanWord = /^[가-힣]{2}$/.test(seam) && (KOREAN_ENDING.test(tail) || words.has(head + tail));
    return isKoreanWord || UNSPACED.test(seam) || TIGHT_DASH.test(`${start.slice(-2)}\n${rest.slice(0, 2)}`)
      ? start + rest
      : `${start} ${rest}`;
  };
}

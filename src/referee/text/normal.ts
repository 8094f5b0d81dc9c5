/** One Unicode form, quote style and spacing, with the case kept. */
export function tidy(text: string): string {
  return (
    text
      // NFKC alone would read 10² as 102 and 1½ as 11/2.
      .replace(/[⁰¹²³⁴-⁹⁻]+/g, "^$&")
      .replace(/(?<=\d)[¼-¾⅐-⅞]/g, " $&")
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/[‘’‚ʼ]/g, "'")
      .replace(/[“”„«»「」『』]/g, '"')
      .replace(/[‐‑‒–−]/g, "-")
      // Some journals raise the decimal point. Korean lists numbers with the same sign.
      .replace(/(?<![\d·])(\d+)·(?=\d+(?![\d·가-힣]))/g, "$1.")
      .replaceAll("⁄", "/")
      .replaceAll("。", ".")
      .replace(/\s+/g, " ")
      .trim()
  );
}

export function withoutFinalStop(text: string): string {
  return text.replace(/(?<!\.)\.$|(?<=\p{L}{2})!$/u, "").trimEnd();
}

/** A normal form for comparing the wording of two claims. */
export function plainText(text: string): string {
  return withoutFinalStop(tidy(text).toLowerCase());
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Matches a pattern that has the sticky flag at exactly one position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Control codes, soft hyphens, zero-width spaces, direction overrides and tag characters: none can be seen. */
const INVISIBLE = /[^\P{Cc}\s]|[\u00ad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

export function visible(text: string): string {
  return text.replace(INVISIBLE, "");
}

export function oneLine(text: string): string {
  return visible(text).replace(/\s+/g, " ").trim();
}

export function titleOf(text: unknown): string | null {
  return (typeof text === "string" && oneLine(text).slice(0, 300)) || null;
}

export function heading(level: number, text: string): string {
  return text && `${"#".repeat(Math.min(level, 6))} ${text}`;
}

/** Keeps a power apart from its base: 10⁶ must not become 106. */
export function superscript(text: string): string {
  return /^(?:[-−–+]$|[-−–+]?\d)/.test(text) ? `^${text}` : text;
}

/** A paragraph that only looks like a heading or a code fence must not change how the rest is read. */
export function paragraph(text: string): string {
  return oneLine(text).replace(/^(?=#{1,6} |```|~~~)/, "\\");
}

export function fenced(code: string): string {
  const text = visible(code)
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return text && `${fence}\n${text}\n${fence}`;
}

/** A term of a formula, in brackets unless it is one number or name. */
export function term(text: string): string {
  return /^(?:[\d.,]*|\p{L}+|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

export function checkbox(isChecked: boolean): string {
  return isChecked ? "[x]" : "[ ]";
}

export function isPageNumber(text: string): boolean {
  return /^[-–— ]*(?:page |p\. ?)?\d+(?: ?(?:of|\/) ?\d+)?(?: ?(?:쪽|페이지))?[-–— ]*$/i.test(text);
}

export function paragraphs(blocks: string[]): string {
  return blocks.filter((block) => block.trim()).join("\n\n");
}

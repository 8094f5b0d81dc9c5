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
  return /^[-−–+]?\d/.test(text) ? `^${text}` : text;
}

/** A row is a paragraph that names its columns, so that it still makes sense when quoted alone. */
export function tableRows(rows: string[][], hasHeader: boolean): string[] {
  const [header = [], ...body] = rows;
  const named = hasHeader && body.length > 0;
  return (named ? body : rows).map((cells) => {
    const names = named && cells.length === header.length ? header : [];
    return cells.flatMap((cell, i) => (cell ? [names[i] ? `${names[i]}: ${cell}` : cell] : [])).join(" | ");
  });
}

export function paragraphs(blocks: string[]): string {
  return blocks.filter((block) => block.trim()).join("\n\n");
}

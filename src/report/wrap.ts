import stringWidth from "string-width";
import { type Inline, type Span, spansOf, styled } from "./document.ts";

/** One line on the screen. */
export type Row = Span[];

export function widthOf(row: Row): number {
  return row.reduce((sum, { text }) => sum + stringWidth(text), 0);
}

export function spaces(count: number): Span {
  return styled("plain", " ".repeat(Math.max(0, count)));
}

/** Fills lines of `width` columns. An address that is wider gets a line to itself, whole. */
export function wrap(line: Inline, width: number): Row[] {
  const rows: Row[] = [];
  let used = 0;
  for (const word of wordsOf(line).flatMap((whole) => (isAddress(whole) ? [whole] : cut(whole, width)))) {
    const row = rows.at(-1);
    const size = widthOf(word);
    if (row && used + 1 + size <= width) {
      const sharesStyle = row.at(-1)?.style === word[0]?.style && word[0]?.style !== "link";
      append(row, [{ text: " ", style: (sharesStyle && word[0]?.style) || "plain" }, ...word]);
      used += 1 + size;
    } else {
      rows.push(append([], word));
      used = size;
    }
  }
  return rows;
}

/** Cuts a row that is too wide between characters, as scripts without spaces and code need. */
export function cut(row: Row, width: number): Row[] {
  if (widthOf(row) <= width) return [row];
  const segmenter = new Intl.Segmenter();
  let piece: Row = [];
  const pieces = [piece];
  let used = 0;
  for (const { text, style } of row)
    for (const { segment } of segmenter.segment(text)) {
      const size = stringWidth(segment);
      if (used > 0 && used + size > width) {
        piece = [];
        pieces.push(piece);
        used = 0;
      }
      append(piece, [{ text: segment, style }]);
      used += size;
    }
  return pieces;
}

function wordsOf(line: Inline): Row[] {
  const words: Row[] = [[]];
  for (const { text, style } of spansOf(line))
    text.split(" ").forEach((part, index) => {
      if (index > 0) words.push([]);
      if (part) words.at(-1)?.push({ text: part, style });
    });
  return words.filter((word) => word.length > 0);
}

function isAddress(word: Row): boolean {
  return word.some(({ text, style }) => style === "code" || /https?:\/\//i.test(text));
}

function append(row: Row, spans: Span[]): Row {
  for (const span of spans) {
    const last = row.at(-1);
    if (last?.style === span.style) last.text += span.text;
    else row.push({ ...span });
  }
  return row;
}

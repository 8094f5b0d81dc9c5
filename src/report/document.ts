// A report before it is printed. All text in it is untrusted: making it harmless is the printers' job.
import { inert, linkTo } from "./inert.ts";

export type Style = "plain" | "strong" | "faint" | "good" | "warn" | "bad" | "code" | "link";

export interface Span {
  text: string;
  style: Style;
}

/** One line of running text. `false` and null stand for parts that are left out. */
export type Inline = string | Span | false | null | Inline[];

export interface Field {
  label: string;
  /** Each starts a line of its own. */
  lines: Inline[];
}

export interface Item {
  /** A bullet when there is none. */
  marker?: string;
  blocks: Block[];
}

export interface Table {
  type: "table";
  head: string[];
  /** Rows of cells of lines. The first cell names its row. */
  rows: Inline[][][];
}

export type Block =
  | { type: "title" | "heading"; text: string }
  | { type: "paragraph" | "quotation"; text: Inline }
  | { type: "code"; text: string }
  | { type: "fields"; fields: Field[] }
  | { type: "list"; items: Item[] }
  | Table;

export function styled(style: Exclude<Style, "link">, text: string): Span {
  return { text, style };
}

/** A source's location: a link if it is on the web, else literal text. */
export function place(location: string): Span {
  return { text: location, style: "link" };
}

export function joined(parts: Inline[], separator: string): Inline {
  return parts.filter(hasText).map((part, index) => (index ? [separator, part] : part));
}

export function paragraph(...text: Inline[]): Block {
  return { type: "paragraph", text };
}

export function field(label: string, ...lines: Inline[]): Field {
  return { label, lines: lines.filter(hasText) };
}

// The builders below give no block at all when there is nothing to show.

export function fields(...all: Field[]): Block[] {
  const filled = all.filter(({ lines }) => lines.length > 0);
  return filled.length ? [{ type: "fields", fields: filled }] : [];
}

export function list(items: Item[]): Block[] {
  return items.length ? [{ type: "list", items }] : [];
}

export function bullets(lines: Inline[]): Block[] {
  return list(lines.map((line) => ({ blocks: [paragraph(line)] })));
}

/** Columns that are empty in every row are dropped. */
export function table(head: string[], allRows: Inline[][][]): Block[] {
  const rows = allRows.map((row) => row.map((cell) => cell.filter(hasText)));
  const isUsed = (_: unknown, column: number) => rows.some((row) => row[column]?.length);
  return rows.length ? [{ type: "table", head: head.filter(isUsed), rows: rows.map((row) => row.filter(isUsed)) }] : [];
}

export function section(heading: string, blocks: Block[]): Block[] {
  return blocks.length ? [{ type: "heading", text: heading }, ...blocks] : [];
}

/** The line as harmless spans. A `link` among them is a checked http(s) address. */
export function spansOf(line: Inline): Span[] {
  if (!line) return [];
  if (Array.isArray(line)) return line.flatMap(spansOf);
  const { text, style } = typeof line === "string" ? styled("plain", line) : line;
  const address = style === "link" && linkTo(text);
  if (address) return [{ text: address, style }];
  return [{ text: inert(text).replace(/\s+/g, " "), style: style === "link" ? "code" : style }];
}

function hasText(line: Inline): boolean {
  return spansOf(line).some(({ text }) => text.trim());
}

// A report before it is printed. All text in it is untrusted: making it harmless is the printers' job.
// A `look` is a page's class names, which text does without.
import { inert, linkTo } from "./inert.ts";

export type Tone = "good" | "warn" | "bad" | "plain";
/** `ticked` is code that a model set in backticks, which its text still has. A `sign` is ours, and is not escaped. */
export type Style = Tone | "strong" | "faint" | "code" | "ticked" | "link" | "sign";

export interface Span {
  text: string;
  style: Style;
  /** What a page draws in place of the text. */
  drawn?:
    | { as: "spoken"; look?: string }
    | { as: "tag"; name: string; to?: string; id?: string }
    | { as: "jump"; to: string }
    | { as: "marked" }
    | { as: "level"; name: string; lit: number }
    | { as: "speaker"; token: string; hue: string }
    | { as: "cite"; number: number; card: string; title: string };
}

/** One line of running text. `false` and null stand for parts that are left out. */
export type Inline = string | Span | false | null | Inline[];

export interface Field {
  label: string;
  /** Each starts a line of its own. */
  lines: Inline[];
  look?: string;
}

export interface Item {
  /** A bullet when there is none. */
  marker?: string;
  blocks: Block[];
  look?: string;
  id?: string;
}

export interface Table {
  type: "table";
  head: string[];
  /** Rows of cells of lines. The first cell names its row. */
  rows: Inline[][][];
}

/** Each seat's stance at each stage. In text it is a table. */
export interface Chart {
  type: "chart";
  stages: string[];
  courses: { token: string; hue: string; stances: string[] }[];
  description: string;
  table: Block[];
  tableName: string;
}

export interface Section {
  type: "section";
  title: string;
  id?: string;
  note?: string;
  look?: string;
  blocks: Block[];
}

export type TextBlock =
  | { type: "title" | "heading"; text: string }
  | { type: "paragraph" | "quotation" | "subheading"; text: Inline; look?: string }
  | { type: "code"; text: string }
  | { type: "fields"; fields: Field[] }
  | { type: "list"; items: Item[]; look?: string }
  | Table;

export type Block =
  | TextBlock
  | Section
  | Chart
  | { type: "group"; look: string; blocks: Block[] }
  /** A page shows the summary, and the rest on request. */
  | { type: "fold"; summary: Inline; blocks: Block[] };

/** What a citation opens on a page. */
export interface Card {
  id: string;
  title: string;
  head: Inline;
  /** A long answer has hundreds of cards, and a reader opens a few. */
  blocks(): Block[];
}

/** All that is said of a run. The terminal, Markdown and HTML are each printed from this alone. */
export interface View {
  lang: string;
  /** The language of what the models and the user wrote. */
  spokenLang: string;
  banner: string;
  title: { label: string; text: string };
  about: Field[];
  blocks: Block[];
  cards: Card[];
  colophon: string;
}

export function styled(style: Exclude<Style, "link">, text: string): Span {
  return { text, style };
}

export function tag(tone: Tone, name: string): Span {
  return { text: `(${name})`, style: tone === "plain" ? "faint" : tone, drawn: { as: "tag", name } };
}

/** Text that leads to another part of the page. */
export function jump(text: string, to: string): Span {
  return { text, style: "faint", drawn: { as: "jump", to } };
}

/** A source's location: a link if it is on the web, else literal text. */
export function place(location: string): Span {
  return { text: location, style: "link" };
}

export function joined(parts: Inline[], separator: string): Inline {
  return parts.filter(hasText).map((part, index) => (index ? [separator, part] : part));
}

export function field(label: string, ...lines: Inline[]): Field {
  return { label, lines: lines.filter(hasText) };
}

export function paragraph(...text: Inline[]): Block {
  return { type: "paragraph", text };
}

// The builders below give no block at all when there is nothing to show.

export function line(look: string, ...text: Inline[]): Block[] {
  return hasText(text) ? [{ type: "paragraph", text, look }] : [];
}

export function fields(...all: Field[]): Block[] {
  const filled = all.filter(({ lines }) => lines.length > 0);
  return filled.length ? [{ type: "fields", fields: filled }] : [];
}

export function list(items: Item[], look?: string): Block[] {
  return items.length ? [{ type: "list", items, look }] : [];
}

export function bullets(lines: Inline[], look = "points"): Block[] {
  const items = lines.filter(hasText).map((text) => ({ blocks: [paragraph(text)] }));
  return list(items, look);
}

/** Columns that are empty in every row are dropped. */
export function table(head: string[], allRows: Inline[][][]): Block[] {
  const rows = allRows.map((row) => row.map((cell) => cell.filter(hasText)));
  const isUsed = (_: unknown, column: number) => rows.some((row) => row[column]?.length);
  return rows.length ? [{ type: "table", head: head.filter(isUsed), rows: rows.map((row) => row.filter(isUsed)) }] : [];
}

export function group(look: string, blocks: Block[]): Block[] {
  return blocks.length ? [{ type: "group", look, blocks }] : [];
}

export function section(title: string, blocks: Block[], more: Pick<Section, "id" | "note" | "look"> = {}): Block[] {
  return blocks.length ? [{ type: "section", title, blocks, ...more }] : [];
}

/** The blocks as text has them, one after another. */
export function flatten(blocks: Block[]): TextBlock[] {
  return blocks.flatMap((block): TextBlock[] => {
    if (block.type === "section")
      return [
        { type: "heading", text: block.title },
        ...flatten([...line("", styled("faint", block.note ?? "")), ...block.blocks]),
      ];
    if (block.type === "fold") return flatten([paragraph(block.summary), ...block.blocks]);
    if (block.type === "chart") return flatten(block.table);
    return block.type === "group" ? flatten(block.blocks) : [block];
  });
}

export function asText({ banner, title, about, blocks }: View): Block[] {
  return [{ type: "title", text: banner }, ...fields(field(title.label, title.text), ...about), ...blocks];
}

/** The line's spans, as untrusted as they came. */
export function partsOf(text: Inline): Span[] {
  if (!text) return [];
  return Array.isArray(text) ? text.flatMap(partsOf) : [typeof text === "string" ? styled("plain", text) : text];
}

/** The line as harmless spans. A `link` among them is a checked http(s) address. */
export function spansOf(whole: Inline): Span[] {
  return partsOf(whole).map(({ text, style }) => {
    const address = style === "link" && linkTo(text);
    if (address) return { text: address, style };
    return { text: inert(text).replace(/\s+/g, " "), style: style === "link" ? "code" : style };
  });
}

function hasText(whole: Inline): boolean {
  return partsOf(whole).some(({ text }) => inert(text).trim());
}

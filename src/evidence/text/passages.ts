import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Excerpt, Origin } from "../../record/evidence.ts";
import { codePassages } from "./code.ts";
import { columnsOf, csvPassages, isCsv } from "./csv.ts";
import { diffPassages, isDiff } from "./diff.ts";
import { isUrl, kindOf } from "./kinds.ts";
import { metadataOf } from "./metadata.ts";
import { prosePassages } from "./prose.ts";
import { inSections } from "./sections.ts";
import type { Passage } from "./span.ts";

/** One form for text from any editor: no byte-order mark or colour codes, LF line ends, composed characters. */
export function cleanText(text: string): string {
  return (text.includes("\u001b[") ? stripVTControlCharacters(text) : text)
    .replace(/^\ufeff/, "")
    .replace(text.includes("\n") ? /\r\n/g : /\r/g, "\n")
    .normalize("NFC");
}

function layoutOf(name: string, text: string): "prose" | "code" | "table" | "diff" {
  const kind = kindOf(name);
  if (kind === "code" || kind === "table") return kind;
  const mayBeDiff = kind === null || kind === "diff" || name.endsWith(".txt");
  if (mayBeDiff && isDiff(text)) return "diff";
  return kind === null && isCsv(text) ? "table" : "prose";
}

const CUTTERS = { prose: prosePassages, code: codePassages, table: csvPassages, diff: diffPassages };

/** Cuts clean text into passages that cover all of it, in order. */
export function passagesOf(name: string, text: string, first = 0): Passage[] {
  return inSections(CUTTERS[layoutOf(name, text)](text), first);
}

/** A document's own title (else its name) and date, and its text without front matter. */
export function describe(name: string, text: string): { title: string; date: string | null; body: string } {
  const layout = layoutOf(name, text);
  const file = nameOf(name);
  if (layout === "prose") {
    const { title, date, body } = metadataOf(text);
    return { title: title ?? file, date, body: body.trim() ? body : text };
  }
  const columns = layout === "table" && columnsOf(text);
  return { title: columns ? `${file} (${columns})` : file, date: null, body: text };
}

export function excerptOf({ text, range, position, section }: Passage, origin: Origin, snippet: boolean): Excerpt {
  const numbers = range && (range.first === range.last ? range.first : `${range.first}-${range.last}`);
  return { origin, text, lines: range && `${range.path ?? origin.location}:${numbers}`, snippet, position, section };
}

/** A source as it is searched. "Version 3.2" heads the first of many such sections, and is no title for the rest. */
export function sourceOf(name: string, { title, text }: { title: string; text: string }, first = 0) {
  const passages = passagesOf(name, describe(name, text).body, first);
  const pattern = (heading: string) => heading.replace(/\d[\w.-]*/g, "0");
  const isSibling = ({ heading }: Passage) => heading !== title && pattern(heading) === pattern(title);
  return { title: /\d/.test(title) && passages.some(isSibling) ? nameOf(name) : title, passages };
}

function nameOf(location: string): string {
  return isUrl(location) ? location : basename(location).normalize("NFC");
}

import type { Unread } from "../../record/intake.ts";

/** `office` is a Word document, a workbook or a presentation: the file itself says which. */
export type Format = "html" | "pdf" | "office" | "email" | "notebook" | "text";

export type { Unread };

export interface ParsedText {
  title: string | null;
  /** The date that the page or file gives itself, as YYYY-MM-DD. */
  date: string | null;
  /** What the page claims as its address, unverified. */
  canonical: string | null;
  /** Markdown: paragraphs between blank lines, `#` headings, fenced code, and table rows as cells between ` | `. */
  text: string;
  unread: Unread[];
}

/** What a format's reader gives. */
export type Reading = Pick<ParsedText, "text"> & Partial<ParsedText>;

export interface Job {
  bytes: Uint8Array;
  format: Exclude<Format, "text">;
  /** The Content-Type header, for its charset. */
  contentType?: string;
  /** Where a page came from. A file has none. */
  url?: string;
  /** The user named this page, so its asides count too. */
  isGiven?: boolean;
}

export type Reply = { parsed: Reading } | { cause: string };

export const MB = 1024 * 1024;

export const LIMITS = {
  inputBytes: 50 * MB,
  /** The text parts of an Office file, or one stream of a PDF. */
  inflatedBytes: 128 * MB,
  heapMb: 1024,
  nesting: 2000,
  elements: 300_000,
  /** In one table or workbook, the empty ones between them included. */
  cells: 2_000_000,
  /** Of text from one file. Merged cells, column names and shared strings can multiply what it holds. */
  characters: 100_000_000,
  /** Of a PDF, or slides of a presentation. */
  pages: 5000,
  timeoutMs: 60_000,
};

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}

export type Format = "html" | "pdf" | "docx" | "text";

export interface ParsedText {
  title: string | null;
  /** The date that the page or file gives itself, as YYYY-MM-DD. */
  date: string | null;
  /** What the page claims as its address, unverified. */
  canonical: string | null;
  /** Paragraphs between blank lines, headings as `#` lines, and table rows as cells between ` | `. */
  text: string;
}

export interface Job {
  bytes: Uint8Array;
  format: Exclude<Format, "text">;
  contentType: string | undefined;
  url: string | undefined;
}

export type Reply = { parsed: ParsedText } | { cause: string };

export const MB = 1024 * 1024;

export const LIMITS = {
  inputBytes: 100 * MB,
  /** One part of a DOCX, or one stream of a PDF. */
  inflatedBytes: 128 * MB,
  heapMb: 1024,
  nesting: 2000,
  elements: 300_000,
  pdfPages: 5000,
  timeoutMs: 60_000,
};

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}

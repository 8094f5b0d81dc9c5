import { createReadStream, readFileSync } from "node:fs";
import { messageOf, UsageError } from "../../record/errors.ts";
import { MB } from "../parse/job.ts";
import { kindOf } from "../text/kinds.ts";
import { cleanText, describe } from "../text/passages.ts";
import { withoutLogin } from "../web/url.ts";
import type { Page, WebSettings } from "../web/web.ts";

export const LARGEST_FILE = 50 * MB;
const REPLACEMENT = "\ufffd";
const CURES: Record<string, string> = {
  ENOENT: "it does not exist. Check the path.",
  ENOTDIR: "it does not exist. Check the path.",
  EACCES: "permission was denied. Make it readable, or leave it out.",
  EISDIR: "it is a folder. Name one file.",
};

/** Kept, as an import() for each of many thousand files adds up. */
let parser: Promise<typeof import("../parse/parse.ts")> | undefined;

export interface Document {
  title: string;
  date: string | null;
  text: string;
}

export function unreadable(name: string, error: unknown): UsageError {
  const cause = CURES[(error as NodeJS.ErrnoException | null)?.code ?? ""] ?? messageOf(error);
  return new UsageError(`Cannot read ${withoutLogin(name)}: ${cause}`, { cause: error });
}

function checkSize(bytes: number): void {
  if (bytes > LARGEST_FILE) throw new Error(`it is larger than ${LARGEST_FILE / MB} MB. Split it into parts.`);
}

/** Reads a file of known size, or, with none, a pipe such as `<(git diff)`. */
export async function readFileDocument(name: string, path: string, size: number | null): Promise<Document> {
  let bytes: Uint8Array;
  try {
    checkSize(size ?? 0);
    bytes = size === null ? await readPipe(path) : readFileSync(path);
  } catch (error) {
    throw unreadable(name, error);
  }
  return readBytesDocument(name, bytes);
}

async function readPipe(path: string): Promise<Uint8Array> {
  return Buffer.concat(await createReadStream(path, { end: LARGEST_FILE }).toArray());
}

export async function readBytesDocument(name: string, bytes: Uint8Array): Promise<Document> {
  parser ??= import("../parse/parse.ts");
  const { parseBytes } = await parser;
  const kind = kindOf(name);
  const format = kind === "html" || kind === "pdf" || kind === "docx" ? kind : "text";
  try {
    checkSize(bytes.length);
    const parsed = await parseBytes(bytes, format);
    if (format === "text") checkDecoded(parsed.text, bytes);
    return documentOf(name, format === "text" ? { text: parsed.text } : parsed);
  } catch (error) {
    throw unreadable(name, error);
  }
}

export function checkDecoded(text: string, bytes: Uint8Array): void {
  if (text.includes("\0")) throw new Error("it is not text. Give text, Markdown, code, HTML, PDF or DOCX.");
  const at = text.indexOf(REPLACEMENT);
  // A file may hold the replacement character itself; then nothing was lost in decoding.
  if (at >= 0 && !Buffer.from(bytes).includes(REPLACEMENT)) {
    throw new Error(`line ${text.slice(0, at).split("\n").length} is not valid UTF-8. Save the file as UTF-8.`);
  }
}

export async function readUrlDocument(url: string, web: WebSettings, signal?: AbortSignal): Promise<Page> {
  const { readUrl } = await import("../web/web.ts");
  try {
    const page = await readUrl(url, web, signal ?? new AbortController().signal);
    return { ...page, ...documentOf(url, page) };
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof UsageError ? error : unreadable(url, error);
  }
}

export function readTextDocument(name: string, text: string): Document {
  try {
    checkSize(text.length);
    return documentOf(name, { text });
  } catch (error) {
    throw unreadable(name, error);
  }
}

function documentOf(name: string, read: { text: string; title?: string | null; date?: string | null }): Document {
  const text = cleanText(read.text);
  if (!/\S/.test(text)) throw new Error("it holds no text. Give one that does; a scan needs OCR first.");
  if (text.length - text.replaceAll(REPLACEMENT, "").length > Math.max(3, text.length / 20)) {
    throw new Error("its text did not decode and is full of replacement characters. Save the original as UTF-8.");
  }
  const own = describe(name, text);
  return { title: read.title || own.title, date: read.date ?? own.date, text };
}

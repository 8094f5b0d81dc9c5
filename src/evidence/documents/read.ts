import { createReadStream, readFileSync } from "node:fs";
import { basename } from "node:path";
import { messageOf, UsageError } from "../../record/errors.ts";
import { REPLACEMENT } from "../parse/decode.ts";
import { formatOf } from "../parse/format.ts";
import { type Format, LIMITS, megabytes, type Reading, type Unread } from "../parse/job.ts";
import { kindOf } from "../text/kinds.ts";
import { cleanText, describe } from "../text/passages.ts";
import { withoutLogin } from "../web/url.ts";
import type { Page, WebSettings } from "../web/web.ts";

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
  /** What a person could read in it, and `text` lacks. */
  unread: Unread[];
}

export function unreadable(name: string, error: unknown): UsageError {
  const cause = CURES[(error as NodeJS.ErrnoException | null)?.code ?? ""] ?? messageOf(error);
  return new UsageError(`Cannot read ${withoutLogin(name)}: ${cause}`, { cause: error });
}

function checkSize(bytes: number): void {
  if (bytes > LIMITS.inputBytes)
    throw new Error(`it is larger than ${megabytes(LIMITS.inputBytes)}. Split it into parts.`);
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
  return Buffer.concat(await createReadStream(path, { end: LIMITS.inputBytes }).toArray());
}

export async function readBytesDocument(name: string, bytes: Uint8Array): Promise<Document> {
  parser ??= import("../parse/parse.ts");
  const { parseBytes } = await parser;
  try {
    checkSize(bytes.length);
    return documentOf(name, await parseBytes(bytes, await formatOf(bytes, claimedBy(name), name)));
  } catch (error) {
    throw unreadable(name, error);
  }
}

function claimedBy(name: string): Format | null {
  const kind = kindOf(name);
  if (kind === "prose" || kind === "code" || kind === "table" || kind === "diff") return "text";
  return kind === "binary" || kind === "foreign" ? null : kind;
}

export async function readUrlDocument(url: string, web: WebSettings, signal?: AbortSignal): Promise<Page & Document> {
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

function documentOf(name: string, read: Reading): Document {
  const text = cleanText(read.text);
  if (!/\S/.test(text)) throw new Error("it holds no text. Give one that does; a scan needs OCR first.");
  if (text.length - text.replaceAll(REPLACEMENT, "").length > Math.max(3, text.length / 20)) {
    throw new Error("its text did not decode and is full of replacement characters. Save the original as UTF-8.");
  }
  const own = describe(name, text);
  // A workbook opens with the name of its first sheet, which is no title for the rest.
  const title = read.title || (/\.xl[st][xm]$/i.test(name) ? basename(name) : own.title);
  return { title, date: read.date ?? own.date, text, unread: read.unread ?? [] };
}

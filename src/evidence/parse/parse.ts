import { metadataOf } from "../text/metadata.ts";
import { checkDecoded, decode } from "./decode.ts";
import { refusal } from "./format.ts";
import { type Format, type Job, LIMITS, type ParsedText } from "./job.ts";
import { LEAST_WORKERS, parseInWorker } from "./pool.ts";

export type { ParsedText };

const SAMPLE_PAGE = '<title>A</title><a href="/">A link</a><article><p>A paragraph.</p></article>';

let isWarm = false;

interface ParseOptions extends Omit<Job, "bytes" | "format"> {
  /** Counted from when a worker takes the job. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Turns a page or file into its main text. Rejects with a one-line cause. */
export async function parseBytes(bytes: Uint8Array, format: Format, options: ParseOptions = {}): Promise<ParsedText> {
  const { timeoutMs = LIMITS.timeoutMs, signal, ...about } = options;
  signal?.throwIfAborted();
  const blank = { title: null, date: null, canonical: null, unread: [] };
  if (format === "text") {
    const text = (await decode(bytes, format, about.contentType)).replace(/\r\n?/g, "\n");
    if (text.includes("\0")) throw await refusal(bytes);
    checkDecoded(text, bytes);
    return { ...blank, text };
  }
  const parsed = { ...blank, ...(await parseInWorker({ bytes, format, ...about }, timeoutMs, signal)) };
  // Their metadata dates a template or an export, by which an old document would pass for the newer one.
  return format === "pdf" || format === "office" ? { ...parsed, date: metadataOf(parsed.text).date } : parsed;
}

/** A worker takes longer to load its code than to parse a page, so this has it done while pages are on their way. */
export function warmParsers(signal: AbortSignal): void {
  if (isWarm) return;
  isWarm = true;
  for (let worker = 0; worker < LEAST_WORKERS; worker++)
    parseBytes(Buffer.from(SAMPLE_PAGE), "html", { signal }).catch(() => {});
}

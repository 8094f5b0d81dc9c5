import { decode } from "./decode.ts";
import { type Format, LIMITS, megabytes, type ParsedText } from "./job.ts";
import { LEAST_WORKERS, parseInWorker } from "./pool.ts";

export type { ParsedText };

const SAMPLE_PAGE = '<title>A</title><a href="/">A link</a><article><p>A paragraph.</p></article>';

let isWarm = false;

interface ParseOptions {
  /** The Content-Type header, for its charset. */
  contentType?: string;
  /** Resolves a relative canonical link. */
  url?: string;
  /** Counted from when a worker takes the job. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Turns a page or file into its main text. Rejects with a one-line cause. */
export async function parseBytes(bytes: Uint8Array, format: Format, options: ParseOptions = {}): Promise<ParsedText> {
  const { contentType, url, timeoutMs = LIMITS.timeoutMs, signal } = options;
  signal?.throwIfAborted();
  if (bytes.length > LIMITS.inputBytes) throw new Error(`it is larger than ${megabytes(LIMITS.inputBytes)}`);
  if (format !== "text") return parseInWorker({ bytes, format, contentType, url }, timeoutMs, signal);
  const text = await decode(bytes, format, contentType);
  return { title: null, date: null, canonical: null, text: text.replace(/\r\n?/g, "\n") };
}

/** A worker takes longer to load its code than to parse a page, so this has it done while pages are on their way. */
export function warmParsers(signal: AbortSignal): void {
  if (isWarm) return;
  isWarm = true;
  for (let worker = 0; worker < LEAST_WORKERS; worker++)
    parseBytes(Buffer.from(SAMPLE_PAGE), "html", { signal }).catch(() => {});
}

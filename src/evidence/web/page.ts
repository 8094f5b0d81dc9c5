import type { Reliability } from "../../record/evidence.ts";
import type { Unread } from "../parse/job.ts";

export interface Page {
  /** The canonical URL. */
  location: string;
  title: string;
  date: string | null;
  retrievedAt: string;
  reliability: Reliability;
  text: string;
  /** Parts of it, such as scanned pages, that `text` lacks. */
  unread?: Unread[];
  /** The page was not read: `text` is a search service's snippet. */
  snippet: boolean;
}

export interface WebSettings {
  /** Keys, `SEARXNG_URL`, `COLOSSEUM_CONTACT` and proxy settings. `process.env` is never read. */
  env: Record<string, string | undefined>;
  /** By service name. */
  baseUrls: Record<string, string>;
  /** Private origins, such as `http://wiki.internal:8080`, that a search result or a redirect may lead to. */
  privateOrigins: string[];
  /** By domain, subdomains included. It overrides the built-in table. */
  reliability: Record<string, Reliability>;
  /** For the download of one page. */
  pageTimeoutMs?: number;
  notify?(message: string): void;
}

/** Cuts at a line's end, as half a sentence may say something else. */
export function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = text.lastIndexOf("\n", limit);
  return text.slice(0, end > 0 ? end : limit);
}

import { z } from "zod";
import { UsageError } from "../../../record/errors.ts";
import type { Query } from "../../evidence.ts";
import { oneLine } from "../../parse/text.ts";
import type { WebSettings } from "../page.ts";
import { webUrl } from "../url.ts";

/** The part of a query that may leave the machine. */
type PublicQuery = Pick<Query, "outward" | "lang">;

/** What one service is sent. Equal terms cost one search. */
export interface Terms {
  text: string;
  lang: string;
}

export interface Hit {
  url: string;
  title?: string | null;
  date?: string | null;
  snippet?: string | null;
  /** The service's own copy of the page, for when the reader cannot have it. */
  copy?: string | null | undefined;
  /** Gets the page's text from the service itself, in place of the reader. */
  text?(ask: Ask): Promise<string>;
}

export interface Call {
  url: URL;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  json?: object;
}

export interface Reply {
  status: number;
  header(name: string): string | null;
  /** Undefined if it is not JSON. */
  body: unknown;
}

/** Makes a paced, retried call, and gives the body of a good reply. */
export type Ask = (call: Call) => Promise<unknown>;

export interface Service {
  label: string;
  /** Struck from every failure line. */
  secrets: string[];
  pace: { calls: number; perMs: number; atOnce: number };
  /** Every hit has its `text`, so the reader is never needed. */
  givesText?: true;
  /** It is asked only when all the other services have failed. */
  isFallback?: true;
  /** The most that a search costs, where that counts against a run's limit. */
  worstCostUsd?: number;
  /** How long a request may take, if longer than usual. */
  requestMs?: number;
  /** How to lift `pace`, if the user can. */
  paceAdvice?: string | undefined;
  termsOf(query: PublicQuery): Terms;
  /** `pay` hears what a request cost, even if the search then fails. */
  find(terms: Terms, ask: Ask, pay: (costUsd: number) => void): Promise<Hit[]>;
  faultOf(reply: Reply): Fault | null;
  /** The `pace.calls` that a reply says this account has. */
  allowance?(reply: Reply): number | undefined;
}

export class Fault extends Error {
  readonly cure: string;
  /** Asking again may help. */
  readonly transient: boolean;
  readonly delayMs: number | undefined;

  constructor(cause: string, cure: string, retry?: { delayMs: number | undefined }) {
    super(cause);
    this.cure = cure;
    this.transient = retry !== undefined;
    this.delayMs = retry?.delayMs;
  }
}

export class MissingSetting extends UsageError {}

export const RESULTS = 8;
export const WAIT = "Try again later, or choose another search service";
export const TOP_UP = "Raise the plan's limit, or choose another search service";

/** In order of preference. */
export const VARIABLES = {
  brave: ["BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"],
  tavily: ["TAVILY_API_KEY"],
  exa: ["EXA_API_KEY"],
  searxng: ["SEARXNG_URL"],
};

export function settingOf(env: WebSettings["env"], variables: string[]): string | undefined {
  return variables.map((name) => env[name]?.trim()).find(Boolean);
}

export function keyOf(env: WebSettings["env"], label: string, variables: string[]): string {
  const key = settingOf(env, variables);
  if (!key) throw new MissingSetting(`${label} needs a key. Set ${variables[0]}, or choose another search service.`);
  if (/[^!-~]/.test(key))
    throw new UsageError(`${variables[0]} holds a space or a stray character. Copy the key again.`);
  return key;
}

/** A base URL may already hold the start of the path, or all of it. */
export function endpoint(label: string, base: string, path: string): URL {
  const url = webUrl(base);
  if (!url)
    throw new UsageError(`${label}'s base URL is not an http or https URL. Give one such as https://example.org.`);
  const root = url.pathname.replace(/\/+$/, "");
  const starts = path.split("/").map((_, i, parts) => parts.slice(0, i + 1).join("/"));
  url.pathname = root + path.slice(starts.findLast((start) => root.endsWith(start))?.length);
  return url;
}

export function withQuery(url: URL, parameters: Record<string, string | number | undefined>): URL {
  const result = new URL(url);
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined) result.searchParams.set(name, String(value));
  }
  return result;
}

/** One line of at most 50 words, cut between words. */
export function clipped(text: string, characters = 400): string {
  const words = oneLine(text).split(" ").slice(0, 50).join(" ");
  return words.length <= characters ? words : words.slice(0, characters).replace(/ \S*$|[\ud800-\udbff]$/, "");
}

export function languageOf(tag: string): string {
  return /^[a-z]{2,3}(?![a-z])/.exec(tag.toLowerCase())?.[0] ?? "en";
}

export const OptionalText = z.string().nullish().catch(null);

/** A list in which one malformed result does not spoil the others. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .transform((items) => items.flatMap((each) => item.safeParse(each).data ?? []).slice(0, RESULTS));
}

/** The string or number at a path in an error's body, whose shape no service promises. */
export function field(body: unknown, ...path: string[]): string | undefined {
  const value = path.reduce((at, name) => (at instanceof Object ? Reflect.get(at, name) : undefined), body);
  return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
}

export function delayOf(reply: Reply, seconds?: string): { delayMs: number | undefined } {
  const value = reply.header("retry-after") ?? seconds ?? "";
  const ms = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return { delayMs: Number.isNaN(ms) ? undefined : Math.max(ms, 0) };
}

/** What a status means at most services. `seconds` is a delay that the service gave outside `Retry-After`. */
export function commonFault(reply: Reply, known: { detail?: string; key?: string; seconds?: string }): Fault | null {
  const { status, body } = reply;
  const why = `(HTTP ${status}${known.detail ? `: ${known.detail}` : ""})`;
  if (status < 300) return body === undefined ? new Fault("its reply is not JSON", "Check its base URL") : null;
  if (status < 400) return new Fault(`it redirects elsewhere ${why}`, "Set its base URL to the final address");
  if (known.key && (status === 401 || status === 403))
    return new Fault(`it refused the key ${why}`, `Check ${known.key}`);
  if (status === 402) return new Fault(`the quota is spent ${why}`, TOP_UP);
  if (status === 429) return new Fault(`it is limiting requests ${why}`, WAIT, delayOf(reply, known.seconds));
  if (status === 408 || status >= 500) return new Fault(`it is failing ${why}`, WAIT, delayOf(reply, known.seconds));
  return new Fault(`it refused the request ${why}`, "Check its settings, or choose another search service");
}

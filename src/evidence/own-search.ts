import { z } from "zod";
import { messageOf } from "../record/errors.ts";
import { dayOf } from "./parse/date.ts";
import type { Page } from "./web/web.ts";

/** A library user's own search. It is given only what may leave the machine. */
export type SearchFunction = (
  query: string,
  signal: AbortSignal,
) => Promise<{ url: string; title?: string; text: string; date?: string }[]>;

export const OWN_SEARCH = "Your search function";

const TIME_LIMIT_S = 60;
const MOST_RESULTS = 100;
const LONGEST_RESULT = 1_000_000;

const Results = z.array(
  z.object({ url: z.string().min(1), title: z.string().nullish(), text: z.string(), date: z.string().nullish() }),
);

/** Calls the user's function. Whatever goes wrong in it becomes a failure line; only an abort rejects. */
export async function ownSearch(
  search: SearchFunction,
  query: string,
  signal: AbortSignal,
): Promise<{ pages: Page[]; failures: string[] }> {
  const call = new AbortController();
  const stopped = new Promise<never>((_, reject) =>
    call.signal.addEventListener("abort", () => reject(call.signal.reason)),
  );
  const abort = () => call.abort(signal.reason);
  const timer = setTimeout(() => call.abort(new Error(`no answer within ${TIME_LIMIT_S} s`)), TIME_LIMIT_S * 1000);
  signal.addEventListener("abort", abort);
  try {
    const results = Results.safeParse(await Promise.race([search(query, call.signal), stopped]));
    if (!results.success) throw new Error("it returned something else");
    const retrievedAt = new Date().toISOString();
    const pages = results.data.slice(0, MOST_RESULTS).map(
      ({ url, title, text, date }): Page => ({
        location: url,
        title: title || url,
        date: dayOf(date),
        retrievedAt,
        reliability: "medium",
        text: text.slice(0, LONGEST_RESULT),
        snippet: false,
      }),
    );
    return { pages, failures: [] };
  } catch (error) {
    signal.throwIfAborted();
    const cause = messageOf(error).replace(/\s+/g, " ");
    return { pages: [], failures: [`${OWN_SEARCH} failed (${cause}). It must resolve to a list of { url, text }.`] };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

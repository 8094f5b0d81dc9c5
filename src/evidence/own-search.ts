import { z } from "zod";
import { messageOf } from "../record/errors.ts";
import { dayOf } from "./parse/date.ts";
import { type Mask, maskDocument } from "./secrets/mask.ts";
import { cleanText } from "./text/passages.ts";
import { Memo } from "./web/memo.ts";
import { reliabilityOf } from "./web/publisher.ts";
import { tidy, webUrl } from "./web/url.ts";
import type { Page, Web, WebSettings } from "./web/web.ts";

/** A library user's own search. It is given only what may leave the machine. */
export type SearchFunction = (
  query: string,
  signal: AbortSignal,
) => Promise<{ url: string; title?: string; text: string; date?: string }[]>;

const NAME = "Your search function";
const TIME_LIMIT_MS = 60_000;
const MOST_RESULTS = 100;
const LONGEST_RESULT = 500_000;
const REMEMBERED_CHARACTERS = 16_000_000;

const Results = z.array(
  z.object({ url: z.string().min(1), title: z.string().nullish(), text: z.string(), date: z.string().nullish() }),
);

/** Makes the user's function one more search service: equal queries cost one call, and an error is a failure line. */
export function openOwnSearch(search: SearchFunction, settings: WebSettings, mask: Mask): Web {
  const memo = new Memo<Page[]>({
    capacity: REMEMBERED_CHARACTERS,
    sizeOf: (pages) => pages.reduce((size, page) => size + page.text.length, 0),
  });

  async function call(query: string, signal: AbortSignal): Promise<Page[]> {
    const { within } = await import("./web/network.ts");
    const results = Results.safeParse(await within(TIME_LIMIT_MS, signal, async (deadline) => search(query, deadline)));
    if (!results.success) throw new Error("its result has another shape");
    return Promise.all(
      results.data.slice(0, MOST_RESULTS).map(async (result) => {
        const { masked: _, ...page } = await maskDocument(mask, result.url, pageOf(result, settings));
        return page;
      }),
    );
  }

  return {
    services: [NAME],
    async search({ outward }, signal) {
      if (!outward.trim()) return { pages: [], failures: [] };
      try {
        return { pages: await memo.get(outward, signal, (shared) => call(outward, shared)), failures: [] };
      } catch (error) {
        signal.throwIfAborted();
        const cause = messageOf(error).replace(/\s+/g, " ");
        return { pages: [], failures: [`${NAME} failed (${cause}). It must resolve to a list of { url, text }.`] };
      }
    },
    async close() {},
  };
}

function pageOf(result: z.infer<typeof Results>[number], settings: WebSettings): Page {
  const url = webUrl(result.url);
  const location = url ? tidy(url) : result.url;
  return {
    location,
    title: result.title || location,
    date: dayOf(result.date),
    retrievedAt: new Date().toISOString(),
    reliability: url ? reliabilityOf(url, settings.reliability) : "medium",
    text: cleanText(result.text.slice(0, LONGEST_RESULT)),
    snippet: false,
  };
}

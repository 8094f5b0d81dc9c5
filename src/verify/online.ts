import PQueue from "p-queue";
import { cleanText } from "../evidence/text/passages.ts";
import { Network } from "../evidence/web/network.ts";
import { Reader } from "../evidence/web/reader.ts";
import { tidy, webUrl } from "../evidence/web/url.ts";
import type { WebSettings } from "../evidence/web/web.ts";
import type { CheckReport } from "../protocols/check/result-schema.ts";
import { messageOf } from "../record/errors.ts";
import { byId } from "../record/state.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { plainText } from "../referee/text/quotes.ts";

const MOST_PAGES = 200;
const PAGES_AT_ONCE = 6;

export interface Quotation {
  passage: string;
  location: string;
  status: "present" | "gone" | "unreadable" | "skipped";
  /** Why it was unreadable or skipped. */
  reason: string | null;
}

type Reading = { text: string } | Pick<Quotation, "status" | "reason">;

/** Layout and footnote marks change while the words stay. */
function wording(text: string): string {
  return plainText(text).replace(/\[\d+\]|\s/g, "");
}

/** A check's quotations go by the ids of their claims. */
function citedIn(verdict: Verdict | CheckReport) {
  if (verdict.protocol === "check")
    return verdict.claims.flatMap(({ id, quotes }) => quotes.map((quote) => ({ ...quote, ...quote.source, id })));
  const cited = new Set([
    ...verdict.facts.map(({ passage }) => passage),
    ...verdict.claims.flatMap(({ passages }) => passages),
  ]);
  return verdict.passages
    .filter(({ id }) => cited.has(id))
    .map((passage) => ({ ...passage, location: byId(verdict.sources, passage.source).location }));
}

/**
 * Looks for each cited passage on its page. The run may be a stranger's, so its addresses are held to the rules of
 * search results, and its paths are never opened.
 */
export async function checkQuotations(verdict: Verdict | CheckReport, settings: WebSettings): Promise<Quotation[]> {
  const network = new Network(settings.env);
  const reader = new Reader(network, settings);
  const queue = new PQueue({ concurrency: PAGES_AT_ONCE });
  const pages = new Map<string, Promise<Reading>>();

  function read(location: string): Reading | Promise<Reading> {
    const url = webUrl(location);
    if (!url) return { status: "skipped", reason: "it is not a web page" };
    if (reader.refuses(url)) return { status: "skipped", reason: "it is a private address" };
    const address = tidy(url);
    if (!pages.has(address) && pages.size >= MOST_PAGES)
      return { status: "skipped", reason: `only ${MOST_PAGES} pages are read` };
    const page =
      pages.get(address) ??
      queue
        .add(() => reader.readResult(new URL(address), new AbortController().signal))
        .then(
          ({ text }): Reading => ({ text: wording(cleanText(text)) }),
          (error): Reading => ({ status: "unreadable", reason: messageOf(error) }),
        );
    pages.set(address, page);
    return page;
  }

  const checks = citedIn(verdict).map(async ({ id, location, text, snippet }): Promise<Quotation> => {
    const page = snippet ? ({ status: "skipped", reason: "it is a search snippet" } as const) : await read(location);
    if (!("text" in page)) return { passage: id, location, ...page };
    return { passage: id, location, status: page.text.includes(wording(text)) ? "present" : "gone", reason: null };
  });
  return Promise.all(checks).finally(() => network.close());
}

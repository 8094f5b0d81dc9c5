import type { Origin } from "../record/evidence.ts";
import { readTextDocument, readUrlDocument } from "./documents/read.ts";
import type { Evidence } from "./evidence.ts";
import { OWN_SEARCH, ownSearch, type SearchFunction } from "./own-search.ts";
import { queryTerms, scorePassages } from "./rank/score.ts";
import { selectExcerpts } from "./rank/select.ts";
import { memoryShelf, type Shelf } from "./rank/shelf.ts";
import { isUrl } from "./text/kinds.ts";
import { cleanText, describe, passagesOf } from "./text/passages.ts";
import { prosePassages } from "./text/prose.ts";
import { sketchOf } from "./text/sketch.ts";
import type { Page, WebSettings } from "./web/web.ts";

export type { SearchFunction };

interface EvidenceOptions {
  /** Files, folders and URLs that the user trusts. */
  sources: string[];
  /** Trusted documents that are given in memory. They are never written to the index. */
  attachments: { name: string; text: string }[];
  services: string[];
  web: WebSettings;
  search?: SearchFunction;
  home: string;
  cwd: string;
  notify(message: string): void;
  signal?: AbortSignal;
}

/** Reads the user's documents and readies the search services. Any number of runs may share the result. */
export async function openEvidence(options: EvidenceOptions): Promise<Evidence> {
  const paths = options.sources.filter((source) => !isUrl(source));
  const web =
    options.services.length > 0 ? (await import("./web/web.ts")).openWeb(options.services, options.web) : null;
  try {
    const held = await readHeldDocuments(options);
    const index = paths.length > 0 ? await (await import("./documents/index.ts")).openIndex(paths, options) : null;
    const shelves = [...(index ? [index] : []), memoryShelf(held)];
    const shelfOf = pageShelves();
    return {
      services: [...(web?.services ?? []), ...(options.search ? [OWN_SEARCH] : [])],
      documents: held.length + (index?.documents ?? 0),
      async search(query, signal) {
        signal.throwIfAborted();
        const found = await Promise.all([
          web?.search(query, signal),
          options.search && query.outward.trim() ? ownSearch(options.search, query.outward, signal) : undefined,
        ]);
        const pages = distinct(found.flatMap((result) => result?.pages ?? []));
        const terms = queryTerms(query.text);
        const matches = [...shelves, ...pages.map(shelfOf)].map((shelf) => shelf.match(terms));
        return {
          excerpts: selectExcerpts(scorePassages(terms, matches), query.limit),
          failures: found.flatMap((result) => result?.failures ?? []),
        };
      },
      async close() {
        index?.close();
        await web?.close();
      },
    };
  } catch (error) {
    await web?.close();
    throw error;
  }
}

/** The trusted documents that are not files: uploads, and pages, which are read afresh each time. */
async function readHeldDocuments({ sources, attachments, web, signal }: EvidenceOptions) {
  const retrievedAt = new Date().toISOString();
  const uploads = attachments.map(({ name, text }) => ({ location: name, ...readTextDocument(name, text) }));
  const pages = await Promise.all([...new Set(sources.filter(isUrl))].map((url) => readUrlDocument(url, web, signal)));
  return [...uploads, ...pages].map(({ location, title, date, text }) => {
    const sketch = sketchOf(text);
    const origin: Origin = { location, title, date, retrievedAt, reliability: "high", kind: "trusted", sketch };
    return { origin, snippet: false, passages: passagesOf(location, describe(location, text).body) };
  });
}

/** Drops a snippet of a page that was also read. */
function distinct(pages: Page[]): Page[] {
  const read = new Set(pages.filter((page) => !page.snippet).map((page) => page.location));
  return pages.filter((page) => !page.snippet || !read.has(page.location));
}

/** A page that several searches find is cut and counted once, for as long as the reader keeps it. */
function pageShelves(): (page: Page) => Shelf {
  const shelves = new WeakMap<Page, Shelf>();
  return (page) => {
    let shelf = shelves.get(page);
    if (!shelf) {
      const { location, title, date, retrievedAt, snippet } = page;
      const text = cleanText(page.text);
      const reliability = snippet ? "low" : page.reliability;
      const origin: Origin = { location, title, date, retrievedAt, reliability, kind: "web", sketch: sketchOf(text) };
      shelf = memoryShelf([{ origin, snippet, passages: prosePassages(text) }]);
      shelves.set(page, shelf);
    }
    return shelf;
  };
}

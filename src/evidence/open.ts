import { LRUCache } from "lru-cache";
import type { Origin } from "../record/evidence.ts";
import { readTextDocument, readUrlDocument } from "./documents/read.ts";
import type { Evidence } from "./evidence.ts";
import type { SearchFunction } from "./own-search.ts";
import { type Collection, memoryCollection } from "./rank/collection.ts";
import { type Ranker, rankByWords } from "./rank/score.ts";
import { selectExcerpts } from "./rank/select.ts";
import { isUrl } from "./text/kinds.ts";
import { cleanText, describe, passagesOf } from "./text/passages.ts";
import { prosePassages } from "./text/prose.ts";
import { sketchOf } from "./text/sketch.ts";
import type { Page, Web, WebSettings } from "./web/web.ts";

export type { SearchFunction };

const REMEMBERED_CHARACTERS = 8_000_000;

interface EvidenceOptions {
  /** Files, folders and URLs that the user trusts. */
  sources: string[];
  /** Trusted documents that are given in memory. They are never written to the index. */
  attachments: { name: string; text: string }[];
  services: string[];
  web: WebSettings;
  search?: SearchFunction;
  ranker?: Ranker;
  home: string;
  cwd: string;
  notify(message: string): void;
  signal?: AbortSignal;
}

/** Reads the user's documents and readies the search services. Any number of runs may share the result. */
export async function openEvidence(options: EvidenceOptions): Promise<Evidence> {
  // These hold nothing open until their first search, so a failure below leaves nothing to close.
  const webs = await openWebs(options);
  const held = await readHeldDocuments(options);
  const paths = options.sources.filter((source) => !isUrl(source));
  const index = paths.length > 0 ? await (await import("./documents/index.ts")).openIndex(paths, options) : null;
  const collections = [...(index ? [index] : []), memoryCollection(held)];
  const collectionOf = pageCollections();
  return {
    services: webs.flatMap((web) => web.services),
    documents: held.length + (index?.documents ?? 0),
    worstCostUsd: webs[0]?.worstCostUsd,
    prepare() {
      for (const web of webs) web.prepare?.();
    },
    async search(query, signal) {
      signal.throwIfAborted();
      const found = await Promise.all(webs.map((web) => web.search(query, signal)));
      const pages = withoutNeedlessSnippets(found.flatMap((findings) => findings.pages));
      const ranked = await (options.ranker ?? rankByWords)(query, [...collections, ...pages.map(collectionOf)]);
      return {
        excerpts: selectExcerpts(ranked, query.limit),
        failures: found.flatMap(({ failures }) => failures),
        costUsd: found[0]?.costUsd,
        unsureUsd: found[0]?.unsureUsd,
      };
    },
    async close() {
      index?.close();
      await Promise.all(webs.map((web) => web.close()));
    },
  };
}

/** The named services come first. Only they can cost money. */
async function openWebs({ services, search, web, notify }: EvidenceOptions): Promise<Web[]> {
  const webs: Web[] = [];
  if (services.length > 0) webs.push((await import("./web/web.ts")).openWeb(services, { ...web, notify }));
  if (search) webs.push((await import("./own-search.ts")).openOwnSearch(search, web));
  return webs;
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

function withoutNeedlessSnippets(pages: Page[]): Page[] {
  const read = new Set(pages.filter((page) => !page.snippet).map((page) => page.location));
  return pages.filter((page) => !page.snippet || !read.has(page.location));
}

/** A page that several searches find is cut and counted once. */
function pageCollections(): (page: Page) => Collection {
  const known = new LRUCache<string, { text: string; collection: Collection }>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: ({ text }) => text.length + 1000,
  });
  return (page) => {
    const key = JSON.stringify({ ...page, text: undefined });
    const earlier = known.get(key);
    if (earlier?.text === page.text) return earlier.collection;
    const { location, title, date, retrievedAt, reliability, snippet } = page;
    const text = cleanText(page.text);
    const origin: Origin = { location, title, date, retrievedAt, reliability, kind: "web", sketch: sketchOf(text) };
    const collection = memoryCollection([{ origin, snippet, passages: prosePassages(text) }]);
    known.set(key, { text: page.text, collection });
    return collection;
  };
}

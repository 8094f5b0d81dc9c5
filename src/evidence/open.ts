import type { Origin } from "../record/evidence.ts";
import { partsOf } from "../record/intake.ts";
import { readTextDocument, readUrlDocument } from "./documents/read.ts";
import type { Evidence, Reranker } from "./evidence.ts";
import { FetchedPages } from "./fetched-pages.ts";
import { languagesOf } from "./languages.ts";
import type { SearchFunction } from "./own-search.ts";
import { lengthOfAll, memoryCollection } from "./rank/collection.ts";
import { rank } from "./rank/meaning.ts";
import { scoreByWords } from "./rank/score.ts";
import { selectExcerpts } from "./rank/select.ts";
import { readExact, readFrom } from "./read/direct.ts";
import { readRanked } from "./read/ranked.ts";
import { Reading } from "./read/reading.ts";
import { readRelated } from "./read/related.ts";
import { type Mask, maskDocument, masker } from "./secrets/mask.ts";
import { digestOf } from "./text/digest.ts";
import { isUrl } from "./text/kinds.ts";
import { sourceOf } from "./text/passages.ts";
import { sketchOf } from "./text/sketch.ts";
import type { Web, WebSettings } from "./web/web.ts";

export type { SearchFunction };

interface EvidenceOptions {
  /** Files, folders and URLs that the user trusts. */
  sources: string[];
  /** Trusted documents that are given in memory. They are never written to the index. */
  attachments: { name: string; text: string }[];
  unmasked?: boolean;
  services: string[];
  web: WebSettings;
  search?: SearchFunction;
  reranker?: Reranker;
  home: string;
  cwd: string;
  notify(message: string): void;
  signal?: AbortSignal;
}

/** Reads the user's documents and readies the search services. Any number of runs may share the result. */
export async function openEvidence(options: EvidenceOptions): Promise<Evidence> {
  // These hold nothing open until their first search, so a failure below leaves nothing to close.
  const mask = masker(options.home, !options.unmasked);
  const webs = await openWebs(options, mask);
  const held = await readHeldDocuments(options, mask);
  const paths = options.sources.filter((source) => !isUrl(source));
  const index = paths.length > 0 ? await (await import("./documents/index.ts")).openIndex(paths, options) : null;
  const own = [...(index ? [index] : []), memoryCollection(held.map(({ chunk }) => chunk))];
  const fetched = new FetchedPages();
  const digests = [
    ...(index?.digests ?? []),
    ...held.map(({ chunk, digest }): [string, string] => [chunk.origin.location, digest]),
  ];
  const withheld = [...(index ? [index.withheld] : []), ...held];
  return {
    services: webs.flatMap((web) => web.services),
    documents: digests.length,
    digests,
    withheld: { skipped: withheld.flatMap(({ skipped }) => skipped), masked: withheld.flatMap(({ masked }) => masked) },
    worstCostUsd: webs[0]?.worstCostUsd,
    languages: languagesOf(own),
    prepare(question) {
      for (const web of webs) web.prepare?.();
      scoreByWords({ text: question }, own);
    },
    async search(query, signal) {
      signal.throwIfAborted();
      const { kind = "search" } = query;
      const asked = kind === "search" && query.outward.trim() ? webs : [];
      const found = await Promise.all(asked.map((web) => web.search(query, signal)));
      const failures = found.flatMap((findings) => findings.failures);
      const cost = { costUsd: found[0]?.costUsd, unsureUsd: found[0]?.unsureUsd };
      const pages = fetched.collections(
        found.flatMap(({ pages }) => pages),
        query.pages,
      );
      const all = [...own, ...pages];
      const { readAll = 0 } = query;
      const fitsWhole = readAll > 0 && webs.length === 0 && lengthOfAll(own) <= readAll;
      const reading = new Reading(all, fitsWhole ? { ...query, read: readAll } : query);
      if (kind === "find") return { ...readExact(reading, all, query.text), failures };
      if (kind === "open") return { ...readFrom(reading, query.at), failures };
      if (kind === "related") return { ...readRelated(reading, own, query.text), failures };
      const { hits, ...how } = await rank(options.reranker, query, all, signal);
      if (query.read !== undefined) {
        const { isWhole, ...read } = readRanked(reading, own, hits);
        return { ...read, ...(isWhole && webs.length === 0 && { isWhole }), failures, ...cost, ...how };
      }
      const unread = hits.filter((hit) => !reading.has(hit));
      return { excerpts: selectExcerpts(unread, query.limit), failures, ...cost, ...how };
    },
    async close() {
      index?.close();
      await Promise.all(webs.map((web) => web.close()));
    },
  };
}

/** The named services come first. Only they can cost money. */
async function openWebs({ services, search, web, notify }: EvidenceOptions, mask: Mask): Promise<Web[]> {
  const webs: Web[] = [];
  if (services.length > 0) webs.push((await import("./web/web.ts")).openWeb(services, { ...web, notify }));
  if (search) webs.push((await import("./own-search.ts")).openOwnSearch(search, web, mask));
  return webs;
}

/** The trusted documents that are not files: uploads, and pages, which are read afresh each time. */
async function readHeldDocuments({ sources, attachments, web, signal }: EvidenceOptions, mask: Mask) {
  const retrievedAt = new Date().toISOString();
  const uploads = attachments.map(({ name, text }) => ({ location: name, ...readTextDocument(name, text) }));
  const pages = await Promise.all([...new Set(sources.filter(isUrl))].map((url) => readUrlDocument(url, web, signal)));
  // Two uploads may have one name, and a position must still name one passage.
  const counts = new Map<string, number>();
  const documents = await Promise.all(
    [...uploads, ...pages].map((read) => maskDocument(mask, read.location, { ...read, digest: digestOf(read.text) })),
  );
  return documents.map(({ location, date, digest, unread, masked, ...document }) => {
    const first = counts.get(location) ?? 0;
    const { title, passages } = sourceOf(location, document, first);
    counts.set(location, first + passages.length);
    const sketch = sketchOf(document.text);
    const origin: Origin = { location, title, date, retrievedAt, reliability: "high", kind: "trusted", sketch };
    return { chunk: { origin, snippet: false, passages }, digest, skipped: partsOf(location, unread), masked };
  });
}

import { LRUCache } from "lru-cache";
import type { Origin } from "../record/evidence.ts";
import { type Collection, memoryCollection } from "./rank/collection.ts";
import { cleanText, passagesOf } from "./text/passages.ts";
import { sketchOf } from "./text/sketch.ts";
import type { Page } from "./web/page.ts";

const REMEMBERED_CHARACTERS = 16_000_000;
/** A text that was fetched this long before another of its address is out of date. */
const OUTDATED_MS = 10 * 60_000;

/** One text of an address. A snippet, the page and each result of a search function are numbered on from each other. */
interface Version {
  page: Page;
  first: number;
  end: number;
  collection: Collection;
}

/** The pages that searches have found, each cut and counted once. */
export class FetchedPages {
  readonly #versions = new LRUCache<string, Version[]>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (versions) => versions.reduce((size, { page }) => size + page.text.length, 1000),
  });

  /** The pages that a search has just found, and those of the named locations that an earlier one did. */
  collections(found: Page[], earlier: string[] = []): Collection[] {
    const fresh = found.map((page) => this.#remember(page));
    const known = earlier.flatMap((location) => this.#versions.get(location) ?? []);
    const versions = [
      ...new Map([...fresh, ...known].map((one) => [`${one.first} ${one.page.location}`, one])).values(),
    ];
    const read = new Set(versions.filter(({ page }) => !page.snippet).map(({ page }) => page.location));
    return versions.filter(({ page }) => !page.snippet || !read.has(page.location)).map(({ collection }) => collection);
  }

  #remember(page: Page): Version {
    const versions = this.#versions.get(page.location) ?? [];
    const same = versions.find((known) => known.page.text === page.text && known.page.snippet === page.snippet);
    if (same?.page.retrievedAt === page.retrievedAt) return same;
    const first = same?.first ?? Math.max(0, ...versions.map(({ end }) => end));
    const { text: raw, snippet, ...about } = page;
    const text = cleanText(raw);
    const origin: Origin = { ...about, kind: "web", sketch: sketchOf(text) };
    const passages = passagesOf("page.md", text, first);
    const collection = memoryCollection([{ origin, snippet, passages }]);
    const version = { page, first, end: first + passages.length, collection };
    const oldest = Date.parse(page.retrievedAt) - OUTDATED_MS;
    const kept = versions.filter((known) => known !== same && Date.parse(known.page.retrievedAt) > oldest);
    this.#versions.set(page.location, [...kept, version]);
    return version;
  }
}

import type { Chunk, Collection } from "./rank/collection.ts";
import { languageOf } from "./text/language.ts";

const SAMPLED_DOCUMENTS = 30;
const LEAST_SHARE = 0.1;

const known = new WeakMap<Chunk, string | null>();

/** Null for code and tables. */
export function languageOfChunk(chunk: Chunk): string | null {
  if (!known.has(chunk)) {
    const prose = chunk.passages.flatMap(({ text, range }) => (range ? [] : text)).join(" ");
    known.set(chunk, prose ? languageOf(prose) : null);
  }
  return known.get(chunk) ?? null;
}

/** The languages of a sample of the documents, commonest first. Code counts as English. */
export function languagesOf(collections: Collection[]): string[] {
  const all = collections.flatMap((collection) => collection.locations.map((location) => ({ collection, location })));
  const sample = all.filter((_, index) => index % Math.ceil(all.length / SAMPLED_DOCUMENTS) === 0);
  const counts = new Map<string, number>();
  for (const { collection, location } of sample) {
    const [chunk] = collection.chunksFrom(location, 0);
    const language = chunk ? (languageOfChunk(chunk) ?? "en") : "und";
    if (language !== "und") counts.set(language, (counts.get(language) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= sample.length * LEAST_SHARE)
    .sort((a, b) => b[1] - a[1])
    .map(([language]) => language);
}

import type { Origin } from "../../record/evidence.ts";
import { areCopies } from "../../referee/sources.ts";
import type { Query } from "../evidence.ts";
import { lengthOf } from "../text/sections.ts";
import type { Passage } from "../text/span.ts";
import { termsOf, withSeries } from "../text/terms.ts";

const CHUNK_CHARACTERS = 1500;

/** Neighbouring passages of one source: the unit that is indexed, and that term statistics count. */
export interface Chunk {
  origin: Origin;
  snippet: boolean;
  /** Its place in the source. */
  position: number;
  passages: Passage[];
}

/** What a collection knows about a query's terms. */
export interface Matches {
  /** How many chunks the collection holds. */
  size: number;
  /** For each term, how many chunks hold it. */
  frequencies: number[];
  /** The chunks worth ranking. */
  chunks: Chunk[];
}

/** A collection of chunks: the index on disk, or documents in memory. */
export interface Collection {
  /** The length of all its passages. */
  characters: number;
  locations: string[];
  match(terms: string[], most: number): Matches;
  /** A source's chunks in order, from the one that holds the passage at `position`. */
  chunksFrom(location: string, position: number): Iterable<Chunk>;
  /** The chunks that hold these characters, in any case. */
  holding(word: string): Iterable<Chunk>;
}

/** A passage, and the chunk that says where it is from. */
export interface Located {
  chunk: Chunk;
  passage: Passage;
}

export function lengthOfAll(collections: Collection[]): number {
  return collections.reduce((sum, { characters }) => sum + characters, 0);
}

export function locatedIn(chunk: Chunk): Located[] {
  return chunk.passages.map((passage) => ({ chunk, passage }));
}

export function allowedBy(except: Query["except"] = []): (found: Pick<Chunk, "origin">) => boolean {
  // The user's own original may well resemble an altered copy, and is what would show the change.
  return ({ origin }) =>
    !except.some((barred) => (origin.kind === "web" ? areCopies(barred, origin) : barred.location === origin.location));
}

export function chunksOf(passages: Passage[]): Passage[][] {
  const chunks: Passage[][] = [];
  let room = 0;
  for (const passage of passages) {
    if (room <= 0) {
      chunks.push([]);
      room = CHUNK_CHARACTERS;
    }
    chunks.at(-1)?.push(passage);
    room -= passage.text.length;
  }
  return chunks;
}

/** The terms that a chunk is found by: those of what it stands under, and its own. */
export function chunkTerms(title: string, passages: Passage[]): { context: string[]; body: string[] } {
  const headings = new Set(passages.map((passage) => passage.heading));
  return {
    context: termsOf(withSeries([title, ...headings].join("\n"))),
    body: termsOf(passages.map((passage) => passage.text).join("\n")),
  };
}

/** BM25's inverse document frequency. */
export function rarity(frequency: number, size: number): number {
  return Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5));
}

export function memoryCollection(sources: { origin: Origin; snippet: boolean; passages: Passage[] }[]): Collection {
  const chunks = sources.flatMap((source) =>
    chunksOf(source.passages).map((passages, position) => ({ ...source, position, passages })),
  );
  const postings = new Map<string, Chunk[]>();
  for (const chunk of chunks) {
    const { context, body } = chunkTerms(chunk.origin.title, chunk.passages);
    for (const term of new Set([...context, ...body])) {
      const holders = postings.get(term);
      if (holders) holders.push(chunk);
      else postings.set(term, [chunk]);
    }
  }
  return {
    characters: sources.reduce((sum, { passages }) => sum + lengthOf(passages), 0),
    locations: [...new Set(sources.map(({ origin }) => origin.location))],
    chunksFrom: (location, position) =>
      chunks.filter(
        ({ origin, passages }) => origin.location === location && (passages.at(-1)?.position ?? 0) >= position,
      ),
    holding: (word) =>
      chunks.filter(({ passages }) => passages.some(({ text }) => text.toLowerCase().includes(word.toLowerCase()))),
    match(terms, most) {
      const holders = terms.map((term) => postings.get(term) ?? []);
      const scores = new Map<Chunk, number>();
      for (const list of holders) {
        const weight = rarity(list.length, chunks.length);
        for (const chunk of list) scores.set(chunk, (scores.get(chunk) ?? 0) + weight);
      }
      const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, most);
      return {
        size: chunks.length,
        frequencies: holders.map((list) => list.length),
        chunks: best.map(([chunk]) => chunk),
      };
    },
  };
}

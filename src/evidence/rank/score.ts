import type { Passage } from "../text/span.ts";
import { termsOf } from "../text/terms.ts";
import { type Chunk, type Matches, rarity } from "./shelf.ts";

export const WEIGHTS = {
  saturation: 0.9,
  length: 0.4,
  title: 2,
  heading: 1,
  neighbour: 0.15,
  local: 0.3,
  phrase: 0.2,
  source: 0.5,
  named: 0.5,
  kin: 0.4,
  opening: 0.03,
};

const LONGEST_QUERY = 4000;
const MOST_TERMS = 96;
/** Terms that begin with the same letters, this many, are probably forms of one word. */
const KIN_LETTERS = 4;
/** How a question is put, which says nothing of its subject. */
const FRAMING =
  /\b(?:true or false|yes or no|is it (?:true|correct|the case)|fact[ -]check)\b|참(?:인가요?|일까요?|입니까| 또는| 혹은)?[,/ ]*거짓\S*|사실(?:인가요?|입니까|일까요?)/gi;

export interface Scored {
  chunk: Chunk;
  passage: Passage;
  score: number;
}

/** The distinct terms of a query, in order. */
export function queryTerms(query: string): string[] {
  return [...new Set(termsOf(query.slice(0, LONGEST_QUERY).replace(FRAMING, " ")))].slice(0, MOST_TERMS);
}

/** How one piece of text matches the query. Arrays run over the query's terms. */
interface Reading {
  length: number;
  counts: number[];
  /** Where a term stands close after the one before it in the query. */
  paired: boolean[];
}

/**
 * Scores every passage of the matched chunks, best first; 0 means that it has nothing to do with the query.
 * The core is BM25F over a passage, its title, its headings and its neighbours.
 */
export function scorePassages(terms: string[], matches: Matches[]): Scored[] {
  const read = reader(terms);
  const chunks = matches.flatMap((match) => match.chunks).sort(inSourceOrder);
  const candidates = chunks.flatMap((chunk) =>
    chunk.passages.map((passage, index) => ({
      chunk,
      passage,
      opens: chunk.position === 0 && index === 0,
      body: read(passage.text),
      title: read(chunk.origin.title),
      heading: read(passage.heading),
    })),
  );

  const size = sum(matches, (match) => match.size);
  const weights = terms.map((_, term) => {
    const overall = rarity(
      sum(matches, (match) => match.frequencies[term] ?? 0),
      size,
    );
    // Among passages on the query's subject, the words that name the subject tell little.
    const holders = sum(candidates, ({ body, title }) => Number(has(body, term) || has(title, term)));
    return (1 - WEIGHTS.local) * overall + WEIGHTS.local * rarity(holders, candidates.length);
  });
  const weigh = (share: (term: number) => number) => sum(weights, (weight, term) => weight * share(term));
  const meanLength = sum(candidates, ({ body }) => body.length) / candidates.length || 1;

  const scored = candidates.map(({ chunk, passage, opens, body, title, heading }, index) => {
    const neighbours = [candidates[index - 1], candidates[index + 1]].filter(
      (other) => other?.chunk.origin.location === chunk.origin.location && other.passage.heading === passage.heading,
    );
    const stretch = 1 - WEIGHTS.length + (WEIGHTS.length * body.length) / meanLength;
    const words = weigh((term) => {
      const count =
        (body.counts[term] ?? 0) / stretch +
        (has(title, term) ? WEIGHTS.title : has(heading, term) ? WEIGHTS.heading : 0) +
        WEIGHTS.neighbour * sum(neighbours, (other) => Number(other && has(other.body, term)));
      return (count * (1 + WEIGHTS.saturation)) / (count + WEIGHTS.saturation);
    });
    const phrases = weigh((term) => Number(body.paired[term] || title.paired[term]));
    const shareOfTitle = sum(title.counts, Math.floor) / (title.length || 1);
    const named = shareOfTitle * weigh((term) => Number(has(title, term)));
    const relevant = terms.some((_, term) => has(body, term) || has(title, term) || has(heading, term));
    const score = (words + WEIGHTS.phrase * phrases + WEIGHTS.named * named) * (opens ? 1 + WEIGHTS.opening : 1);
    return { chunk, passage, score: relevant ? score : 0 };
  });

  // A source with one strong passage is likely to hold the rest of the answer, perhaps in other words.
  const best = new Map<string, number>();
  for (const { chunk, score } of scored) {
    best.set(chunk.origin.location, Math.max(score, best.get(chunk.origin.location) ?? 0));
  }
  for (const entry of scored) {
    if (entry.score > 0) entry.score += WEIGHTS.source * (best.get(entry.chunk.origin.location) ?? 0);
  }
  return scored.sort((a, b) => b.score - a.score);
}

function reader(terms: string[]): (text: string) => Reading {
  const places = new Map(terms.map((term, place) => [term, place]));
  const kin = new Map(terms.filter((term) => /^[a-z]{4}/.test(term)).map((term) => [term.slice(0, KIN_LETTERS), term]));
  const readings = new Map<string, Reading>();
  return (text) => {
    const known = readings.get(text);
    if (known) return known;
    const found = termsOf(text);
    const reading = { length: found.length, counts: terms.map(() => 0), paired: terms.map(() => false) };
    for (const [index, term] of found.entries()) {
      const place = places.get(term);
      if (place === undefined) {
        const relative = places.get(kin.get(term.slice(0, KIN_LETTERS)) ?? "");
        if (relative !== undefined) reading.counts[relative] ||= WEIGHTS.kin;
        continue;
      }
      reading.counts[place] = Math.floor(reading.counts[place] ?? 0) + 1;
      const before = terms[place - 1];
      if (before && (found[index - 1] === before || found[index - 2] === before)) reading.paired[place] = true;
    }
    readings.set(text, reading);
    return reading;
  };
}

function has(reading: Reading, term: number): boolean {
  return (reading.counts[term] ?? 0) >= 1;
}

/** Ties are settled by place, never by which shelf or page came first. */
function inSourceOrder(a: Chunk, b: Chunk): number {
  if (a.origin.location === b.origin.location) return a.position - b.position;
  return a.origin.location < b.origin.location ? -1 : 1;
}

function sum<Item>(items: Item[], value: (item: Item, index: number) => number): number {
  return items.reduce((total, item, index) => total + value(item, index), 0);
}

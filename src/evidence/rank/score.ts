import type { Query } from "../evidence.ts";
import type { Passage } from "../text/span.ts";
import { termsOf, withSeries } from "../text/terms.ts";
import { allowedBy, type Chunk, type Collection, type Located, type Matches, rarity } from "./collection.ts";
import { type Coverage, withCoverage } from "./coverage.ts";

/** Chosen on the tuning half of bench/retrieval.ts. */
const WEIGHTS = {
  /** BM25's k1 and b. */
  saturation: 0.9,
  length: 0.3,
  /** What a term counts for in these places, where one mention in the passage counts 1. */
  title: 4,
  heading: 0.6,
  neighbour: 0.08,
  kin: 0.55,
  /** The share of a term's weight that comes from its rarity among the candidates. */
  local: 0.3,
  /** In a handful of documents on one subject, no word of that subject is rare, yet each still counts. */
  least: 0.5,
  /** Bonuses, as shares of the weights of the terms concerned. */
  phrase: 0.2,
  wholeTitle: 0.5,
  /** Bonuses, as shares of the mean weight of a term. */
  introduction: 0.5,
  figure: 0.5,
};

/** How many chunks of each collection are ranked: more where there is more to read. */
const CANDIDATES = { least: 40, charactersEach: 100, most: 500 };
/** A passage with less than this share of the best score is not worth its tokens. */
const WEAKEST_SHARE = 0.25;
const LONGEST_QUERY = 4000;
const MOST_TERMS = 96;
const KIN_LETTERS = 4;
/** How a question is put, which says nothing of its subject. */
const FRAMING =
  /\b(?:true or false|yes or no|is it (?:true|correct|the case)|fact[ -]check)\b|참(?:인가요?|일까요?|입니까| 또는| 혹은)?[,/ ]*거짓\S*|사실(?:인가요?|입니까|일까요?)/gi;

/** They count as headings, and must not count again as text. */
export const LEADING_HEADINGS = /^(?:#{1,6} .*\n+)+/;
/** Years, and other numbers. */
const FIGURES = [/^(?:1\d|20)\d\d$/, /^(?!(?:1\d|20)\d\d$)\d/];

export interface Scored extends Located, Coverage {
  score: number;
}

/** The passages that are worth their tokens, of those that are sorted by score. */
export function strongOnes(scored: Scored[]): Scored[] {
  const weakest = (scored[0]?.score ?? 0) * WEAKEST_SHARE;
  return scored.filter(({ score }) => score > weakest);
}

/** A query without the way in which it is put. */
export function subjectOf(query: string): string {
  return query
    .slice(0, LONGEST_QUERY)
    .replace(FRAMING, " ")
    .replace(/^[\s:,]+/, "");
}

export function scoreByWords(
  { text, read = 0, except }: Pick<Query, "text" | "read" | "except">,
  collections: Collection[],
): Scored[] {
  const terms = queryTerms(text);
  const most = Math.min(Math.max(CANDIDATES.least, Math.ceil(read / CANDIDATES.charactersEach)), CANDIDATES.most);
  const matches = collections.map((collection) => collection.match(terms, most));
  return scorePassages(terms, matches, matches.flatMap(({ chunks }) => chunks).filter(allowedBy(except)));
}

/** The distinct terms of a query, in order. */
export function queryTerms(query: string): string[] {
  return [...new Set(termsOf(subjectOf(query)))].slice(0, MOST_TERMS);
}

/** How one piece of text matches the query. Arrays run over the query's terms. */
interface Reading {
  length: number;
  counts: number[];
  /** Where a term stands close after the one before it in the query. */
  paired: boolean[];
  /** For each of FIGURES, whether the text has one. */
  figures: boolean[];
}

/**
 * Scores every passage of the matched chunks, best first; 0 means that it has nothing to do with the query.
 * The core is BM25F over a passage, its title, its headings and its neighbours.
 */
export function scorePassages(terms: string[], matches: Matches[], chunks: Chunk[]): Scored[] {
  const read = reader(terms);
  const candidates = chunks.toSorted(inSourceOrder).flatMap((chunk) =>
    analysed(chunk).map(({ passage, introduces, body, title, heading, path }) => ({
      chunk,
      passage,
      introduces,
      body: read(body),
      title: read(title),
      heading: read(heading),
      path: read(path),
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
    return WEIGHTS.least + (1 - WEIGHTS.local) * overall + WEIGHTS.local * rarity(holders, candidates.length);
  });
  const weigh = (share: (term: number) => number) => sum(weights, (weight, term) => weight * share(term));
  const typicalWeight = weigh(() => 1) / terms.length;
  const asked = figuresIn(terms);
  const meanLength = sum(candidates, ({ body }) => body.length) / candidates.length || 1;

  const scored = candidates.map(({ chunk, passage, introduces, body, title, heading, path }, index) => {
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
    // What refutes a year or an amount states another one.
    const sameKindOfFigure = asked.some((wanted, kind) => wanted && body.figures[kind]);
    const hints = WEIGHTS.introduction * Number(introduces) + WEIGHTS.figure * Number(sameKindOfFigure);
    const score = words + WEIGHTS.phrase * phrases + WEIGHTS.wholeTitle * named + hints * typicalWeight;
    const above = terms.map((_, term) => has(title, term) || has(heading, term) || has(path, term));
    return { chunk, passage, score: relevant ? score : 0, above, within: terms.map((_, term) => has(body, term)) };
  });
  return withCoverage(scored, terms, weights).sort((a, b) => b.score - a.score);
}

/** What no query changes about a passage. Its parts are given as terms. */
interface Analysis extends Record<"body" | "title" | "heading" | "path", string[]> {
  passage: Passage;
  introduces: boolean;
}

const analyses = new WeakMap<Chunk, Analysis[]>();

function analysed(chunk: Chunk): Analysis[] {
  const known = analyses.get(chunk);
  if (known) return known;
  const { origin, position, passages } = chunk;
  const [title, path] = [termsOf(origin.title), termsOf(origin.kind === "trusted" ? origin.location : "")];
  const headings = new Map(passages.map(({ heading }) => [heading, termsOf(withSeries(heading))]));
  const analysis = passages.map((passage, index) => ({
    passage,
    introduces: (position === 0 && index === 0) || defines(passage.text, origin.title),
    body: termsOf(passage.text.replace(LEADING_HEADINGS, "")),
    title,
    heading: headings.get(passage.heading) ?? [],
    path,
  }));
  analyses.set(chunk, analysis);
  return analysis;
}

function reader(terms: string[]): (found: string[]) => Reading {
  const places = new Map(terms.map((term, place) => [term, place]));
  const kin = new Map(terms.map((term, place) => [familyOf(term), place]));
  kin.delete(null);
  const readings = new Map<string[], Reading>();
  return (found) => {
    const known = readings.get(found);
    if (known) return known;
    const reading = {
      length: found.length,
      counts: terms.map(() => 0),
      paired: terms.map(() => false),
      figures: figuresIn(found),
    };
    for (const [index, term] of found.entries()) {
      const place = places.get(term);
      if (place === undefined) {
        const relative = kin.get(familyOf(term));
        if (relative !== undefined) reading.counts[relative] ||= WEIGHTS.kin;
        continue;
      }
      reading.counts[place] = Math.floor(reading.counts[place] ?? 0) + 1;
      const before = terms[place - 1];
      if (before && (found[index - 1] === before || found[index - 2] === before)) reading.paired[place] = true;
    }
    readings.set(found, reading);
    return reading;
  };
}

function figuresIn(terms: string[]): boolean[] {
  const numbers = terms.filter((term) => /^\d/.test(term));
  return FIGURES.map((figure) => numbers.some((number) => figure.test(number)));
}

/** Whether a passage says what its source's subject is, as in "The Nile is a river". */
function defines(text: string, title: string): boolean {
  const verb = text.search(/ (?:is|are|was|were) (?:an?|the) /);
  if (verb < 0) return false;
  const subject = termsOf(text.slice(0, verb).replace(LEADING_HEADINGS, "")).slice(0, 6);
  const name = termsOf(title.replace(/\(.*/, ""));
  return name.length > 0 && name.every((term) => subject.includes(term));
}

/** Words that begin alike are probably forms of one word, and years that do are of one decade. */
function familyOf(term: string): string | null {
  if (/^\d/.test(term)) return FIGURES[0]?.test(term) ? term.slice(0, 3) : null;
  return term.length >= KIN_LETTERS ? term.slice(0, KIN_LETTERS) : null;
}

function has(reading: Reading, term: number): boolean {
  return (reading.counts[term] ?? 0) >= 1;
}

/** Ties are settled by place, never by which collection or page came first. */
function inSourceOrder(a: Chunk, b: Chunk): number {
  if (a.origin.location === b.origin.location) return a.position - b.position;
  return a.origin.location < b.origin.location ? -1 : 1;
}

function sum<Item>(items: Item[], value: (item: Item, index: number) => number): number {
  return items.reduce((total, item, index) => total + value(item, index), 0);
}

import type { Query, Reranker } from "../evidence.ts";
import { languageOfChunk } from "../languages.ts";
import { allowedBy, type Collection, lengthOfAll, locatedIn } from "./collection.ts";
import { LEADING_HEADINGS, type Scored, scoreByWords, strongOnes, subjectOf } from "./score.ts";

/** Chosen on the tuning half of bench/retrieval.ts. */
const RERANKED = 50;
/** What the best score by words adds to a logit. */
const WORDS_WEIGHT = 2;
/** The model reads passages that have no word of the query, in collections of at most this many characters in all. */
const READ_WHOLE = 12_000;
/** Such a passage, or one that is weak by its words, is a hit from this logit on. Unrelated text gets about -11. */
const RELEVANT = -8;

/** The hits, best first: by meaning where the model is here or may be fetched, and otherwise by words. */
export async function rank(
  reranker: Reranker | undefined,
  query: Query,
  collections: Collection[],
  signal: AbortSignal,
): Promise<{ hits: Scored[]; wordsOnly?: true }> {
  const byWords = scoreByWords(query, collections);
  // With room for everything and its headings, the order decides nothing.
  const allFits = query.read !== undefined && 2 * lengthOfAll(collections) <= query.read;
  if (!reranker || allFits || !(query.mayDownload || reranker.isStored())) return { hits: strongOnes(byWords) };
  const score = (subject: string, texts: string[]) => reranker.score(subject, texts, signal);
  try {
    return { hits: await reranked(byWords, query, collections, score) };
  } catch {
    signal.throwIfAborted();
    return { hits: strongOnes(byWords), wordsOnly: true };
  }
}

/** Reorders the best passages by words with a model that reads each beside the query. It knows English prose only. */
async function reranked(
  byWords: Scored[],
  query: Query,
  collections: Collection[],
  score: (subject: string, texts: string[]) => Promise<number[]>,
): Promise<Scored[]> {
  const strong = new Set(strongOnes(byWords));
  const subject = subjectOf(query.text)
    .replace(/\S*[^\P{L}\p{sc=Latin}\p{sc=Greek}]+\S*/gu, "")
    .trim();
  const candidates = [...byWords.slice(0, RERANKED), ...unmatched(query, collections, byWords.slice(0, RERANKED))];
  const english = candidates.filter(({ chunk }) => languageOfChunk(chunk) === "en");
  // One English word in a Korean question is a name, which words find better.
  if (!/\p{L}.*\s.*\p{L}/su.test(subject) || english.length === 0) return [...strong];

  const logits = await score(subject, english.map(textOf));
  const best = byWords[0]?.score || 1;
  const read = new Map(english.map((hit, index) => [hit, logits[index] ?? -Infinity]));
  const worth = (hit: Scored) => (read.get(hit) ?? 0) + (WORDS_WEIGHT * hit.score) / best;
  const reordered = english.toSorted((a, b) => worth(b) - worth(a));
  // What the model cannot read keeps its place.
  const ranked = candidates.map((hit) => (read.has(hit) ? (reordered.shift() ?? hit) : hit));
  const isRanked = new Set(candidates.map(keyOf));
  return [...ranked, ...byWords.filter((hit) => !isRanked.has(keyOf(hit)))]
    .filter((hit) => strong.has(hit) || (read.get(hit) ?? -Infinity) >= RELEVANT)
    .map((hit, place) => ({ ...hit, score: 1 / (place + 1) }));
}

function textOf({ chunk, passage }: Scored): string {
  return `${chunk.origin.title}: ${passage.text.replace(LEADING_HEADINGS, "")}`;
}

function keyOf({ chunk, passage }: Scored): string {
  return `${passage.position} ${chunk.origin.location}`;
}

function unmatched({ except }: Query, collections: Collection[], taken: Scored[]): Scored[] {
  if (lengthOfAll(collections) > READ_WHOLE) return [];
  const known = new Set(taken.map(keyOf));
  return collections
    .flatMap((collection) => collection.locations.flatMap((location) => [...collection.chunksFrom(location, 0)]))
    .filter(allowedBy(except))
    .flatMap(locatedIn)
    .map((located) => ({ ...located, score: 0, coverage: 0, scope: 0 }))
    .filter((hit) => !known.has(keyOf(hit)))
    .slice(0, 2 * RERANKED);
}

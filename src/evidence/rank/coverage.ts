import { termsOf } from "../text/terms.ts";
import type { Located } from "./collection.ts";

/** Words that questions on any subject have. In technical text they are rare, and would pass for the subject. */
const GENERAL = new Set(
  termsOf(`all every each list name entry item thing mention say tell give show find explain describe summarize summarise
  summary overview need know want think like please help work use make get go happen mean really actually just still only
  also now here more most much many some other own same very good best better well way kind across against between
  through over under within without around per via up out off must might may new note document docs according
  모두 모든 전부 목록 나열 정리 요약 설명 알려줘 알려 주세요 항목 내용 언급`),
);
const GENERAL_WEIGHT = 0.1;

/** Shares of the most that any passage meets of a query. They tell what matches from what only has a word in common. */
export interface Coverage {
  /** What a list item meets by itself, or prose with its section, together with all that it stands under. */
  coverage: number;
  /** What its headings, title and path meet alone. */
  scope: number;
}

/** `above` and `within` say, for each term, whether the passage stands under it and whether it holds it. */
export function withCoverage<Hit extends Located & { above: boolean[]; within: boolean[] }>(
  hits: Hit[],
  terms: string[],
  rarities: number[],
): (Hit & Coverage)[] {
  // The root keeps one stray rare word from outweighing the rest.
  const weights = terms.map(
    (term, index) => Math.sqrt(rarities[index] ?? 0) * (GENERAL.has(term) ? GENERAL_WEIGHT : 1),
  );
  const weigh = (...places: boolean[][]) =>
    weights.reduce((sum, weight, term) => (places.some((place) => place[term]) ? sum + weight : sum), 0);
  const met = hits.map((hit, index) => {
    const isBeside = ({ chunk, passage }: Hit) =>
      chunk === hit.chunk && passage.section === hit.passage.section && passage.role !== "item";
    const reach = hit.chunk.passages.length;
    const sharesProse = isBeside(hit) && weigh(hit.within) > 0;
    const beside = sharesProse ? hits.slice(Math.max(0, index - reach), index + reach).filter(isBeside) : [];
    return weigh(hit.above, hit.within, ...beside.map(({ within }) => within));
  });
  const fullest = met.reduce((most, one) => Math.max(most, one), 0) || 1;
  return hits.map((hit, index) => ({
    ...hit,
    coverage: (met[index] ?? 0) / fullest,
    scope: weigh(hit.above) / fullest,
  }));
}

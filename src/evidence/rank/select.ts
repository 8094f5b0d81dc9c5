import type { Excerpt } from "../../record/evidence.ts";
import { excerptOf } from "../text/passages.ts";
import { underItsHeadings } from "../text/prose.ts";
import type { Located } from "./collection.ts";
import type { Scored } from "./score.ts";

/** Each passage taken from a source marks its others down by this factor, but never below the floor. */
const REPEAT_FACTOR = 0.95;
const REPEAT_FLOOR = 0.8;
/** Between near equals, a page that was read and a better publisher come first. */
const RELIABILITY_FACTOR = { high: 1, medium: 0.95, low: 0.85 };
/** The user's documents and the web each keep this share of the places, if they can fill it. */
export const RESERVED_SHARE = 1 / 3;

/** Picks from passages that are sorted by score: no repeats, several sources, and both documents and the web. */
export function selectExcerpts(scored: Scored[], limit: number): Excerpt[] {
  const left = new Set(scored);
  const mostOfAKind = Math.max(1, limit - Math.ceil(limit * RESERVED_SHARE));
  const taken: Scored[] = [];
  const [ofSource, ofKind] = [new Map<string, number>(), new Map<string, number>()];

  const worth = ({ chunk: { origin, snippet }, score }: Scored) =>
    score *
    RELIABILITY_FACTOR[snippet ? "low" : origin.reliability] *
    Math.max(REPEAT_FLOOR, REPEAT_FACTOR ** (ofSource.get(origin.location) ?? 0));

  while (taken.length < limit && left.size > 0) {
    const withRoom = [...left].filter(({ chunk }) => (ofKind.get(chunk.origin.kind) ?? 0) < mostOfAKind);
    const next = (withRoom.length > 0 ? withRoom : [...left]).reduce((a, b) => (worth(b) > worth(a) ? b : a));
    left.delete(next);
    if (taken.some((other) => repeats(next, other))) continue;
    taken.push(next);
    const { location, kind } = next.chunk.origin;
    ofSource.set(location, (ofSource.get(location) ?? 0) + 1);
    ofKind.set(kind, (ofKind.get(kind) ?? 0) + 1);
  }
  return taken.map(excerptAt);
}

/** The one form in which a passage of a source is returned, however it was reached. */
export function excerptAt({ passage, chunk: { origin, snippet } }: Located): Excerpt {
  return excerptOf(underItsHeadings(passage, origin.title), origin, snippet);
}

/** Only spacing and case are set aside: a sign or a digit can be the whole dispute. */
function repeats(candidate: Scored, taken: Scored): boolean {
  const plain = ({ passage }: Scored) => ` ${passage.text.toLowerCase().replace(/\s+/g, " ")} `;
  if (plain(taken).includes(plain(candidate))) return true;
  return candidate.chunk.origin.location === taken.chunk.origin.location && plain(candidate).includes(plain(taken));
}

import { withoutHeadings } from "../record/headings.ts";
import type { Passage, Source } from "../record/parts.ts";
import { byId, type State, sourceOf } from "../record/state.ts";
import { RELIABILITY } from "./rules.ts";
import { nearlySameText } from "./text/quotes.ts";

const COPY_OVERLAP = 0.5;

export function areCopies(a: Pick<Source, "location" | "sketch">, b: Pick<Source, "location" | "sketch">): boolean {
  if (a.location === b.location) return true;
  // The smallest hashes of the union are a fair sample of both texts' shingles.
  const size = Math.max(a.sketch.length, b.sketch.length);
  const sample = [...new Set([...a.sketch, ...b.sketch])].sort((x, y) => x - y).slice(0, size);
  const shared = sample.filter((hash) => a.sketch.includes(hash) && b.sketch.includes(hash));
  return size > 0 && shared.length >= COPY_OVERLAP * sample.length;
}

/** Groups items that are linked, directly or through others. */
function clusters<Item>(items: Item[], linked: (a: Item, b: Item) => boolean): Item[][] {
  return items.reduce<Item[][]>((groups, item) => {
    const joined = groups.filter((group) => group.some((member) => linked(member, item)));
    return [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), item]];
  }, []);
}

/** The sources behind some passages, with copies of one text as one. */
export function separateSources(state: State, passageIds: string[]): Source[][] {
  const sources = new Set(passageIds.map((id) => sourceOf(state, id)));
  return clusters([...sources], areCopies);
}

/** How many sources say it separately. Pages that differ but carry the same paragraph are still one witness. */
export function countWitnesses(state: State, passageIds: string[]): number {
  const passages = [...new Set(passageIds)].map((id) => byId(state.passages, id));
  const linked = (a: Passage, b: Passage) =>
    areCopies(sourceOf(state, a.id), sourceOf(state, b.id)) ||
    nearlySameText(withoutHeadings(a.text), withoutHeadings(b.text));
  return clusters(passages, linked).length;
}

export function reliabilityOf(state: State, passageId: string): number {
  return RELIABILITY[byId(state.passages, passageId).snippet ? "low" : sourceOf(state, passageId).reliability];
}

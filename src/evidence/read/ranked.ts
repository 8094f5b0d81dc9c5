import { type Collection, type Located, lengthOfAll } from "../rank/collection.ts";
import type { Scored } from "../rank/score.ts";
import { RESERVED_SHARE } from "../rank/select.ts";
import { LONGEST_RANGE } from "../text/code.ts";
import { oneInEachSection, type Read, type Reading } from "./reading.ts";

/** A passage matches when it meets this share of what the fullest one does of the query. The closest come first. */
const COVERAGE = { close: 0.9, matching: 0.72 };
/** An abstract or a function of this size says little in parts. */
const SHORT_SECTION = 3000;
/** The best section is read whole before all else, if it takes no more than this share of the budget. */
const BEST_SHARE = 0.5;
const LEADING = { hits: 5, share: 0.15 };

/** Reads around ranked passages: all of the user's sources if they fit, else what matches, then the rest of its sections. */
export function readRanked(reading: Reading, own: Collection[], ranked: Scored[]): Read {
  const hits = withoutCopies(ranked);
  const close = hits.filter(({ coverage }) => coverage >= COVERAGE.close);
  const matching = hits.filter(({ coverage }) => coverage >= COVERAGE.matching);
  const isWhole = readWhole(reading, own, hits);

  const best = close[0] ? reading.sectionOf(close[0]) : [];
  if (reading.fits(best, reading.budget * BEST_SHARE)) reading.take(best);
  // The best passages by rank may meet few of the query's words.
  for (const [place, hit] of hits.slice(0, LEADING.hits).entries()) {
    if (place === 0 || reading.fits([hit], reading.room * LEADING.share)) reading.take([hit]);
  }
  const spent = new Map<string, number>();
  // At first neither the documents nor the web may take the other's share.
  const isMixed = new Set(matching.map(({ chunk }) => chunk.origin.kind)).size > 1;
  for (const most of isMixed ? [reading.room * (1 - RESERVED_SHARE), Infinity] : [Infinity]) {
    for (const least of [COVERAGE.close, COVERAGE.matching]) {
      const begun = new Set<string>();
      for (const hit of matching.filter(({ coverage }) => coverage >= least)) {
        const list = `${hit.chunk.origin.location} ${hit.passage.section} ${hit.passage.heading}`;
        const { kind } = hit.chunk.origin;
        const before = reading.room + (spent.get(kind) ?? 0);
        if ((spent.get(kind) ?? 0) >= most || begun.has(list)) continue;
        // Where the headings are what matches, so does all that follows them.
        if (hit.scope >= least) {
          begun.add(list);
          reading.takeOn(under(reading.sectionOf(hit), hit));
        } else readAround(reading, hit);
        spent.set(kind, before - reading.room);
      }
    }
  }
  completeSections(reading, [...close, ...matching]);
  for (const hit of oneInEachSection(hits)) {
    if (!reading.take(reading.sectionOf(hit))) readAround(reading, hit);
  }
  return { ...reading.result([...close, ...matching]), ...(isWhole && { isWhole }) };
}

/** Takes the least that makes sense of a hit: a short section, or its paragraph or item and what that announces. */
export function readAround(reading: Reading, hit: Located): void {
  if (reading.room < hit.passage.text.length) return;
  const section = reading.sectionOf(hit);
  const roleAt = (index: number) => section[index]?.passage.role;
  const at = hit.passage.position - hit.passage.section;
  let [from, to] = [at, at + 1];
  while (from > 0 && roleAt(from) === "continuation") from--;
  while (roleAt(to) === "continuation") to++;
  const isItem = roleAt(from) === "item" || (from === 0 && roleAt(to) === "item");
  if (!isItem && reading.fits(section, SHORT_SECTION) && reading.take(section)) return;
  if (!reading.take(section.slice(from, to)) && !reading.take([hit])) return;
  if (!/[:：]\W*$/.test(section[to - 1]?.passage.text ?? "")) return;
  const end = section.findIndex(({ passage }, index) => index > to && passage.role === "paragraph");
  if (roleAt(from) !== "item") reading.takeOn(section.slice(to, end < 0 ? undefined : end));
}

/** Takes the hits' whole sections where they fit, then reads on in the first that did not. */
export function completeSections(reading: Reading, hits: Located[]): void {
  const [cut] = oneInEachSection(hits).filter((hit) => reading.room > 0 && !reading.take(reading.sectionOf(hit)));
  if (cut) reading.takeOn(reading.sectionOf(cut).slice(cut.passage.position - cut.passage.section));
}

function under(section: Located[], hit: Located): Located[] {
  return section.filter(({ passage }) => passage.heading.startsWith(hit.passage.heading));
}

function readWhole(reading: Reading, own: Collection[], hits: Located[]): boolean {
  if (lengthOfAll(own) - reading.skipped * LONGEST_RANGE > reading.budget) return false;
  const locations = new Set(own.flatMap((collection) => collection.locations));
  const bestFirst = hits.map(({ chunk }) => chunk.origin.location).filter((location) => locations.has(location));
  return reading.take([...new Set([...bestFirst, ...locations])].flatMap((location) => [...reading.from(location, 0)]));
}

/** Of a passage that several copies of a document hold, only the first counts. */
function withoutCopies(hits: Scored[]): Scored[] {
  const holders = new Map<string, string>();
  return hits.filter(({ chunk: { origin }, passage }) => {
    const key = `${origin.title}\n${passage.heading}\n${passage.text}`;
    if (!holders.has(key)) holders.set(key, origin.location);
    return holders.get(key) === origin.location;
  });
}

import type { Query } from "../evidence.ts";
import { type Collection, type Located, locatedIn } from "../rank/collection.ts";
import { completeSections, readAround } from "./ranked.ts";
import type { Read, Reading } from "./reading.ts";

const MOST_HITS = 2000;
const LONGEST_WORD = 40;
/** How many passages a text may run over on each side of its longest word. */
const NEIGHBOURS = 4;

const plain = (text: string) => text.normalize().toLowerCase().replace(/\s+/g, " ").trim();

/** Reads the sections that hold a text. Only case and spacing are set aside. */
export function readExact(reading: Reading, collections: Collection[], text: string): Read {
  const hits: Located[] = [];
  for (const hit of holders(reading, collections, plain(text))) if (hits.push(hit) === MOST_HITS) break;
  for (const hit of hits) readAround(reading, hit);
  completeSections(reading, hits);
  return reading.result(hits);
}

function* holders(reading: Reading, collections: Collection[], wanted: string): Generator<Located> {
  // The text may run over a line or a passage, which one word cannot.
  const longest = wanted.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
  const word = [...longest].slice(0, LONGEST_WORD).join("");
  if (!word) return;
  const [before, after] = [wanted.indexOf(word), wanted.length - wanted.indexOf(word)];
  for (const collection of collections) {
    for (const chunk of collection.holding(word)) {
      if (!reading.allows(chunk)) continue;
      for (const hit of locatedIn(chunk)) {
        const own = plain(hit.passage.text);
        const [first, last] = [own.indexOf(word), own.lastIndexOf(word)];
        const mayRunOver = first >= 0 && (first < before || last + after > own.length);
        if (own.includes(wanted) || (mayRunOver && withNeighbours(reading, hit, wanted.length).includes(wanted)))
          yield hit;
      }
    }
  }
}

/** A passage, and less than `reach` characters of its section on each side. */
function withNeighbours(reading: Reading, hit: Located, reach: number): string {
  const section = reading.sectionOf(hit);
  const at = hit.passage.position - hit.passage.section;
  const sides = [section.slice(Math.max(0, at - NEIGHBOURS), at), section.slice(at + 1, at + 1 + NEIGHBOURS)];
  const [above, below] = sides.map((side) => plain(side.map(({ passage }) => passage.text).join(" ")));
  return plain(`${above?.slice(1 - reach)} ${hit.passage.text} ${below?.slice(0, reach - 1)}`);
}

/** Reads a source on from a place in it. An address that was never fetched gives nothing. */
export function readFrom(reading: Reading, at: Query["at"]): Read {
  const [start] = at ? reading.from(at.location, at.position ?? at.section ?? 0) : [];
  if (!start) return reading.result([]);
  const { location } = start.chunk.origin;
  // A passage is read with what leads up to it, if there is room.
  reading.take(reading.sectionOf(start));
  reading.takeOn(reading.from(location, start.passage.position));
  return reading.result([start]);
}

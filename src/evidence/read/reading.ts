import type { Matched, Retrieval } from "../../record/evidence.ts";
import type { Query } from "../evidence.ts";
import { allowedBy, type Collection, type Located, locatedIn } from "../rank/collection.ts";
import { excerptAt } from "../rank/select.ts";

/** For a kind of query that always gives sections, when it names no budget. */
const USUAL_BUDGET = 12_000;
const MOST_MATCHED = 60;

export type Read = Omit<Retrieval, "failures">;

const keyOf = (location: string, position: number) => `${position} ${location}`;
const sectionKey = ({ chunk, passage }: Located) => keyOf(chunk.origin.location, passage.section);
const passageKey = ({ chunk, passage }: Located) => keyOf(chunk.origin.location, passage.position);
const sizeOf = (passages: Located[]) => passages.reduce((size, one) => size + excerptAt(one).text.length, 0);

/** The first hit in each section. */
export function oneInEachSection<Hit extends Located>(hits: Hit[]): Hit[] {
  const seen = new Set<string>();
  return hits.filter((hit) => !seen.has(sectionKey(hit)) && seen.add(sectionKey(hit)));
}

/** The passages that one query takes, within its budget. */
export class Reading {
  readonly budget: number;
  /** How many passages were read before. */
  readonly skipped: number;
  readonly allows: ReturnType<typeof allowedBy>;
  /** The characters that are left. */
  room: number;
  readonly #collections: Collection[];
  /** Passages that were taken or skipped. */
  readonly #had: Set<string>;
  /** By section, in the order in which the sections were first taken from. */
  readonly #taken = new Map<string, Located[]>();
  readonly #sections = new Map<string, Located[]>();

  constructor(collections: Collection[], { read = USUAL_BUDGET, skip = [], except }: Query) {
    this.budget = read;
    this.skipped = skip.length;
    this.room = read;
    this.allows = allowedBy(except);
    this.#collections = collections;
    this.#had = new Set(skip.map(({ location, position }) => keyOf(location, position)));
  }

  has(located: Located): boolean {
    return this.#had.has(passageKey(located));
  }

  /** A source's passages in order, from this position on. */
  *from(location: string, position: number): Generator<Located> {
    for (const collection of this.#collections) {
      for (const chunk of collection.chunksFrom(location, position)) {
        if (!this.allows(chunk)) break;
        yield* locatedIn(chunk).filter(({ passage }) => passage.position >= position);
      }
    }
  }

  sectionOf(hit: Located): Located[] {
    const known = this.#sections.get(sectionKey(hit));
    if (known) return known;
    const section: Located[] = [];
    for (const next of this.from(hit.chunk.origin.location, hit.passage.section)) {
      if (next.passage.section === hit.passage.section) section.push(next);
      else if (section.length > 0) break;
    }
    this.#sections.set(sectionKey(hit), section);
    return section;
  }

  /** Whether those of the passages that are new come to no more than this. */
  fits(passages: Located[], room: number): boolean {
    let cost = 0;
    return passages.every((one) => {
      if (!this.has(one)) cost += sizeOf([one]);
      return cost <= room;
    });
  }

  /** Takes all of these passages or none. */
  take(passages: Located[]): boolean {
    if (!this.fits(passages, this.room)) return false;
    for (const one of passages.filter((one) => !this.has(one))) {
      this.room -= sizeOf([one]);
      this.#had.add(passageKey(one));
      const taken = this.#taken.get(sectionKey(one));
      if (taken) taken.push(one);
      else this.#taken.set(sectionKey(one), [one]);
    }
    return true;
  }

  /** Takes these passages in order, as far as they fit. */
  takeOn(passages: Iterable<Located>): void {
    for (const one of passages) if (!this.take([one])) return;
  }

  /** What was taken, and how much of the sections of these hits. If they are too many to list, the unread ones stay. */
  result(hits: Located[]): Read {
    const inOrder = (a: Located, b: Located) => a.passage.position - b.passage.position;
    const excerpts = [...this.#taken.values()].flatMap((section) => section.sort(inOrder).map(excerptAt));
    const matched: Matched[] = [];
    for (const hit of oneInEachSection(hits)) {
      const section = this.sectionOf(hit);
      const read = section.every((one) => this.has(one));
      if (matched.length === MOST_MATCHED) {
        if (matched.some((one) => !one.read)) break;
        if (read) continue;
        matched.pop();
      }
      const { location, title } = hit.chunk.origin;
      const heading = section[0]?.passage.heading || title;
      matched.push({ location, section: hit.passage.section, heading, characters: sizeOf(section), read });
    }
    return { excerpts, matched };
  }
}

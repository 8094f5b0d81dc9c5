import type { Search } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { type Block, bullets, joined, line, list, place, section } from "../document.ts";
import { describeFound, describeSource } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { reference, speaker } from "./pieces.ts";

/** What was looked up, and what it came to. */
export function searchesMade(scene: Scene, searches: Search[]): Block[] {
  const { record, labels } = scene;
  if (searches.length === 0) return [];
  const found = (passages: string[]) => describeFound(passages, record.passages, labels);
  const summary = [labels.amount.searches(searches.length), found(searches.flatMap(({ passages }) => passages))];
  const lines = searches.map(({ by, query, passages }) =>
    joined([by && speaker(scene, by), `“${query}”`, found(passages)], " · "),
  );
  return [{ type: "fold", summary: joined(summary, " · "), blocks: bullets(lines, "small") }];
}

/** By source, since the passages may be hundreds. */
export function factBase(scene: Scene): Block[] {
  const { record, events, labels, words } = scene;
  const searches = record.searches.filter(({ round }) => round === 0);
  const passages = record.facts.map(({ passage }) => byId(record.passages, passage));
  const lines = [...new Map(passages.map((passage) => [passage.source, passage])).values()].map((passage) => {
    const source = byId(record.sources, passage.source);
    const count = labels.amount.facts(passages.filter((other) => other.source === source.id).length);
    const title = source.title !== source.location && source.title;
    return joined([title, place(source.location), describeSource({ passage, source }, labels), count], " · ");
  });
  const isBare = searches.length > 0 && passages.length === 0 && events.some(({ type }) => type === "grounded");
  const blocks = [
    ...searchesMade(scene, searches),
    ...bullets(lines, "small"),
    ...line("faint", isBare && words.noFacts),
  ];
  return section(labels.section.facts, blocks, { id: "facts", note: words.factsNote });
}

/** Every passage that the sections before it cite. */
export function sources(scene: Scene): Block[] {
  const { citations, labels, words, live } = scene;
  const items = [...citations.values()].map((cited) => ({
    marker: `[${cited.number}]`,
    blocks: reference(scene, cited),
  }));
  return section(labels.field.sources, live ? [] : list(items, "stack"), { id: "sources", note: words.sourcesNote });
}

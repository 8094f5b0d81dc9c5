import { nearestHeading } from "../../record/headings.ts";
import type { Search } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { type Citation, locationOf, runsOf } from "../citations.ts";
import { type Block, bullets, joined, line, list, paragraph, place, section, styled } from "../document.ts";
import { linkTo } from "../inert.ts";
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

/** Where the citations so far are from, without their text. Prose is listed by section, and code by file with its lines. */
export function placesCited({ citations, labels }: Scene): Block[] {
  const cited = [...citations.values()];
  const LINES = /:(\d+(?:-\d+)?)$/;
  const fileOf = ({ passage, source }: Citation) => passage.lines?.replace(LINES, "") ?? source.location;
  const headingOf = ({ passage }: Citation) => (passage.lines ? "" : nearestHeading(passage.text));
  const keyOf = (one: Citation) => `${fileOf(one)}\n${headingOf(one)}`;
  const items = [...new Map(cited.map((one) => [keyOf(one), one]))].map(([key, one]) => {
    const [file, heading] = [fileOf(one), headingOf(one)];
    const same = cited.filter((other) => keyOf(other) === key);
    const numbers = [...runsOf(same.map(({ number }) => number)).values()];
    const lines = linkTo(one.source.location)
      ? []
      : same.flatMap(({ passage }) => LINES.exec(passage.lines ?? "")?.[1] ?? []);
    const where = lines.length
      ? [place(`${file}:${lines[0]}`), lines.slice(1).map((range) => `, ${range}`)]
      : place(locationOf(one));
    return {
      blocks: [
        paragraph(
          `[${numbers.join(", ")}] `,
          where,
          heading && ` · “${heading}”`,
          styled("faint", ` · ${describeSource(one, labels)}`),
        ),
      ],
    };
  });
  return section(labels.field.sources, list(items));
}

// An answer's sentences as paragraphs, lists, tables and code, with their citations and marks.
import { cellsOf, inBlocks, inItems, isFraming } from "../../record/answer-text.ts";
import { withoutHeadings } from "../../record/headings.ts";
import { byId } from "../../record/state.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { type Block, type Inline, joined, line, list, paragraph, styled, table, tag } from "../document.ts";
import type { Scene } from "../scene.ts";
import { fileOf, namedPlaces } from "./named-places.ts";
import { cites, spoken, spokenPart } from "./pieces.ts";

export type Sentence = Verdict["sentences"][number];

/** A lead may rest on all that follows it, which has its own citations. */
const MOST_LEAD_CITATIONS = 4;

const MOST_FILES_AT_ONCE = 6;

/** An item that is quoted from a list comes with that list's bullet. */
const BULLET = /^[-*•] (?=\p{L}|`)/u;

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();

function isQuotation({ record }: Scene, { text, passages }: Sentence): boolean {
  return passages.some((id) => squeezed(withoutHeadings(byId(record.passages, id).text)) === squeezed(text));
}

/** What follows the models' own inference or advice. */
export const OWN = "†";

export function isOwn({ record, verdict, citesPlaces }: Scene, { claim, text, form, status }: Sentence): boolean {
  const statesNothing = isFraming(form) || text.endsWith(":");
  const isAmongFacts = verdict?.sentences.some((other) => other.status === "verified") === true;
  // A lead, and all that a review says of code, is plainly a conclusion. A short report marks only what nobody checked.
  const isPlain = citesPlaces || form === "lead" || verdict?.allFindings.some(({ severity }) => severity);
  const isInferred = status === "verified" && !isPlain && byId(record.claims, claim).kind === "reasoning";
  return isAmongFacts && !statesNothing && (isInferred || status === "reasoning");
}

function mostCited({ verdict }: Scene, { form }: Sentence): number | undefined {
  const hasBody = verdict?.sentences.some((other) => other.form !== "lead" && other.status === "verified");
  return form === "lead" && hasBody ? MOST_LEAD_CITATIONS : undefined;
}

export function isDisputed({ record, verdict }: Scene, { claim, form }: Sentence): boolean {
  const stated = [claim, ...(byId(record.claims, claim).covers ?? [])];
  const disputed = verdict?.allFindings.filter(({ standing }) => standing === "disputed") ?? [];
  return form !== "lead" && disputed.some(({ claims }) => claims.some((id) => stated.includes(id)));
}

function marks(scene: Scene, sentence: Sentence): Inline {
  const { record, labels, words } = scene;
  const { status, claim } = sentence;
  const said = byId(record.claims, claim);
  return [
    isOwn(scene, sentence) && styled("faint", OWN),
    status === "verified" && !scene.citesPlaces && cites(scene, said, mostCited(scene, sentence)),
    status === "unverified" && [" ", tag("warn", labels.mark.unverified)],
    isDisputed(scene, sentence) && [" ", tag("warn", words.standing.disputed)],
  ];
}

/** Stands at both ends of what is bold. */
const BOLD = "\0";

function withBold({ record }: Scene, { text, claim }: Sentence): string {
  const cuts = byId(record.claims, claim).stress?.flat() ?? [];
  return [0, ...cuts].map((cut, index) => text.slice(cut, cuts[index]).replaceAll(BOLD, "")).join(BOLD);
}

const stressed = (text: string): Inline =>
  text.split(BOLD).map((part, index) => spokenPart(part, undefined, index % 2 ? "strong" : "plain"));

function written(scene: Scene, sentence: Sentence): Inline {
  return [stressed(withBold(scene, sentence).replace(BULLET, "")), marks(scene, sentence)];
}

type Places = (sentences: Sentence[]) => Inline;

function tableOf(scene: Scene, sentences: Sentence[], places: Places): Block[] {
  const width = Math.max(...sentences.map(({ text }) => cellsOf(text).length));
  const padded = (row: string) => Array.from({ length: width }, (_, column) => cellsOf(row)[column] ?? "");
  const head = sentences.find(({ form }) => form === "columns");
  const rows = sentences
    .filter((sentence) => sentence !== head)
    .map((row) =>
      padded(withBold(scene, row)).map((cell, column) => [
        [stressed(cell), column === width - 1 && [marks(scene, row), places([row])]],
      ]),
    );
  return table(padded(head?.text.replaceAll("`", "") ?? ""), rows);
}

function blockOf(scene: Scene, kind: string, sentences: Sentence[], places: Places): Block[] {
  const words = () => [
    joined(
      sentences.map((sentence) => written(scene, sentence)),
      " ",
    ),
    places(sentences),
  ];
  if (kind === "table") return tableOf(scene, sentences, places);
  if (kind === "code") return sentences.map(({ text }) => ({ type: "code", text }));
  if (kind === "heading") return [{ type: "subheading", text: words() }];
  if (kind === "prose") return [paragraph(words())];
  if (kind === "alone")
    return sentences.map((one) => ({
      type: "quotation",
      text: ["“", spoken(one.text), "”", marks(scene, one), places([one])],
    }));
  const items = inItems(sentences).map((item, index) => ({
    marker: kind === "steps" ? `${index + 1}.` : undefined,
    blocks: inBlocks(item).flatMap((inner) => blockOf(scene, inner.kind, inner.sentences, places)),
  }));
  return list(items, "items");
}

export function blocksOf(scene: Scene, all: Sentence[], places: Places = () => null): Block[] {
  return inBlocks(all, (one) => isQuotation(scene, one)).flatMap(({ kind, sentences }) =>
    blockOf(scene, kind, sentences, places),
  );
}

export function setOut(scene: Scene, all: Sentence[]): Block[] {
  // A review's lead sums up findings that each have their place.
  const sumsUp = all[0]?.form === "lead" && scene.verdict?.allFindings.some(({ place }) => place);
  if (!scene.citesPlaces || sumsUp) return blocksOf(scene, all);
  const starts = all.flatMap(({ form }, at) => (at === 0 || form === "heading" ? at : []));
  return starts.flatMap((start, index) => citedByName(scene, all.slice(start, starts[index + 1])));
}

/** A source's name after an inference would seem to say that the source draws it, so facts are cited where there are any. */
function citedByName(scene: Scene, part: Sentence[]): Block[] {
  const { record, verdict, words } = scene;
  const isFact = ({ claim, passages }: Sentence) => passages.length > 0 && byId(record.claims, claim).kind === "fact";
  const isBare = !verdict?.sentences.some((sentence) => isFact(sentence) || sentence.form === "heading");
  const isCited = (sentence: Sentence) => isBare || isFact(sentence);
  const groundsOf = (some: Sentence[]) => some.filter(isCited).flatMap(({ passages }) => passages);
  // What stands under one heading is cited once, if it would name the same few files over and over.
  const { size: files } = new Set(groundsOf(part).map((id) => fileOf(scene, id)));
  const isOneParagraph = inBlocks(part).every(({ kind }, at) => kind === "heading" || (kind === "prose" && at < 2));
  const repeats = files > 0 && files <= MOST_FILES_AT_ONCE && part.filter(isCited).length > files;
  if (isOneParagraph || !repeats) return blocksOf(scene, part, (some) => namedPlaces(scene, groundsOf(some)));
  const sources = [styled("faint", `${words.source(files)}:`), namedPlaces(scene, groundsOf(part))];
  return [...blocksOf(scene, part), ...line("", sources)];
}

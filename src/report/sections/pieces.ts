import { withHeadingsRunIn, withoutHeadings } from "../../record/headings.ts";
import type { Claim, Level, Mark, Passage } from "../../record/parts.ts";
import { byId } from "../../record/state.ts";
import { type Citation, evidenceOf, locationOf, runsOf, withoutFalseCitations } from "../citations.ts";
import { type Block, group, type Inline, joined, line, place, type Span, styled, type Tone, tag } from "../document.ts";
import type { Words } from "../labels/words.ts";
import { describeMark, describeSetback, describeSource } from "../phrases.ts";
import type { Scene } from "../scene.ts";
import { steadyName } from "../speakers.ts";
import { namedPlaces } from "./named-places.ts";

const MARK_TONES: Record<Mark, Tone> = {
  supported: "good",
  partial: "warn",
  unsupported: "bad",
  contradicted: "bad",
  unchecked: "plain",
};

const LEVELS = { HIGH: ["good", 3], MEDIUM: ["warn", 2], LOW: ["bad", 1] } as const;

/** A level that is only agreement gets no colour, lest it pass for one that sources bear out. */
export function levelSpan(level: Level, text: string, words: Words, isChecked = true): Span {
  const [tone, lit] = LEVELS[level];
  return { text, style: isChecked ? tone : "plain", drawn: { as: "level", name: words.level[level], lit } };
}

/** Backticks that stand apart from any other, around one line of visible text. */
const TICKED = /((?<!`)`(?! )[^`\p{C}\p{Zl}\p{Zp}]+`(?!`))/u;

/** A part of a text that a model or the user wrote, with the spaces at its ends. */
export function spokenPart(text: string, look?: string, style: Span["style"] = "plain"): Span[] {
  return text.split(TICKED).flatMap((part, index): Span[] => {
    if (index % 2) return [styled("ticked", part)];
    return part ? [{ text: withoutFalseCitations(part), style, drawn: { as: "spoken", look } }] : [];
  });
}

export const spoken: typeof spokenPart = (text, ...how) => spokenPart(text.trim(), ...how);

/** The class that gives a seat its colour. */
export function hueOf({ record }: Scene, id: string): string {
  return `hue-${record.seats.findIndex((seat) => seat.id === id) + 1}`;
}

export function speaker(scene: Scene, id: string): Span {
  const { record, labels } = scene;
  const token = record.seats.some((seat) => seat.id === id) ? id : "§";
  return {
    text: steadyName(record, id, labels),
    style: "plain",
    drawn: { as: "speaker", token, hue: hueOf(scene, id) },
  };
}

/** A passage gets its number when it is first cited. */
function citationOf({ record, citations }: Scene, id: string): Citation {
  const passage = byId(record.passages, id);
  const citation = citations.get(id) ?? {
    number: citations.size + 1,
    passage,
    source: byId(record.sources, passage.source),
  };
  citations.set(id, citation);
  return citation;
}

function citedBy(scene: Scene, claim: Claim, most = Number.POSITIVE_INFINITY): Citation[] {
  const cited = [...new Set(evidenceOf(claim))].slice(0, most).map((id) => citationOf(scene, id));
  return [...new Set(cited)].sort((a, b) => a.number - b.number);
}

function markOf({ labels, words, live }: Scene, claim: Claim): Span {
  if (claim.kind === "reasoning" && claim.passages.length === 0) return tag("plain", labels.mark.reasoning);
  return tag(MARK_TONES[claim.mark], live && claim.markedBy === null ? words.checking : describeMark(claim, labels));
}

/** The numbers after a claim. A mark belongs to one pair of claim and passages, so each pair has a card of its own. */
export function cites(scene: Scene, claim: Claim, most?: number): Inline {
  const { words, cards } = scene;
  if (scene.citesPlaces) return namedPlaces(scene, evidenceOf(claim).slice(0, most));
  const cited = citedBy(scene, claim, most);
  const runs = runsOf(cited.map(({ number }) => number));
  return cited.map((citation): Span => {
    const { number, source } = citation;
    const [id, title] = [`cite-${claim.id}-${number}`, words.citation(number, source.title)];
    cards.set(id, {
      id,
      title,
      head: [`[${number}] ${words.markedBy[claim.markedBy ?? "nobody"]} `, markOf(scene, claim)],
      blocks: () => [
        ...reference(scene, citation, inContext(scene, citation)),
        ...line("cited-for", styled("faint", `${words.citedFor}: `), spoken(claim.text)),
      ],
    });
    const run = runs.get(number);
    return { text: run ? `[${run}]` : "", style: "plain", drawn: { as: "cite", number, card: id, title } };
  });
}

/** A claim with its citations, and how it fared. */
export function claimText(scene: Scene, id: string): Inline {
  const claim = byId(scene.record.claims, id);
  const setback = describeSetback(claim, scene.labels);
  return [spoken(claim.text), cites(scene, claim), " ", setback ? tag("warn", setback) : markOf(scene, claim)];
}

/** The place that stands above a quotation already names the file. */
const DIFF_HEADER = /^diff --git .*\n(?:(?:index|---|\+{3}) .*\n)*/;

function quotation({ passage, source }: Citation): Block {
  if (passage.lines) return { type: "code", text: passage.text.replace(DIFF_HEADER, "") };
  return { type: "quotation", text: withHeadingsRunIn(passage.text, source.title) };
}

/** A passage of prose between its neighbours, as far as the run read those. Code comes with its own surroundings. */
function inContext({ record }: Scene, citation: Citation): Block[] {
  const { source, position, lines } = citation.passage;
  const beside = (step: number) => {
    const isBeside = (other: Passage) => other.source === source && other.position === Number(position) + step;
    const passage = lines ? undefined : record.passages.find(isBeside);
    return group("around", passage ? [{ type: "quotation", text: withoutHeadings(passage.text) }] : []);
  };
  return [...beside(-1), ...group("cited", [quotation(citation)]), ...beside(1)];
}

/** A passage, and where it is from. */
export function reference({ labels }: Scene, citation: Citation, text = [quotation(citation)]): Block[] {
  const { title, location } = citation.source;
  const origin = [title !== location && title, place(locationOf(citation)), describeSource(citation, labels)];
  return group("reference", [...line("origin", joined(origin, " · ")), ...text]);
}

import { LIST_ITEM, type ListPlace, listPlaces } from "./lists.ts";
import { sentencesOf } from "./sentences.ts";
import { bounded, isBlank, type Line, linesOf, type Passage, type Piece, type Span } from "./span.ts";
import { tableHeads } from "./tables.ts";

export const LONGEST_PASSAGE = 500;
const MOST_SENTENCES = 3;
/** A passage shorter than this says too little alone, so it runs on into the next paragraph. */
const SHORT_PASSAGE = 100;
const LONGEST_HEADING = 200;

const HEADING_JOINT = " > ";
const HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^(?:={3,}|-{3,})\s*$/;
const FENCE = /^\s*(`{3,}|~{3,})/;
const TABLE_ROW = /^\s*\||\s\|\s.*\s\|\s|\S\t+\S/;

/** A paragraph, a list item, a heading, or one line of a table or of fenced code. */
interface Block extends Span {
  kind: "paragraph" | "heading" | "row" | "code";
  heading: string;
}

/**
 * Cuts plain text or Markdown into passages that cover it in order. A heading leads the passage below it, and a list
 * item stands alone.
 */
export function prosePassages(text: string): Piece[] {
  const passages: (Block & Pick<Piece, "role" | "columns"> & { sentences: number })[] = [];
  const blocks = blocksOf(linesOf(text));
  const places = listPlaces(text, blocks);
  const heads = tableHeads(text, blocks);
  let outline = "";
  for (const [at, block] of blocks.entries()) {
    if (block.kind !== "row") outline = block.heading;
    const place = places[at];
    const heading = [outline, ...(place?.leadIns ?? [])].filter(Boolean).join(HEADING_JOINT);
    const bordersItem = place ? place.starts : Boolean(places[at - 1]);
    const sentences = block.kind === "paragraph" ? sentencesOf(text, block) : [block];
    const pieces = sentences.flatMap((sentence) => bounded(text, sentence, LONGEST_PASSAGE));
    for (const [index, piece] of pieces.entries()) {
      let open = passages.at(-1);
      const fits = open && piece.end - open.start <= LONGEST_PASSAGE && open.sentences < MOST_SENTENCES;
      if (!open || !fits || (index === 0 && !runsOn(open, block, bordersItem))) {
        const role = index > 0 ? "continuation" : roleOf(block, place, open);
        const columns = heads[at] ?? undefined;
        // Spelt out, as a spread here takes a twentieth of the time of indexing.
        open = { start: piece.start, end: piece.end, heading, sentences: 0, kind: block.kind, role, columns };
        passages.push(open);
      }
      if (open.kind === "heading") open.heading = heading;
      if (block.kind === "paragraph" && !place) open.sentences++;
      open.end = piece.end;
      open.kind = block.kind;
    }
  }
  return passages.map(({ start, end, heading, role, columns }) => {
    const piece = { text: text.slice(start, end), heading, range: null, role };
    if (!columns || piece.text.includes(columns)) return piece;
    return { ...piece, columns, heading: [heading, columns].filter(Boolean).join(HEADING_JOINT) };
  });
}

function roleOf({ kind }: Block, place: ListPlace | null | undefined, above: Block | undefined): Piece["role"] {
  if (kind === "heading" && above?.kind !== "heading") return "opening";
  if (place?.starts || kind === "row") return "item";
  return place || kind === "code" || above?.kind === "heading" ? "continuation" : "paragraph";
}

function runsOn(open: Block, next: Block, bordersItem: boolean): boolean {
  if (open.kind === "heading") return true;
  if (next.kind === "heading" || bordersItem) return false;
  if (open.kind === next.kind && next.kind !== "paragraph") return true;
  return open.end - open.start < SHORT_PASSAGE;
}

/** Prose that is shown apart from its document keeps its headings: one may call it a myth, or name its columns. */
export function underItsHeadings(passage: Passage, title: string): Passage {
  if (passage.range) return passage;
  const shown = [title, ...passage.text.split("\n").map((line) => headingText(HEADING.exec(line)?.[2] ?? line))];
  const missing = passage.heading.split(HEADING_JOINT).filter((heading) => heading && !shown.includes(heading));
  return { ...passage, text: [...missing.map((heading) => `## ${heading}`), passage.text].join("\n\n") };
}

function headingText(line: string): string {
  return line
    .slice(0, LONGEST_HEADING)
    .replace(/\s#+\s*$/, "")
    .trim();
}

/** The text of the first heading, if one comes before any other text but a line or two. */
export function leadingHeading(text: string): string | null {
  const blocks = blocksOf(linesOf(text.slice(0, 2000))).slice(0, 4);
  return blocks.find((block) => block.kind === "heading")?.heading ?? null;
}

export function blocksOf(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  const outline: string[] = [];
  let heading = "";
  let columns: string | null = null;
  let fence: string | null = null;
  let paragraph: Block | null = null;
  let underline: Line | undefined;

  for (const [index, line] of lines.entries()) {
    if (line === underline) continue;
    const { start, end } = line;
    const above: Block | null = paragraph;
    paragraph = null;
    if (isBlank(line)) continue;

    const marker = FENCE.exec(line.text)?.[1];
    if (fence || marker) {
      blocks.push({ start, end, kind: "code", heading });
      if (!fence) fence = marker ?? null;
      else if (marker?.startsWith(fence)) fence = null;
      continue;
    }

    const marked = HEADING.exec(line.text);
    const below = lines[index + 1];
    // In reStructuredText a title has a line above it too.
    const isOverlined = above?.start === lines[index - 1]?.start && lines[index - 1]?.text === below?.text;
    underline =
      !marked && (!above || (isOverlined && below?.text[0] === "=")) && UNDERLINE.test(below?.text ?? "")
        ? below
        : undefined;
    if (marked || underline) {
      outline.length = (marked?.[1]?.length ?? (underline?.text.startsWith("=") ? 1 : 2)) - 1;
      outline.push(headingText(marked?.[2] ?? line.text));
      heading = outline.filter(Boolean).join(HEADING_JOINT);
      columns = null;
      const overline = underline && above ? blocks.pop() : undefined;
      blocks.push({ start: overline?.start ?? start, end: underline?.end ?? end, kind: "heading", heading });
    } else if (line.text.length <= LONGEST_PASSAGE && TABLE_ROW.test(line.text)) {
      columns ??= headingText(line.text);
      blocks.push({ start, end, kind: "row", heading: `${heading}${HEADING_JOINT}${columns}` });
    } else if (above && !LIST_ITEM.test(line.text)) {
      above.end = end;
      paragraph = above;
    } else {
      columns = null;
      paragraph = { start, end, kind: "paragraph", heading };
      blocks.push(paragraph);
    }
  }
  return blocks;
}

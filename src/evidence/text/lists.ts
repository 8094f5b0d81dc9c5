import { sentencesOf } from "./sentences.ts";
import type { Span } from "./span.ts";

export const LIST_ITEM = /^\s*(?:[-*+•·▪○※]|\d{1,3}[.)]|[가나다라마바사]\.|[①-⑳])\s/;
const ANNOUNCES = /[:：][*_]*$|\b(?:the following|as follows)\b|다음[과의 ]|아래[와의]/i;
const LONGEST_LEAD_IN = 200;

/** How a block stands in a list. */
export interface ListPlace {
  starts: boolean;
  /** The sentence that announces the list, then the opening of each item that it is nested in. */
  leadIns: string[];
}

/** For each block, its place in a list, or null. An indented block belongs to the item above it. */
export function listPlaces(text: string, blocks: (Span & { kind: string })[]): (ListPlace | null)[] {
  const sentences = (block: Span) =>
    sentencesOf(text, block).map(({ start, end }) => text.slice(start, end).replace(/\s+/g, " ").trim());
  let announcement: string[] = [];
  let open: { indent: number; opening: string }[] = [];
  return blocks.map((block, index) => {
    const words = text.slice(block.start, block.end);
    const indent = words.search(/\S/);
    const starts = block.kind === "paragraph" && LIST_ITEM.test(words);
    if (starts && open.length === 0) {
      const above = blocks[index - 1];
      const last = (above?.kind === "paragraph" && sentences(above).at(-1)) || "";
      announcement = ANNOUNCES.test(last) ? [last] : [];
    }
    open = block.kind === "heading" ? [] : open.filter((item) => item.indent < indent);
    if (!starts && open.length === 0) return null;
    const leadIns = [...announcement, ...open.slice(-2).map(({ opening }) => opening)].map(shortened);
    if (starts) open.push({ indent, opening: (sentences(block)[0] ?? "").replace(LIST_ITEM, "").trim() });
    return { starts, leadIns };
  });
}

/** The end of a lead-in says what follows, and its start says whether that is so. */
function shortened(leadIn: string): string {
  const half = LONGEST_LEAD_IN / 2;
  return leadIn.length > LONGEST_LEAD_IN ? `${leadIn.slice(0, half)}…${leadIn.slice(-half)}`.toWellFormed() : leadIn;
}

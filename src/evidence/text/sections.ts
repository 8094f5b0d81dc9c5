import type { Passage, Piece } from "./span.ts";

/** What stands under one heading is one section, up to this size. */
const LONGEST_WHOLE = 8000;
/** A longer stretch is divided once a part has this size: between paragraphs, or failing that inside one or a list. */
const DIVIDED_AT = { paragraph: 3000, continuation: 12_000, item: 30_000 };

export function lengthOf(pieces: { text: string }[]): number {
  return pieces.reduce((length, { text }) => length + text.length, 0);
}

/** Numbers the pieces of a source from `first`, in place, and groups them into sections. */
export function inSections(pieces: Piece[], first = 0): Passage[] {
  const stretches: Piece[][] = [];
  for (const piece of pieces) {
    if (piece.role === "opening" || stretches.length === 0) stretches.push([]);
    stretches.at(-1)?.push(piece);
  }
  let position = first;
  return stretches.flatMap((stretch) => {
    const isWhole = lengthOf(stretch) <= LONGEST_WHOLE;
    let section = position;
    let length = 0;
    let inList = false;
    return stretch.map((piece) => {
      const { role } = piece;
      if (role !== "continuation") inList = role === "item";
      if (!isWhole && role !== "opening" && length >= DIVIDED_AT[inList ? "item" : role]) {
        section = position;
        length = 0;
      }
      length += piece.text.length;
      return Object.assign(piece, { position: position++, section });
    });
  });
}

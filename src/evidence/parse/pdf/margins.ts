import { isPageNumber } from "../text.ts";
import type { Piece } from "./fragments.ts";

export interface Page {
  height: number;
  pieces: Piece[];
}

/** Of a page's height, at its top and at its foot. */
const MARGIN = 0.12;
const LEAST_REPEATS = 3;

export function isInMargin({ y }: Piece, height: number): boolean {
  return y < height * MARGIN || y > height * (1 - MARGIN);
}

/** A page's first and last line, if it stands in the margin and apart from the rest. */
function edgesOf(page: Page): Piece[] {
  const levels = page.pieces.map(({ y }) => y).sort((a, b) => a - b);
  return [levels, levels.toReversed()].flatMap((ys) => {
    const [edge = 0] = ys;
    const line = page.pieces.filter(
      (piece) => Math.abs(piece.y - edge) < piece.size / 2 && !piece.grid && isInMargin(piece, page.height),
    );
    const size = line[0]?.size ?? 0;
    const next = ys.find((y) => Math.abs(y - edge) >= size / 2) ?? Infinity;
    return Math.abs(next - edge) > size * 1.7 ? line : [];
  });
}

/**
 * Finds running heads and feet, which would cut sentences in two. Page numbers are `dropped`, and so are the repeats
 * of a line that never changes. One that changes anywhere says something about its page, and is set `aside`.
 */
export function runningLines(pages: Page[], bodySize: number): { dropped: Set<Piece>; aside: Set<Piece> } {
  const [dropped, aside] = [new Set<Piece>(), new Set<Piece>()];
  const edges = pages.flatMap((page, index) =>
    [...new Set(edgesOf(page))].filter(({ size }) => size <= bodySize * 1.15).map((piece) => ({ piece, index })),
  );
  // A page number keeps a fixed distance from the page's index.
  const numbers = edges.filter(({ piece }) => isPageNumber(piece.text));
  for (const group of groups(numbers, ({ piece, index }) => `${Number(/\d+/.exec(piece.text)) - index}`)) {
    if (group.length >= Math.min(LEAST_REPEATS, Math.max(2, pages.length)))
      for (const { piece } of group) dropped.add(piece);
  }
  const others = edges.filter(({ piece }) => !dropped.has(piece));
  for (const level of groups(others, ({ piece }) => `${Math.round(piece.y / 3)}`)) {
    const pageCount = new Set(level.map(({ index }) => index)).size;
    for (const group of groups(level, ({ piece }) => piece.text.replace(/\d+/g, ""))) {
      if (group.length < Math.min(LEAST_REPEATS, Math.max(2, pages.length))) continue;
      const isConstant =
        group.length >= Math.max(pageCount, LEAST_REPEATS) &&
        group.every(({ piece }) => piece.text === group[0]?.piece.text);
      for (const [index, { piece }] of group.entries()) (isConstant && index > 0 ? dropped : aside).add(piece);
    }
  }
  return { dropped, aside };
}

function groups<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const byKey = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!byKey.get(key)?.push(item)) byKey.set(key, [item]);
  }
  return [...byKey.values()];
}

import { type Cell, type Row, tableBlocks } from "../table.ts";
import { heading, paragraph, paragraphs } from "../text.ts";
import { commonest, type Grid, LIST_MARK, type Piece } from "./fragments.ts";
import { type Joiner, lineJoiner } from "./line-breaks.ts";
import { type Page, runningLines } from "./margins.ts";
import { type Band, bandsOf, gridOf, runsOf } from "./rows.ts";

/** A line this long, in times its font's size, may have ended because it was full. */
const FULL_LINE = 16;

/** Rebuilds paragraphs, headings and tables from where the fragments of a PDF's pages stand. */
export function layOut(pages: Page[]): string {
  const pieces = pages.flatMap((page) => page.pieces.flatMap((piece) => (piece.grid ? linesIn(piece.grid) : piece)));
  const bodySize = commonest(pieces.map(({ size, text }) => [Math.round(size), text.length]));
  const joined = lineJoiner(pieces.map(({ text }) => text));
  const { dropped, aside } = runningLines(pages, bodySize);
  const bodies = pages.map((page) => page.pieces.filter((piece) => !dropped.has(piece) && !aside.has(piece)));
  const leadings = bodies.map(leadingOf);
  const bands = bodies.flatMap((body, page) => bandsOf(body).map((cells): Band => ({ cells, page })));

  const blocks: Piece[] = [];
  let above: { line: Piece; page: number } | undefined;
  let pagesEnded = 0;
  /** A page's running lines follow its last paragraph or table, wherever that ends. */
  const endPages = (before: number) => {
    for (; pagesEnded < before; pagesEnded++)
      blocks.push(...(pages[pagesEnded]?.pieces.filter((piece) => aside.has(piece)) ?? []));
  };
  for (const run of runsOf(bands)) {
    const [{ page }] = run;
    for (const line of linesOf(run)) {
      const block = blocks.at(-1);
      const leading = above?.page === page ? leadings[page] : undefined;
      if (block?.grid && line.grid && leading === undefined && block.grid[0]?.length === line.grid[0]?.length) {
        block.grid = [...block.grid, ...line.grid];
      } else if (block && above && continues(above.line, line, leading)) {
        block.text = joined(block.text, line.text);
      } else {
        endPages(page);
        blocks.push({ ...line });
      }
      above = { line, page: run.at(-1)?.page ?? page };
    }
  }
  endPages(pages.length);
  return paragraphs(
    blocks.flatMap(({ text, size, grid, isIrregular }) => {
      if (grid) return tableBlocks(cellsOf(grid, joined), !isIrregular);
      const isHeading = size > bodySize * 1.15 && text.length < 150 && !/^[•▪◦●]/.test(text);
      return isHeading ? heading(size > bodySize * 1.5 ? 1 : 2, text) : paragraph(text);
    }),
  );
}

function linesIn(grid: Grid): Piece[] {
  return [...new Set(grid.flat())].flatMap((cell) => cell ?? []);
}

/** The usual distance between two lines. */
function leadingOf(lines: Piece[]): number {
  const drops = lines.map(({ y }, index) => Math.round(y - (lines[index - 1]?.y ?? y))).filter((drop) => drop > 0);
  return commonest(drops.sort((a, b) => a - b).map((drop) => [drop, 1]));
}

/** Several bands are a table. One band alone is a line with gaps, or text in columns. */
function linesOf(run: [Band, ...Band[]]): Piece[] {
  const [{ cells }] = run;
  const first = cells[0]?.[0];
  if (first && run.length > 1) {
    const grid = gridOf(run.map((band) => band.cells));
    const spans = grid.some((row) => row.some((cell, column) => cell && cell === row[column + 1]));
    return [{ ...first, text: "", grid, isIrregular: spans || grid[0]?.slice(1).includes(undefined) }];
  }
  if (!first || cells.length === 1 || cells.some((cell) => cell.length > 1)) return cells.flat();
  return [{ ...first, text: cells.map(([{ text }]) => text).join(" | ") }];
}

/** A PDF marks no header, but sets it in another font. */
function cellsOf(grid: Grid, joined: Joiner): Row[] {
  const bodyFont = commonest(linesIn(grid.slice(1).map((row) => row.slice(1))).map(({ font }) => [font, 1]));
  const cells = new Map<Piece[], Cell>();
  const cellOf = (lines: Piece[] | undefined) => {
    if (!lines?.length) return undefined;
    const text = lines.map((line) => line.text).reduce(joined);
    if (!cells.has(lines))
      cells.set(lines, { text, isHeader: /\p{L}|^\d{4}$/u.test(text) && lines[0]?.font !== bodyFont });
    return cells.get(lines);
  };
  return grid.map((row) => row.map(cellOf));
}

/** The first line of a page has no `leading`. */
function continues(above: Piece, line: Piece, leading: number | undefined): boolean {
  if ([above, line].some(({ grid, text }) => grid || text.includes(" | ")) || Math.abs(above.size - line.size) > 1)
    return false;
  const isFinished = /[.!?:;。]$/.test(above.text);
  const isFull = above.right - above.left > above.size * FULL_LINE;
  const isLower = /^\p{Ll}/u.test(line.text);
  if (/^[•▪◦●]/.test(line.text) || (LIST_MARK.test(line.text) && (isFinished || !isFull || LIST_MARK.test(above.text))))
    return false;

  const drop = (line.y - above.y) / line.size;
  // The top of the next column or page carries on an unfinished sentence.
  if (leading === undefined || drop <= 0) return !isFinished && (isFull || isLower);
  if (!isLower && above.right < line.right - line.size * (isFull ? FULL_LINE : 4)) return false;
  return drop <= Math.min(Math.max((leading / line.size) * 1.2, isFull && !isFinished ? 1.8 : 1.3), 2.5);
}

import type { Grid, Piece } from "./fragments.ts";

/** The lines of one cell, or of running text, from the top. */
export type Stack = [Piece, ...Piece[]];

/** Anything taller is a column of the page. */
const MOST_CELL_LINES = 12;

const bottomOf = (stack: Stack) => stack.at(-1) ?? stack[0];
const leftOf = (stack: Stack) => stack.reduce((least, { left }) => Math.min(least, left), Infinity);
const rightOf = (stack: Stack) => stack.reduce((most, { right }) => Math.max(most, right), -Infinity);

/** Groups a page's fragments into bands: a table's row, whose cells may wrap, or a single line. */
export function bandsOf(fragments: Piece[]): Stack[][] {
  const bands: Stack[][] = [];
  for (const piece of fragments) {
    const band = bands.at(-1) ?? [];
    const [before, cell] = [band.at(-2), band.at(-1)];
    const last = cell && bottomOf(cell);
    if (!cell || !last || last.grid || piece.grid) bands.push([[piece]]);
    else if (
      piece.left >= last.right &&
      piece.y < last.y + last.size * 0.7 &&
      piece.y > last.y - last.size * 1.3 * MOST_CELL_LINES
    ) {
      // The first cell shows only now that it is one. It reaches as far above this line as below it.
      const top = piece.y - Math.max(0, last.y - piece.y) - last.size * 0.7;
      const outside = before ? -1 : cell.findLastIndex((line) => line.y < top || line.right > piece.left);
      if (outside >= 0 && outside < cell.length - 1) bands.push([cell.splice(outside + 1) as Stack, [piece]]);
      else band.push([piece]);
    } else if (isBelow(piece, last) && (!before || piece.left >= rightOf(before))) cell.push(piece);
    else bands.push([[piece]]);
  }
  return bands.flatMap((band) => (band.length > 1 ? [band] : band.flat().map((line): Stack[] => [[line]])));
}

function isBelow(piece: Piece, above: Piece): boolean {
  const drop = (piece.y - above.y) / above.size;
  return drop >= 0.7 && drop < 1.6 && piece.left < above.right && piece.right > above.left;
}

export interface Band {
  cells: Stack[];
  page: number;
}

/** Whether a band is near enough to the one above to be the next row. A table may go on over a page's end. */
function follows(above: Band | undefined, band: Band): boolean {
  if (!above || above.page !== band.page) return above?.page === band.page - 1;
  const bottom = Math.max(...above.cells.map((cell) => bottomOf(cell).y));
  const drop = (Math.min(...band.cells.map(([top]) => top.y)) - bottom) / (band.cells[0]?.[0].size ?? 1);
  return drop > -1 && drop < 4;
}

/** The rows of each table together, and every other band alone. */
export function runsOf(bands: Band[]): [Band, ...Band[]][] {
  const runs: [Band, ...Band[]][] = [];
  for (const [index, band] of bands.entries()) {
    const run = runs.at(-1);
    const [first, second] = run?.[0].cells ?? [];
    const [line, below] = [band.cells[0]?.[0], bands[index + 1]];
    // A row may fill only one of its cells. A sentence or a caption parts two tables.
    const isOneCell =
      first &&
      second &&
      line &&
      (line.right < leftOf(second) || line.left > rightOf(first)) &&
      !/[.:]$|^(?:Table|표) /.test(line.text);
    const isRow =
      band.cells.length > 1 || (isOneCell && !line.grid && below && below.cells.length > 1 && follows(band, below));
    if (run && second && isRow && follows(bands[index - 1], band)) run.push(band);
    else runs.push([band]);
  }
  return runs;
}

interface Column {
  left: number;
  right: number;
}

/** Puts each cell in the columns that it stands in, so that an empty cell keeps its place. */
export function gridOf(bands: Stack[][]): Grid {
  const under = (columns: Column[], cell: Stack) =>
    columns.filter(({ left, right }) => left < rightOf(cell) && right > leftOf(cell));
  // The fullest rows say where the columns are. A cell of a shorter row may span several.
  const columns: Column[] = [];
  const fullest = bands.toSorted((a, b) => b.length - a.length);
  for (const band of fullest) {
    for (const cell of band) {
      const [left, right] = [leftOf(cell), rightOf(cell)];
      const [column, other] = under(columns, cell);
      if (!column) columns.push({ left, right });
      else if (!other && band.length === fullest[0]?.length) {
        Object.assign(column, { left: Math.min(left, column.left), right: Math.max(right, column.right) });
      }
    }
  }
  columns.sort((a, b) => a.left - b.left);
  const rows = bands.map((band) => {
    const row: Grid[number] = columns.map(() => undefined);
    for (const cell of band) {
      const covered = under(columns, cell).map((column) => columns.indexOf(column));
      const free = covered.filter((index) => !row[index]);
      for (const index of free) row[index] = cell;
      if (free.length === 0) row.findLast(Boolean)?.push(...cell);
    }
    return row;
  });
  // A name set to the left and figures set to the right make two columns that no row fills both of.
  for (let index = columns.length - 1; index > 0; index--) {
    if (rows.some((row) => row[index] && row[index - 1] && row[index] !== row[index - 1])) continue;
    for (const row of rows) row.splice(index - 1, 2, row[index - 1] ?? row[index]);
  }
  return rows;
}

import { LIMITS } from "./job.ts";

export interface Cell {
  text: string;
  /** Marked as a header, or set in bold. */
  isHeader?: boolean;
}

/** By column. A merged cell is one object in each place that it covers. */
export type Row = (Cell | undefined)[];

export interface TableLine {
  text: string;
  /** The index of its row. */
  row: number;
  /** Its cells are told apart by their places alone, as the table has no sure header. */
  isPlaced: boolean;
}

/** A longer row goes on in further lines, so that no passage has to cut it. */
const LONGEST_LINE = 480;
/** A row with more empty cells leaves them out: the others still have their names. */
const MOST_EMPTY_SHOWN = 8;
const MOST_HEADER_ROWS = 4;
const SAMPLED_ROWS = 20;
const VALUE = /^(?:\P{L}*$|\P{L}*\d|(?:yes|no|y|n|x|o|true|false|n\/a|예|아니[오요]|있음|없음|\[x\])$)/iu;
const YEAR = /^(?:19|20)\d\d년?$/;

export function checkCells(count: number): void {
  if (count > LIMITS.cells)
    throw new Error(`it has more than ${LIMITS.cells / 1e6} million cells. Split it into parts.`);
}

/** Puts each cell in the next free place of its row, as HTML does. */
export function placeCells(rows: (Cell & { across: number; down: number })[][]): Row[] {
  const grid: Row[] = rows.map(() => []);
  let places = 0;
  for (const [top, cells] of rows.entries()) {
    let left = 0;
    for (const cell of cells) {
      while (grid[top]?.[left]) left++;
      for (const row of grid.slice(top, top + cell.down)) {
        places += Math.max(cell.across, left + cell.across - row.length);
        checkCells(places);
        for (let column = left; column < left + cell.across; column++) row[column] = cell;
      }
    }
  }
  return grid;
}

/** A table as blocks of text. */
export function tableBlocks(rows: Row[], mayHaveHeader = true): string[] {
  const blocks: string[][] = [];
  let above: TableLine | undefined;
  for (const line of tableLines(rows, mayHaveHeader)) {
    // Rows without names stay together, under their first.
    if (line.isPlaced && above?.isPlaced) blocks.at(-1)?.push(line.text);
    else blocks.push([line.text]);
    above = line;
  }
  return blocks.map((lines) => lines.join("\n"));
}

/**
 * Each row with the names of its columns, so that it makes sense when quoted alone. A wrong name on a number is worse
 * than none, so where no row is plainly a header, every cell keeps its place instead.
 */
export function tableLines(given: Row[], mayHaveHeader = true): TableLine[] {
  const rows = withoutEmptyColumns(given);
  const lines: TableLine[] = [];
  let header: Row[] = [];
  let names: string[] = [];
  let mayStart = true;
  let widest = 0;
  let characters = 0;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] ?? [];
    const cells = filled(row);
    const add = (text: string, isPlaced = false) => {
      characters += text.length;
      if (characters > LIMITS.characters) throw new Error("its tables are too large. Split it into parts.");
      lines.push({ text, row: index, isPlaced });
    };
    const [first] = cells;
    if (!first) {
      mayStart = true;
    } else if (cells.length === 1 && row[0] === first && (row.at(-1) === first || (mayStart && names.length === 0))) {
      add(first.text.replace(/^(?=#|```|~~~)/, "\\"));
    } else if (!header.some((other) => other.every((cell, column) => cell?.text === row[column]?.text))) {
      // Notes may stand above a header, in fewer cells.
      mayStart ||= names.length === 0 && cells.length > widest;
      widest = Math.max(widest, cells.length);
      const found: Row[] =
        mayStart && mayHaveHeader ? headerOf(rows.slice(index, index + SAMPLED_ROWS), names.length > 0) : [];
      mayStart = false;
      if (found.length > 0) {
        header = found;
        names = row.map((_, column) =>
          textOf(
            found.map((each) => each[column]),
            " ",
          ),
        );
        index += found.length - 1;
      } else if (names.length > 0) for (const text of namedLines(row, names)) add(text);
      else add(placedLine(row), true);
    }
  }
  return lines;
}

function filled(row: Row): Cell[] {
  return [...new Set(row)].filter((cell): cell is Cell => Boolean(cell?.text));
}

function textOf(cells: Row, joint: string): string {
  return filled(cells)
    .map((cell) => escaped(cell.text))
    .join(joint);
}

function escaped(text: string): string {
  return text.includes("|") ? text.replaceAll("|", "\\|") : text;
}

/** A column counts if some cell begins in it. */
function withoutEmptyColumns(rows: Row[]): Row[] {
  const used = new Set<number>();
  for (const row of rows)
    row.forEach((cell, column) => void (cell?.text && cell !== row[column - 1] && used.add(column)));
  checkCells(used.size * rows.length);
  const columns = [...used].sort((a, b) => a - b);
  return rows.map((row) => columns.map((column) => row[column]));
}

/** The first rows, if they are a header: by their marks, or by being words that stand over values. */
function headerOf(rows: Row[], isBelowAnother: boolean): Row[] {
  const isValue = (cell?: Cell) => VALUE.test(cell?.text ?? "");
  const isName = (cell: Cell) => (!isValue(cell) || YEAR.test(cell.text)) && !cell.text.endsWith(":");
  const isMarked = (row: Row = []) =>
    filled(row.slice(1)).length > 0 && filled(row.slice(1)).every((cell) => cell.isHeader);
  const areNames = (row: Row = []) => filled(row).length > 1 && filled(row).every(isName);
  const groups = (row: Row = [], below: Row = []) =>
    row.some((cell, column) => cell?.text && cell === row[column + 1] && below[column] !== below[column + 1]);

  let count = 1;
  for (; count < MOST_HEADER_ROWS; count++) {
    const [above, row] = [rows[count - 1], rows[count]];
    const leavesGaps = filled(above ?? []).length < filled(row ?? []).length - 1;
    if (!(isMarked(row) || areNames(row)) || !(groups(above, row) || (leavesGaps && isMarked(row)))) break;
  }
  const [header, body] = [rows.slice(0, count), rows.slice(count).filter((row) => filled(row).length > 0)];
  if (body.length === 0) return [];
  // A bold row of totals is no header, and nor is the first row of a table that is all bold.
  if (header.every(isMarked) && !body.every(isMarked) && (!isBelowAnother || header.every(areNames))) return header;
  const last = header.at(-1) ?? [];
  // Two columns are as often labels and their values.
  if (filled(last).length < 3 || !header.every(areNames)) return [];
  const isComplete = last.every(
    (cell, column) => column === 0 || cell?.text || body.every((row) => !row[column]?.text),
  );
  const overValues = last.some((cell, column) => {
    const below = body.flatMap((row) => (row[column]?.text ? [row[column]] : []));
    return !isValue(cell) && below.length > 0 && below.filter(isValue).length >= below.length * 0.8;
  });
  return isComplete && overValues ? header : [];
}

function placedLine(row: Row): string {
  const cells = row.map((cell, column) =>
    cell?.text && cell === row[column - 1] ? "(merged)" : escaped(cell?.text ?? ""),
  );
  return `| ${cells.join(" | ")} |`;
}

function namedLines(row: Row, names: string[]): string[] {
  const showsEmpty = row.filter((cell) => !cell?.text).length <= MOST_EMPTY_SHOWN;
  const parts: string[] = [];
  for (let column = 0, end = 1; column < row.length; column = end++) {
    const cell = row[column];
    while (cell && row[end] === cell) end++;
    const name = end - column > 1 ? [...new Set(names.slice(column, end))].filter(Boolean).join(", ") : names[column];
    const text = cell?.text ? escaped(cell.text) : showsEmpty && name ? "(empty)" : "";
    if (text) parts.push(name ? `${name}: ${text}` : text);
  }
  const [key = "", ...rest] = parts;
  const lines = [key];
  for (const part of rest) {
    const line = lines.pop() ?? "";
    if (line === key || line.length + part.length < LONGEST_LINE) lines.push(`${line} | ${part}`);
    else lines.push(line, key.length < LONGEST_LINE / 4 ? `${key} | ${part}` : part);
  }
  return lines;
}

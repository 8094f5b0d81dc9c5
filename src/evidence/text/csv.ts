import { parse } from "csv-parse/sync";
import { type TableLine, tableLines } from "../parse/table.ts";
import { oneLine } from "../parse/text.ts";
import { rangePassages } from "./code.ts";
import { LONGEST_PASSAGE } from "./prose.ts";
import { bounded, linesOf, type Piece } from "./span.ts";

/** The first wins a tie, as a comma may be a decimal mark. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLED_LINES = 30;
/** Names multiply a table's size, so a larger one keeps its rows as they are written. */
const MOST_NAMED_CHARACTERS = 5_000_000;

/** The delimiter that cuts the most lines alike, and the line that names the columns, which may stand below a title. */
function shapeOf(table: string): { delimiter: string; agreement: number; header: string } {
  const lines = table.split("\n", SAMPLED_LINES);
  const shapes = DELIMITERS.map((delimiter) => {
    const rows = lines.map((line) => line.replace(/"[^"]*"/g, "x").split(delimiter));
    const alike = (row: string[]) => (row.length > 1 ? rows.filter(({ length }) => length === row.length).length : 0);
    const filled = rows.map((row) => row.filter((cell) => cell.trim()).length);
    const agreement = Math.max(...rows.map(alike));
    const first = Math.max(
      0,
      rows.findIndex((row, index) => alike(row) === agreement && (filled[index] ?? 0) > 1),
    );
    const groupsColumns = (filled[first + 1] ?? 0) > (filled[first] ?? 0) && !/\d/.test(lines[first + 1] ?? "");
    return { delimiter, agreement, header: agreement > 0 ? (lines[first + Number(groupsColumns)] ?? "") : "" };
  });
  return shapes.reduce((best, shape) => (shape.agreement > best.agreement ? shape : best));
}

/** For text with no name to tell: every line has the same cells, and the first has only short names. */
export function isCsv(text: string): boolean {
  const { delimiter, agreement, header } = shapeOf(text);
  const lines = text.split("\n", SAMPLED_LINES).filter(Boolean);
  const areNames = header.split(delimiter).every((name) => /^"?\p{L}[^.!?=(){}]{0,39}$/u.test(name));
  return lines.length > 2 && agreement === lines.length && header === lines[0] && delimiter !== "|" && areNames;
}

export function columnsOf(table: string): string {
  const { delimiter, header } = shapeOf(table);
  const names = header.split(delimiter).map((cell) => cell.replaceAll('"', "").trim());
  return names.filter(Boolean).join(", ").slice(0, 200);
}

/** CSV and its kin: whole rows, each with the names of its columns, or else under the file's first row. */
export function csvPassages(text: string): Piece[] {
  const { delimiter, header } = shapeOf(text);
  const heading = columnsOf(text);
  const named = text.length > MOST_NAMED_CHARACTERS ? null : namedRows(text, delimiter);
  if (named) return packed(named, heading);
  const lines = linesOf(text).map((line, index) => ({ ...line, number: index + 1 }));
  const columns = header.slice(0, LONGEST_PASSAGE * 2);
  return rangePassages(text, lines, { longest: LONGEST_PASSAGE, path: null, heading }).map((piece) => ({
    ...piece,
    text: piece.text.includes(columns.trim()) ? piece.text : `${columns}\n${piece.text}`,
    role: "item",
  }));
}

type NamedRow = TableLine & { first: number; last: number };

/** Null if no row is plainly the header, or if the file is too irregular to say which value is whose. */
function namedRows(text: string, delimiter: string): NamedRow[] | null {
  try {
    const records: string[][] = parse(text, {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      ltrim: delimiter !== "\t",
    });
    const starts = [1];
    for (const record of records) starts.push((starts.at(-1) ?? 0) + record.join("").split("\n").length);
    const lines = tableLines(records.map((record) => record.map((cell) => ({ text: oneLine(cell) }))));
    if (!lines.some((line) => !line.isPlaced && line.text.includes(" | "))) return null;
    return lines.map((line) => ({ ...line, first: starts[line.row] ?? 1, last: (starts[line.row + 1] ?? 2) - 1 }));
  } catch {
    return null;
  }
}

function packed(rows: NamedRow[], heading: string): Piece[] {
  const pieces: Piece[] = [];
  for (const { text: row, first, last } of rows) {
    for (const { start, end } of bounded(row, { start: 0, end: row.length }, LONGEST_PASSAGE)) {
      const [text, open] = [row.slice(start, end), pieces.at(-1)];
      if (open?.range && open.text.length + text.length < LONGEST_PASSAGE) {
        open.text += `\n${text}`;
        open.range.last = last;
      } else pieces.push({ text, heading, range: { path: null, first, last }, role: "item" });
    }
  }
  return pieces;
}

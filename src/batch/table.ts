import { parse } from "csv-parse/sync";
import { UsageError } from "../record/errors.ts";
import { isBlank, isNamed, type Reading, type SheetRecord } from "./records.ts";

const DELIMITERS = [",", "\t", ";", "|"];
/** No text holds it, so a table of one column keeps the commas of its questions. */
const NO_DELIMITER = "\0";
const HEADER_WITHIN_LINES = 50;
const MOST_LINES_IN_ROW = 500;

interface Header {
  index: number;
  delimiter: string;
  cells: string[];
}

const filled = (cells: string[]) => cells.filter((cell) => !isBlank(cell));
const isComment = (line: string) => /^#+( |$)/.test(line);
const asksSomething = (line: string) => /[?？]\s*$/.test(line);

function firstRecord(text: string, delimiter: string, isLenient: boolean): string[] | null {
  try {
    return parse(text, { delimiter, record_delimiter: "\n", relax_quotes: isLenient, to: 1 })[0] ?? [];
  } catch {
    return null;
  }
}

/**
 * The row that starts on a line, or null for a quotation mark that is never closed. Rows are parsed one by one, and
 * one that runs over several lines strictly, so that a stray mark cannot swallow the rows below it.
 */
function cellsAt(lines: string[], index: number, delimiter: string): string[] | null {
  const line = lines[index] ?? "";
  if (!line.includes('"')) return line.split(delimiter);
  // A space after the delimiter would hide the opening mark from the parser.
  const padded = new RegExp(`(?<=^|[${delimiter}]) +(?="[^"]*" *($|[${delimiter}]))`, "g");
  return (
    firstRecord(line, delimiter, false) ??
    firstRecord(line.replace(padded, "").trimEnd(), delimiter, true) ??
    firstRecord(lines.slice(index, index + MOST_LINES_IN_ROW).join("\n"), delimiter, false)
  );
}

/** The widest line near the top that names a question column: a title may be the bare word too. */
function findHeader(lines: string[], isTable: boolean): Header | undefined {
  const top = lines.slice(0, HEADER_WITHIN_LINES);
  // In a plain list, a line that only looks like a header must not drop the questions above it.
  const end = isTable ? -1 : top.findIndex(asksSomething);
  const [header] = (end < 0 ? top : top.slice(0, end))
    .flatMap((_, index) =>
      DELIMITERS.map((delimiter) => ({ index, delimiter, cells: cellsAt(lines, index, delimiter) ?? [] })),
    )
    .filter(({ cells }) => cells.some((cell) => isNamed(cell, "question")))
    .sort((a, b) => filled(b.cells).length - filled(a.cells).length);
  return header?.cells.length === 1 ? { ...header, delimiter: NO_DELIMITER } : header;
}

function columnNames(name: string, cells: string[]): string[] {
  if (cells.filter((cell) => isNamed(cell, "question")).length > 1)
    throw new UsageError(`${name} has two question columns. Rename one of them.`);
  const names = cells.map((cell) => cell.trim());
  return names.map((text, index) =>
    text && names.indexOf(text) === index ? text : `${text || "column"}_${index + 1}`,
  );
}

/** Puts a question back together that its own unquoted commas cut up. In prose, a space follows each of them. */
function rejoined(cells: string[], header: Header): string[] {
  const at = header.cells.findIndex((cell) => isNamed(cell, "question"));
  const surplus = cells.length - header.cells.length;
  if (surplus <= 0 || header.cells.some((cell) => cell.startsWith(" "))) return cells;
  const run = [...cells.slice(at + 1), ""].findIndex((cell) => !/^ \S/.test(cell));
  return run > surplus ? cells : cells.toSpliced(at, run + 1, cells.slice(at, at + run + 1).join(header.delimiter));
}

function* rowsBelow(lines: string[], header: Header, names: string[]): Generator<SheetRecord> {
  const extraLines = (cells: string[]) => cells.join("").split("\n").length - 1;
  for (let index = header.index + extraLines(header.cells) + 1; index < lines.length; index++) {
    const line = index + 1;
    const read = cellsAt(lines, index, header.delimiter);
    if (!read) {
      yield { line, fields: {}, problem: "A quotation mark opens a cell and never closes it. Close or remove it." };
      continue;
    }
    index += extraLines(read);
    if (filled(read).length === 0 || String(read) === String(header.cells)) continue;
    const cells = rejoined(read, header);
    const fields = names
      .map((name, position) => [name, cells[position]?.trim() ?? ""] as const)
      .filter(([, cell], position) => cell !== "" || !isBlank(header.cells[position] ?? ""));
    const problem =
      filled(cells.slice(names.length)).length > 0
        ? `It has ${cells.length} cells, and the header ${names.length}. Put quotation marks around a cell that holds ${JSON.stringify(header.delimiter)}.`
        : null;
    yield { line, fields: Object.fromEntries(fields), problem };
  }
}

/** A table with no header is read only if it is plainly a list of questions: a column of ids must not be debated. */
function headlessRecords(name: string, lines: string[]): Reading {
  const records = [...rowsBelow(lines, { index: -1, delimiter: NO_DELIMITER, cells: ["question"] }, ["question"])];
  const hasColumns = DELIMITERS.some((delimiter) =>
    lines.every((line) => isBlank(line) || new RegExp(`^[^"]*?[${delimiter}][^ \\d]`).test(line)),
  );
  if (records.length === 0 || (!hasColumns && records.every(({ fields }) => asksSomething(String(fields.question)))))
    return { records };
  throw noQuestionColumn(name, lines);
}

function noQuestionColumn(name: string, lines: string[]): UsageError {
  const first = lines.find((line) => !isBlank(line))?.slice(0, 80);
  return new UsageError(`${name} has no "question" column; it begins "${first}". Name one so in a header row.`);
}

/** Whether a list opens with the names of columns: one bare word, or short cells that the next line has too. */
function opensWithHeader(lines: string[]): boolean {
  const [first = "", second] = lines.filter((line) => !isBlank(line) && !isComment(line));
  if (second === undefined) return false;
  const isName = (cell: string) => /^"?[\p{L}\d_#()*:/ -]{0,30}"?$/u.test(cell) && cell.trim().split(" ").length <= 3;
  return (
    /^"?(?:\w{1,30}|[가-힣]{1,3})"?$/.test(first.trim()) ||
    DELIMITERS.some((mark) => first.includes(mark) && second.includes(mark) && first.split(mark).every(isName))
  );
}

/** Null when the lines have no header, and the file's name does not say that it is a table. */
export function tableRecords(name: string, lines: string[], isTable: boolean): Reading | null {
  const header = findHeader(lines, isTable);
  if (!header && opensWithHeader(lines)) throw noQuestionColumn(name, lines);
  if (!header) return isTable ? headlessRecords(name, lines) : null;
  const skipped = lines.slice(0, header.index).filter((line) => /\p{L}|\p{N}/u.test(line)).length;
  return { records: rowsBelow(lines, header, columnNames(name, header.cells)), skipped, delimiter: header.delimiter };
}

/** One question a line. A line that starts with `# ` is a comment. */
export function* listRecords(lines: string[]): Generator<SheetRecord> {
  for (const [index, question] of lines.entries())
    if (!isBlank(question) && !isComment(question)) yield { line: index + 1, fields: { question }, problem: null };
}

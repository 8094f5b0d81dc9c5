import { createReadStream } from "node:fs";
import { extname, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { unreadable } from "../evidence/documents/read.ts";
import { checkDecoded, decode } from "../evidence/parse/decode.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import { cleanQuestion } from "../run/options.ts";
import { jsonRecords, looksLikeJson, valueRecord } from "./json.ts";
import { fieldNamed, isBlank, type Reading, type SheetRecord } from "./records.ts";
import { listRecords, tableRecords } from "./table.ts";

const MOST_MEGABYTES = 50;
const MOST_ROWS = 100_000;

/** Not Node's own type, which would make the library's users install its declarations. */
type Stream = AsyncIterable<Uint8Array | string>;

/** A file's path, a stream of its bytes, or the questions themselves: plain, or objects with a `question`. */
export type Questions = string | Stream | (string | Record<string, unknown>)[];

export interface Row extends SheetRecord {
  /** From 1, counting neither the header nor blank lines. */
  row: number;
  question: string;
}

export interface Sheet {
  name: string;
  /** The input's columns, other than the question. */
  columns: string[];
  rows: Row[];
  delimiter?: string;
}

async function readText(name: string, stream: Stream): Promise<string> {
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream) {
      chunks.push(Buffer.from(chunk));
      size += chunk.length;
      if (size > MOST_MEGABYTES * 1e6) throw new Error(`it is over ${MOST_MEGABYTES} MB. Split it into parts.`);
    }
    const bytes = Buffer.concat(chunks);
    const text = await decode(bytes, "text");
    if (text.includes("\0")) throw new Error("it holds a NUL byte, so it is not plain text. Save it as CSV UTF-8.");
    checkDecoded(text, bytes);
    return text;
  } catch (error) {
    throw unreadable(name, error);
  }
}

/** Without what pasting and joining files leave behind: colour codes, a Markdown fence, a byte-order mark inside. */
function linesOf(text: string): string[] {
  const lines = stripVTControlCharacters(text)
    .replaceAll("\ufeff", "")
    .split(/\r\n|[\r\n]/);
  const ends = [lines.findIndex((line) => !isBlank(line)), lines.findLastIndex((line) => !isBlank(line))];
  return lines.map((line, index) => (ends.includes(index) && /^```\w*\s*$/.test(line) ? "" : line));
}

function readRecords(name: string, text: string): Reading {
  const lines = linesOf(text);
  const extension = extname(name).toLowerCase();
  if ([".jsonl", ".ndjson", ".json"].includes(extension) || looksLikeJson(lines))
    return { records: jsonRecords(lines) };
  const isTable = [".csv", ".tsv"].includes(extension);
  return tableRecords(name, lines, isTable) ?? { records: listRecords(lines) };
}

function toRow({ line, fields, problem }: SheetRecord, index: number): Row {
  const column = fieldNamed(fields, "question");
  const { [column ?? ""]: given, ...others } = fields;
  const row = { row: index + 1, line, fields: others, question: typeof given === "string" ? given : "" };
  if (problem) return { ...row, problem };
  if (typeof given !== "string") return { ...row, problem: 'It has no "question" that is text. Add one.' };
  if (!/\p{L}|\p{N}/u.test(given)) return { ...row, problem: "Its question is empty. Fill it in, or remove the row." };
  try {
    return { ...row, question: cleanQuestion(given, "Ask a short one."), problem: null };
  } catch (error) {
    return { ...row, problem: messageOf(error) };
  }
}

/** Reads all the questions before anything is spent. A bad row is kept, with its problem; a bad file is refused. */
export async function readSheet(
  questions: Questions,
  { cwd, notify }: { cwd: string; notify(message: string): void },
): Promise<Sheet> {
  const name = typeof questions === "string" ? questions : "The input";
  const {
    records,
    skipped = 0,
    delimiter,
  } = Array.isArray(questions)
    ? ({ records: questions.map((value) => valueRecord(value, null)) } as Reading)
    : readRecords(
        name,
        await readText(name, typeof questions === "string" ? createReadStream(resolve(cwd, questions)) : questions),
      );

  const rows: Row[] = [];
  const columns = new Set<string>();
  for (const record of records) {
    if (rows.length === MOST_ROWS) throw new UsageError(`${name} has over ${MOST_ROWS} rows. Split it into parts.`);
    const row = toRow(record, rows.length);
    rows.push(row);
    for (const column of Object.keys(row.fields)) columns.add(column);
  }
  const [first] = rows;
  if (!first) throw new UsageError(`${name} holds no questions. Give one a line, or a table with a "question" column.`);
  if (rows.every(({ problem }) => problem))
    throw new UsageError(`${name} holds no usable row. ${describeRow(first)}: ${first.problem}`);
  if (skipped > 0) notify(`Skipped ${skipped === 1 ? "1 line" : `${skipped} lines`} above the header.`);
  return { name, columns: [...columns], rows, delimiter };
}

export function describeRow({ row, line }: Pick<Row, "row" | "line">): string {
  return line === null || line === row ? `Row ${row}` : `Row ${row} (line ${line})`;
}

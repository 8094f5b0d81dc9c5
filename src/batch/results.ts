import { stringify } from "csv-stringify/sync";
import type { Usage } from "../record/parts.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { formatCost } from "../report/format.ts";
import { inert, inertJson } from "../report/inert.ts";
import { english } from "../report/labels/english.ts";

const BAR_WIDTH = 24;

/** What became of one row of a batch. */
export interface RowResult {
  /** From 1, counting neither the header nor blank lines. */
  row: number;
  /** Where it starts in the file. */
  line: number | null;
  question: string;
  /** Its other columns. */
  input: Record<string, unknown>;
  status: "done" | "failed" | "invalid" | "not-run";
  /** Its run, if it got one. */
  id: string | null;
  /** Null unless it is done. */
  verdict: Verdict | null;
  error: string | null;
  /** It was answered before, and cost nothing now. */
  reused: boolean;
  /** The day of that answer. */
  reusedFrom: string | null;
}

export interface BatchProgress {
  done: number;
  total: number;
  /** The model calls that were paid for so far. */
  usage: Usage;
}

export interface TablePrinter {
  header: string;
  line(result: RowResult): string;
}

/** The sources that the answer's checked sentences rest on. */
function citedSources({ sentences, passages, sources }: Verdict) {
  const cited = sentences.flatMap((sentence) => sentence.passages);
  return sources
    .filter(({ id }) => passages.some((passage) => passage.source === id && cited.includes(passage.id)))
    .map(({ id, location, title }) => ({ id, location, title }));
}

function summary(verdict: Verdict) {
  const { outcome, stance, answer, confidence, sourcesChecked, stopReason, warnings, recipients, usage } = verdict;
  const sources = citedSources(verdict);
  return { outcome, stance, answer, confidence, sourcesChecked, stopReason, warnings, recipients, sources, usage };
}

/** One object a line. Its fields are the verdict's own: all of them, or those of a summary. */
export function jsonLines(isWhole: boolean): TablePrinter {
  return {
    header: "",
    line({ row, status, reusedFrom, id, question, input, error, verdict }) {
      const found = verdict && (isWhole ? verdict : summary(verdict));
      return `${inertJson(JSON.stringify({ row, status, reusedFrom, id, question, ...found, error, input }))}\n`;
    },
  };
}

const RESULT_COLUMNS: Record<string, (result: RowResult) => unknown> = {
  status: ({ status }) => status,
  outcome: ({ verdict }) => verdict?.outcome,
  stance: ({ verdict }) => verdict?.stance,
  answer: ({ verdict }) => verdict?.answer,
  confidence: ({ verdict }) => verdict?.confidence.level,
  agreement: ({ verdict }) => verdict?.confidence.agreement,
  sources: ({ verdict }) =>
    verdict &&
    citedSources(verdict)
      .map(({ location }) => location)
      .join(" | "),
  warnings: ({ verdict }) => verdict?.warnings.join(" "),
  cost_usd: ({ verdict }) => verdict?.usage.costUsd?.toFixed(6),
  run_id: ({ id }) => id,
  error: ({ error }) => error,
  reused_from: ({ reusedFrom }) => reusedFrom,
};

function cell(value: unknown): string {
  const text = typeof value === "string" ? value : value == null ? "" : JSON.stringify(value);
  // Trimmed last, as a spreadsheet may pass over what stands before a formula's sign.
  return text.split(/\r?\n/).map(inert).join("\n").trim();
}

function csvLine(values: unknown[]): string {
  // Where the semicolon is the separator, an unquoted one would start a new cell.
  return stringify([values.map(cell)], { escape_formulas: true, quoted_match: /;/ });
}

/** An input column whose name one of ours has gets `input_` before it. */
export function csv(columns: string[]): TablePrinter {
  const ours = ["row", "question", ...Object.keys(RESULT_COLUMNS)];
  const renamed = (name: string): string =>
    columns.includes(`input_${name}`) ? renamed(`input_${name}`) : `input_${name}`;
  const names = columns.map((name) => (ours.includes(name.toLowerCase()) ? renamed(name) : name));
  return {
    header: csvLine(["row", "question", ...names, ...Object.keys(RESULT_COLUMNS)]),
    line: (result) =>
      csvLine([
        result.row,
        result.question,
        ...columns.map((name) => (Object.hasOwn(result.input, name) ? result.input[name] : null)),
        ...Object.values(RESULT_COLUMNS).map((read) => read(result)),
      ]),
  };
}

export function progressBar({ done, total, usage }: BatchProgress): string {
  const filled = Math.floor((BAR_WIDTH * done) / total);
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total} · ${formatCost(usage, english)}`;
}

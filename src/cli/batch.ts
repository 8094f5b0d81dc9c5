import { debateSheet } from "../batch/batch.ts";
import { type BatchProgress, csv, jsonLines, progressBar, type RowResult } from "../batch/results.ts";
import { type BatchOptions, Concurrency } from "../batch/runner.ts";
import { describeRow, readSheet } from "../batch/sheet.ts";
import { RunError, UsageError } from "../record/errors.ts";
import { inert } from "../report/inert.ts";
import { validated } from "../run/options.ts";
import { type OutputFlags, type RunFlags, toOptions } from "./flags.ts";
import type { Screen } from "./screen.ts";
import { type Session, withSession } from "./session.ts";

const REDRAW_MS = 100;

export interface BatchFlags extends RunFlags, OutputFlags {
  concurrency?: number;
  fresh?: boolean;
}

export function toBatchOptions(flags: BatchFlags): BatchOptions {
  const concurrency = validated(Concurrency, flags.concurrency, () => "--concurrency");
  return { ...toOptions(flags), concurrency, fresh: flags.fresh };
}

export function openSheet(file: string, { engine }: Session) {
  return readSheet(file === "-" ? process.stdin : file, engine.settings);
}

/** A live bar on a terminal; in a log, a line for each tenth. The last line stays on both. */
export function showProgress(screen: Screen): (progress: BatchProgress) => void {
  let [tenthsShown, drawnAt] = [0, 0];
  return (progress) => {
    const tenths = Math.floor((10 * progress.done) / progress.total);
    if (tenths === 10) screen.status("");
    if (tenths === 10 || (!process.stderr.isTTY && tenths > tenthsShown)) screen.print([progressBar(progress)]);
    else if (Date.now() - drawnAt >= REDRAW_MS) {
      screen.status(progressBar(progress));
      drawnAt = Date.now();
    }
    tenthsShown = tenths;
  };
}

export function reportRow(screen: Screen, row: Pick<RowResult, "row" | "line" | "error">): void {
  screen.print([inert(`${describeRow(row)}: ${row.error}`)]);
}

/** Ends the command with a failure if any row went without a verdict, and names the first. */
export function failIfMissing(missing: Pick<RowResult, "row" | "line" | "error">[], total: number): void {
  const [first] = missing;
  if (first)
    throw new RunError(`${missing.length} of ${total} rows got no result. ${describeRow(first)}: ${first.error}`);
}

/** Waits for a slow reader. False once the reader has left. */
function write(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

export async function batch(file: string, flags: BatchFlags & { format?: string }): Promise<void> {
  const { format = "jsonl", json = false } = flags;
  if (format !== "jsonl" && format !== "csv") throw new UsageError("--format is wrong: choose jsonl or csv.");
  if (json && format === "csv") throw new UsageError("--json prints JSON Lines. Drop it, or drop --format csv.");
  const options = toBatchOptions(flags);

  await withSession(flags, async (session) => {
    const { engine, screen, signal } = session;
    const sheet = await openSheet(file, session);
    const printer = format === "csv" ? csv(sheet.columns) : jsonLines(json);
    const missing: Parameters<typeof failIfMissing>[0] = [];
    const counts = { answered: 0, "answered before": 0, failed: 0, invalid: 0, "not run": 0 };
    for await (const result of debateSheet(engine, sheet, { ...options, signal, onProgress: showProgress(screen) })) {
      const { row, line, status, reused, error } = result;
      const text = (row === 1 ? printer.header : "") + printer.line(result);
      // Nothing more is spent on results that nobody will read.
      if (!(await screen.above(() => write(text)))) return;
      counts[
        status === "done" ? (reused ? "answered before" : "answered") : status === "not-run" ? "not run" : status
      ]++;
      if (status !== "done") missing.push({ row, line, error });
      if (status === "failed" || status === "invalid") reportRow(screen, result);
    }
    const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
    screen.notify(`${parts.join(", ")}.${counts["answered before"] > 0 ? " --fresh debates them all anew." : ""}`);
    failIfMissing(missing, sheet.rows.length);
  });
}

import { note, wordNote } from "../record/notes.ts";
import { toVerdict } from "../record/verdict.ts";
import { Engine, type EngineOptions } from "../run/engine.ts";
import type { Job } from "./job.ts";
import type { RowResult } from "./results.ts";
import { type BatchOptions, BatchRunner } from "./runner.ts";
import { type Questions, type Row, readSheet, type Sheet } from "./sheet.ts";

async function answerRow(job: Job, { row, line, question, fields, problem }: Row): Promise<RowResult> {
  const base = { row, line, question, input: fields, verdict: null, reused: false, reusedFrom: null };
  if (problem) return { ...base, status: "invalid", id: null, error: problem };
  const attempt = await job.answer(question);
  const id = attempt.run?.state.setup.id ?? null;
  if (attempt.status !== "done") return { ...base, status: attempt.status, id, error: attempt.error };
  const { reused, run } = attempt;
  const verdict = toVerdict(run.state);
  const reusedFrom = reused ? run.state.setup.today : null;
  if (reusedFrom) verdict.warnings.unshift(wordNote(note("row-reused", reusedFrom), verdict.lang));
  return { ...base, status: "done", id, error: null, verdict, reused, reusedFrom };
}

/** Like `runBatch`, on an engine that is open and a sheet that has been read. */
export async function* debateSheet(engine: Engine, sheet: Sheet, options: BatchOptions): AsyncGenerator<RowResult> {
  const runner = await BatchRunner.open(engine, options);
  try {
    for (const job of runner.jobs) yield* runner.inOrder(sheet.rows, (row) => answerRow(job, row));
  } finally {
    await runner.close();
  }
}

/** Debates many questions within one budget, and yields a result for every row, in the input's order. */
export async function* runBatch(
  questions: Questions,
  options: BatchOptions & EngineOptions = {},
): AsyncGenerator<RowResult> {
  const engine = await Engine.open(options);
  try {
    yield* debateSheet(engine, await readSheet(questions, engine.settings), options);
  } finally {
    await engine.close();
  }
}

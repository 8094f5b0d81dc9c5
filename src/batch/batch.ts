import { toVerdict } from "../record/verdict.ts";
import { Engine, type EngineOptions } from "../run/engine.ts";
import type { Job } from "./job.ts";
import type { RowResult } from "./results.ts";
import { type BatchOptions, BatchRunner } from "./runner.ts";
import { type Questions, type Row, readSheet, type Sheet } from "./sheet.ts";

async function answerRow(job: Job, { row, line, question, fields, problem }: Row): Promise<RowResult> {
  const base = { row, line, question, input: fields, verdict: null, reused: false };
  if (problem) return { ...base, status: "invalid", id: null, error: problem };
  const attempt = await job.answer(question);
  const id = attempt.run?.state.setup.id ?? null;
  return attempt.status === "done"
    ? { ...base, status: "done", id, error: null, verdict: toVerdict(attempt.run.state), reused: attempt.reused }
    : { ...base, status: attempt.status, id, error: attempt.error };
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

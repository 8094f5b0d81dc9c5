import type { CheckReport } from "./protocols/check/result-schema.ts";
import { type CheckOptions, checkDocument, type DocumentToCheck } from "./protocols/check/start/start.ts";
import { Engine, type EngineOptions } from "./run/engine.ts";
import type { Options } from "./run/plan.ts";
import { type Run, startRun } from "./run/run.ts";

export { runBatch } from "./batch/batch.ts";
export type { RowResult } from "./batch/results.ts";
export type { BatchOptions } from "./batch/runner.ts";
export type { Questions } from "./batch/sheet.ts";
export { type EvalOptions, evaluate } from "./eval/evaluate.ts";
export type { Evaluation } from "./eval/report/evaluation.ts";
export type { SearchFunction } from "./evidence/open.ts";
export type { Model, ModelReply, ModelRequest } from "./models/model.ts";
export { RunError, UsageError } from "./record/errors.ts";
export type { Entry, Event } from "./record/events.ts";
export type { Verdict } from "./record/verdict-schema.ts";
export { renderMarkdown } from "./report/markdown.ts";
export type { ModelChoice } from "./run/pool.ts";
export type { Script, Turn } from "./testing/script.ts";
export { scriptedModel } from "./testing/scripted.ts";
export {
  type CheckOptions,
  type CheckReport,
  type DocumentToCheck,
  Engine,
  type EngineOptions,
  type Options,
  type Run,
};

/** Runs on an engine of its own, which is closed when the run ends. */
function alone<Result>(
  options: EngineOptions & Pick<Options, "signal">,
  begin: (engine: Engine, signal: AbortSignal) => Run<Result>,
): Run<Result> {
  return startRun(async (signal, onEntry) => {
    const engine = await Engine.open(options);
    try {
      const run = begin(engine, signal);
      for await (const entry of run) onEntry(entry);
      return await run;
    } finally {
      await engine.close();
    }
  }, options.signal);
}

/** Debates one question. Await the result for the verdict, iterate it for events, or abort it. */
export function debate(question: string, options: Options & EngineOptions = {}): Run {
  return alone(options, (engine, signal) => engine.ask(question, { ...options, signal }));
}

/** Fact-checks a document, claim by claim. Its claims are sent as search queries, unless `sources` alone are given. */
export function check(document: DocumentToCheck, options: CheckOptions & EngineOptions = {}): Run<CheckReport> {
  return alone(options, (engine, signal) => checkDocument(engine, document, { ...options, signal }));
}

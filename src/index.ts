import { Engine, type EngineOptions } from "./run/engine.ts";
import type { Options } from "./run/plan.ts";
import { type Run, startRun } from "./run/run.ts";

export type { SearchFunction } from "./evidence/open.ts";
export type { Model, ModelReply, ModelRequest } from "./models/model.ts";
export { RunError, UsageError } from "./record/errors.ts";
export type { Entry, Event } from "./record/events.ts";
export type { Verdict } from "./record/verdict-schema.ts";
export { renderMarkdown } from "./report/markdown.ts";
export type { ModelChoice } from "./run/pool.ts";
export { type Script, scriptedModel, type Turn } from "./run/scripted.ts";
export { Engine, type EngineOptions, type Options, type Run };

/** Debates one question. Await the result for the verdict, iterate it for events, or abort it. */
export function debate(question: string, options: Options & EngineOptions = {}): Run {
  return startRun(async (signal, onEntry) => {
    const engine = await Engine.open(options);
    try {
      const run = engine.ask(question, { ...options, signal });
      for await (const entry of run) onEntry(entry);
      return await run;
    } finally {
      await engine.close();
    }
  }, options.signal);
}

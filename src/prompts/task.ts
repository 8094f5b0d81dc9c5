import type { z } from "zod";
import type { Model } from "../models/model.ts";
import type { Entailment } from "../record/entailment.ts";
import { Outage } from "../record/errors.ts";
import type { Event } from "../record/events.ts";
import { note } from "../record/notes.ts";
import type { TaskData } from "./task-data.ts";

/** What a role asks of a model. */
export interface Task<T> {
  name: string;
  system: string;
  prompt: string;
  /** How many leading characters of `prompt` other turns have too. */
  shared?: number;
  data: TaskData;
  shape: z.ZodType<T>;
  temperature: number;
  maxOutputTokens: number;
  /** It serves the verdict, so it may spend the part of the budget that is held back for one. */
  forVerdict?: boolean;
}

export interface Asked<T> {
  model: string;
  value: T | null;
  error: string | null;
  limit: "cost" | "time" | null;
  /** The model was away, silent or out of credit. */
  outage?: boolean | undefined;
}

/** The models of a run. `ask` is a journalled step: the same key and input give the same result, once. */
export interface Asker {
  traits(model: string): Model;
  ask<T>(key: string, model: string, task: Task<T>): Promise<Asked<T>>;
  /** Has an encoder read a statement against a premise. It is a step too. */
  entail(model: string, premise: string, statement: string): Promise<Asked<Entailment>>;
}

/** What the record keeps of a call that failed. */
export function failureEvents(job: string, { limit, model, error }: Asked<unknown>): Event[] {
  if (!limit) return [{ type: "warned", note: note("job-failed", job, model, error ?? "") }];
  return [
    { type: "limit-reached", limit },
    { type: "warned", note: note(`${limit}-spent`) },
  ];
}

/** Call it when these failures leave a job undone. What an outage causes is no result, so the run stops. */
export function stopForOutage(failures: Asked<unknown>[]): void {
  // With a model left that only a limit held back, the run is cut short instead.
  if (failures.some(({ limit }) => limit)) return;
  const byCause = new Map<string, { error: string; models: Set<string> }>();
  for (const { outage, model, error } of failures) {
    if (!outage || !error) continue;
    const cause = error.replaceAll(model, "");
    byCause.set(
      cause,
      byCause.get(cause) ?? { error: error.includes(model) ? error : `${model} failed: ${error}`, models: new Set() },
    );
    byCause.get(cause)?.models.add(model);
  }
  const lines = [...byCause.values()].map(({ error, models }) =>
    models.size > 1 ? `${error} The same goes for ${[...models].slice(1).join(" and ")}.` : error,
  );
  if (lines.length > 0) throw new Outage(lines.join(" "));
}

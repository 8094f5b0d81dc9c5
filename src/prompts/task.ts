import type { z } from "zod";
import type { Model } from "../models/model.ts";
import type { Event } from "../record/events.ts";
import { note } from "../record/notes.ts";
import type { TaskData } from "./task-data.ts";

/** What a role asks of a model. */
export interface Task<T> {
  name: string;
  system: string;
  prompt: string;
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
}

/** The models of a run. `ask` is a journalled step: the same key and input give the same result, once. */
export interface Asker {
  traits(model: string): Model;
  ask<T>(key: string, model: string, task: Task<T>): Promise<Asked<T>>;
}

/** What the record keeps of a call that failed. */
export function failureEvents(job: string, { limit, model, error }: Asked<unknown>): Event[] {
  if (!limit) return [{ type: "warned", note: note("job-failed", job, model, error ?? "") }];
  return [
    { type: "limit-reached", limit },
    { type: "warned", note: note(`${limit}-spent`) },
  ];
}

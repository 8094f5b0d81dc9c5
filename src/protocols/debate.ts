import type { z } from "zod";
import type { Query } from "../evidence/evidence.ts";
import type { Model } from "../models/model.ts";
import type { Event } from "../record/events.ts";
import type { Retrieval } from "../record/evidence.ts";
import { type Note, note } from "../record/notes.ts";
import type { State } from "../record/state.ts";

/** What a role asks of a model. */
export interface Task<T> {
  name: string;
  system: string;
  prompt: string;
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

/** All that a protocol may do. `ask` and `search` are steps: the same key and input give the same result, once. */
export interface Debate {
  readonly state: State;
  emit(event: Event): void;
  traits(model: string): Omit<Model, "complete" | "close">;
  ask<T>(key: string, model: string, task: Task<T>): Promise<Asked<T>>;
  search(key: string, query: Query): Promise<Retrieval>;
  /**
   * Plays on from a copy of the state as far as the next model calls, and starts those. Nothing else comes of it:
   * if the real debate asks the same, it finds the answer waiting, and if not, it never sees it.
   * With `hears`, it gets the answers to that many calls, and plays on to the next.
   */
  lookAhead(play: (forecast: Debate) => Promise<unknown>, options?: { hears: number }): void;
}

export function warn(debate: Debate, warning: Note): void {
  const text = JSON.stringify(warning);
  if (!debate.state.warnings.some((given) => JSON.stringify(given) === text))
    debate.emit({ type: "warned", note: warning });
}

export function failureNote(job: string, asked: Asked<unknown>): Note {
  return asked.limit ? note(`${asked.limit}-spent`) : note("job-failed", job, asked.model, asked.error ?? "");
}

/** Asks one model after another until one answers. The caller reports the failures, so their order is its own. */
export async function askInTurn<T>(
  debate: Debate,
  key: string,
  models: string[],
  taskFor: (model: string) => Task<T>,
): Promise<{ model: string | null; value: T | null; failures: Asked<T>[] }> {
  const failures: Asked<T>[] = [];
  for (const model of models) {
    const asked = await debate.ask(key, model, taskFor(model));
    if (asked.value !== null) return { model, value: asked.value, failures };
    failures.push(asked);
  }
  return { model: null, value: null, failures };
}

/** Gives one of the host's jobs to the first model that can do it, and reports those that could not. */
export async function assign<T>(
  debate: Debate,
  job: string,
  key: string,
  models: string[],
  taskFor: (model: string) => Task<T>,
) {
  const result = await askInTurn(debate, key, models, taskFor);
  for (const failure of result.failures) warn(debate, failureNote(job, failure));
  return result;
}

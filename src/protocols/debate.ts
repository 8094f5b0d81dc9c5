import type { Query } from "../evidence/evidence.ts";
import type { Asked, Asker, Task } from "../prompts/task.ts";
import { failureEvents, stopForOutage } from "../prompts/task.ts";
import type { Event } from "../record/events.ts";
import type { Retrieval } from "../record/evidence.ts";
import type { Note } from "../record/notes.ts";
import type { State } from "../record/state.ts";

/** All that a protocol may do. `search` is a journalled step, like `ask`. */
export interface Debate extends Asker {
  readonly state: State;
  emit(event: Event): void;
  /** How many input tokens each of these models can be sent, for this share of the cost limit in all. */
  affordableTokens(models: string[], share: number): number;
  search(key: string, query: Query): Promise<Retrieval>;
  /**
   * Plays on from a copy of the state as far as the next model calls, and starts those. Nothing else comes of it:
   * if the real debate asks the same, it finds the answer waiting, and if not, it never sees it.
   */
  lookAhead(play: (forecast: Debate) => Promise<unknown>): void;
}

export function warn(debate: Debate, warning: Note): void {
  const text = JSON.stringify(warning);
  if (!debate.state.warnings.some((given) => JSON.stringify(given) === text))
    debate.emit({ type: "warned", note: warning });
}

/** Emits events, less the warnings that were given before. */
export function emitAll(debate: Debate, events: Event[]): void {
  for (const event of events)
    if (event.type === "warned") warn(debate, event.note);
    else debate.emit(event);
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
  stopForOutage(failures);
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
  for (const failure of result.failures) emitAll(debate, failureEvents(job, failure));
  return result;
}

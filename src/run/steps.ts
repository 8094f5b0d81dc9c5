import type { Evidence } from "../evidence/evidence.ts";
import type { Model } from "../models/model.ts";
import { askFor } from "../models/reply.ts";
import { schemaOf } from "../models/schema.ts";
import type { Asked, Task } from "../prompts/task.ts";
import type { Debate } from "../protocols/debate.ts";
import type { Called, Searched } from "../record/events.ts";
import { apply } from "../record/fold.ts";
import { hashOf } from "../record/hash.ts";
import { copyState } from "../record/state.ts";
import { type Budget, LimitReached, type Purpose } from "./budget.ts";
import type { Journal } from "./journal.ts";

/** The roles whose reply is a first answer to the question. */
const FIRST_ANSWERS = ["draft", "propose"];

/** The opened models and searches that a run works with. */
export interface Backends {
  models: Map<string, Model>;
  evidence: Evidence;
}

/** Gives a protocol its world, with every model call and search as a journalled step within the budget. */
export function journalledDebate(
  journal: Journal,
  { models, evidence }: Backends,
  budget: Budget,
  signal: AbortSignal,
): Debate {
  const { state } = journal;

  function traits(id: string): Model {
    const model = models.get(id);
    if (!model) throw new Error(`${id} was never opened.`);
    return model;
  }

  function purposeOf({ name, forVerdict }: Task<unknown>, id: string): Purpose {
    const hasOthers = models.size > 1;
    if (forVerdict) return { stage: "verdict", hasStandIn: hasOthers };
    if (name === "parse") return { stage: "opening", hasStandIn: hasOthers && id === state.setup.models[0] };
    return { stage: FIRST_ANSWERS.includes(name) ? "opening" : "debate" };
  }

  async function ask<T>(key: string, id: string, task: Task<T>): Promise<Asked<T>> {
    const model = traits(id);
    const { name, system, prompt, data, temperature, maxOutputTokens, shape } = task;
    const seed = Number.parseInt(hashOf([state.setup.seed, key]).slice(0, 7), 16);
    const request = { name, system, prompt, temperature, maxOutputTokens, seed };
    const called = await journal.step<Called>(key, [id, request, schemaOf(shape)], async () => {
      let limit: Called["limit"] = null;
      const complete: Model["complete"] = (attempt) =>
        budget.complete(model, attempt, purposeOf(task, id), signal).catch((error) => {
          if (error instanceof LimitReached) limit = error.limit;
          throw error;
        });
      const answer = await askFor(
        { id, contextTokens: model.contextTokens, complete },
        { ...request, data },
        shape,
        signal,
      );
      return { type: "called", role: name, model: id, billing: model.billing, system, prompt, ...answer, limit };
    });
    if (FIRST_ANSWERS.includes(name) && called.value !== null) budget.noteAnswer();
    return { model: id, value: called.value as T | null, error: called.error, limit: called.limit };
  }

  const search: Debate["search"] = async (key, query) => {
    const searched = await journal.step<Searched>(key, query, async () => {
      const result = await budget
        .inTime(state.jury || state.setup.check ? "verdict" : "debate", signal, (either) =>
          evidence.search(query, either),
        )
        .catch((error) => {
          if (!(error instanceof LimitReached)) throw error;
          return { excerpts: [], failures: [error.message] };
        });
      return { type: "searched", query: query.text, outward: query.outward, result };
    });
    return searched.result;
  };

  function lookAhead(play: (forecast: Debate) => Promise<unknown>, { hears = 0 } = {}): void {
    // On this machine a wasted call would take its time from the calls that count, and near the limit their money.
    if ([...models.values()].some((model) => model.local) || !budget.affordsForecast) return;
    const copy = copyState(state);
    const ignore = () => {};
    const forecast: Debate = {
      state: copy,
      emit: (event) => apply(copy, { event, at: copy.lastAt }),
      traits,
      search,
      // The forecast ends at a call that is started and whose answer never comes back.
      ask: (key, id, task) => (hears-- > 0 ? ask(key, id, task) : new Promise(() => ask(key, id, task).catch(ignore))),
      lookAhead: ignore,
    };
    play(forecast).catch(ignore);
  }

  return { state, emit: (event) => void journal.write(event), traits, ask, search, lookAhead };
}

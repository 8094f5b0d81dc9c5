import type { Evidence } from "../evidence/evidence.ts";
import { type Model, ModelError } from "../models/model.ts";
import { askFor } from "../models/reply.ts";
import { schemaOf } from "../models/schema.ts";
import type { Asked, Task } from "../prompts/task.ts";
import { type Debate, warn } from "../protocols/debate.ts";
import type { Called, Scored, Searched } from "../record/events.ts";
import { apply } from "../record/fold.ts";
import { hashOf } from "../record/hash.ts";
import { note } from "../record/notes.ts";
import { copyState } from "../record/state.ts";
import { type Budget, charge, LimitReached, type Purpose } from "./budget.ts";
import type { Journal } from "./journal.ts";
import { SILENT_MS, Silence } from "./silence.ts";

/** The roles whose reply is a first answer to the question. */
const FIRST_ANSWERS = ["draft", "propose"];
/** The roles that only read or sort. More thinking would not make them better. */
const ROUTINE = ["parse", "claims", "correction", "support", "bearing", "pool", "reading"];
const MANY_DOCUMENTS = 100;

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

  function affordableTokens(ids: string[], share: number): number {
    const usdFor = (model: Model, inputTokens: number) => {
      const tokens = { inputTokens, outputTokens: 0 };
      return charge(model.billing, tokens, model.worstCostUsd(tokens));
    };
    const usdAToken = ids
      .map(traits)
      .reduce((sum, model) => sum + (usdFor(model, 10_000) - usdFor(model, 0)) / 10_000, 0);
    return (state.firstMaxCostUsd * share) / usdAToken;
  }

  function purposeOf({ name, forVerdict }: Task<unknown>, id: string): Purpose {
    const hasOthers = [...models.values()].filter((model) => !model.entail).length > 1;
    if (forVerdict) return { stage: "verdict", hasStandIn: hasOthers };
    if (name === "parse") return { stage: "opening", hasStandIn: hasOthers && id === state.setup.models[0] };
    return { stage: FIRST_ANSWERS.includes(name) ? "opening" : "debate" };
  }

  const silence = new Silence((model) => void journal.write({ type: "silent", model, ms: SILENT_MS }));

  /** Asks for a usable reply, and tells a model that is away from a limit and from a bad reply. */
  async function call<T>(id: string, task: Task<T>, request: Parameters<typeof askFor>[1]) {
    const model = traits(id);
    const losses = { usd: 0, tries: 0 };
    const ending: Pick<Called, "limit" | "outage"> = { limit: null };
    const hasHung = ({ kind }: ModelError) => kind === "silence" && losses.tries > 0;
    const complete: Model["complete"] = (attempt) =>
      silence
        .watch(id, () => budget.complete(model, attempt, purposeOf(task, id), signal, losses), hasHung)
        .catch((error) => {
          if (error instanceof LimitReached && losses.tries === 0) ending.limit = error.limit;
          else if (!(error instanceof ModelError && error.kind === "request")) ending.outage = true;
          if (!(error instanceof LimitReached && ending.outage)) throw error;
          throw new ModelError(`${id} left a call unanswered, and the ${error.limit} limit allows no other try.`);
        });
    const answer = await askFor({ id, contextTokens: model.contextTokens, complete }, request, task.shape, signal);
    return { ...answer, ...ending, ...(losses.usd > 0 && { unsureUsd: losses.usd }) };
  }

  async function ask<T>(key: string, id: string, task: Task<T>): Promise<Asked<T>> {
    const { billing, local } = traits(id);
    const { name, system, prompt, shared, data, temperature, maxOutputTokens, shape } = task;
    const seed = Number.parseInt(hashOf([state.setup.seed, key]).slice(0, 7), 16);
    const request = { name, system, prompt, temperature, maxOutputTokens, seed };
    // On this machine, thinking takes minutes.
    const effort =
      local || ROUTINE.includes(name) ? undefined : (state.parse?.stakes ?? state.setup.stakes ?? undefined);
    const called = await journal.step<Called>(key, [id, request, schemaOf(shape)], async () => ({
      type: "called",
      role: name,
      model: id,
      billing,
      system,
      prompt,
      ...(await call(id, task, { ...request, data, shared, effort })),
    }));
    // A request to read more is no answer yet.
    if (FIRST_ANSWERS.includes(name) && called.value !== null && !Object(called.value).requests?.length)
      budget.noteAnswer();
    const isNamed = state.warnings.some(({ code, values }) => code === "model-silent" && values[0] === id);
    if (called.limit === "time" && called.ms >= SILENT_MS && !isNamed)
      warn(debate, note("model-silent", id, Math.round(called.ms / 1000)));
    const { value, error, limit, outage } = called;
    return { model: id, value: value as T | null, error, limit, outage };
  }

  const entail: Debate["entail"] = async (id, premise, statement) => {
    const { value, error, limit } = await journal.step<Scored>("entail", [id, premise, statement], async () => {
      const scored = { type: "scored", model: id, statement, value: null, error: null, limit: null } as const;
      try {
        const value = await budget.inTime("verdict", signal, async (either) =>
          traits(id).entail?.(premise, statement, either),
        );
        return value ? { ...scored, value } : { ...scored, error: `${id} is no encoder.` };
      } catch (error) {
        if (!(error instanceof LimitReached || error instanceof ModelError)) throw error;
        return { ...scored, error: error.message, limit: error instanceof LimitReached ? error.limit : null };
      }
    });
    return { model: id, value, error, limit };
  };

  // Search by meaning is worth a download beside a model that is one itself, or where there is too much to read.
  const mayDownload = [...models.values()].some(
    ({ id, billing }) => /^(?:local|encoder):/.test(id) || (billing !== "free" && evidence.documents >= MANY_DOCUMENTS),
  );
  const search: Debate["search"] = async (key, query) => {
    const searched = await journal.step<Searched>(key, query, async () => {
      const stage = state.jury || state.setup.check ? "verdict" : "debate";
      const result = await budget.search(evidence.worstCostUsd ?? 0, stage, signal, (either, mustBeFree) =>
        evidence.search({ ...query, mayDownload, mustBeFree }, either),
      );
      return { type: "searched", query: query.text, outward: query.outward, result };
    });
    return searched.result;
  };

  function lookAhead(play: (forecast: Debate) => Promise<unknown>): void {
    // On this machine a wasted call would take its time from the calls that count, and near the limit their money.
    if ([...models.values()].some((model) => model.local) || !budget.affordsForecast) return;
    const copy = copyState(state);
    const ignore = () => {};
    const forecast: Debate = {
      state: copy,
      emit: (event) => apply(copy, { event, at: copy.lastAt }),
      traits,
      affordableTokens,
      entail,
      search,
      // The forecast ends at a call that is started and whose answer never comes back.
      ask: (key, id, task) => new Promise(() => ask(key, id, task).catch(ignore)),
      lookAhead: ignore,
    };
    play(forecast).catch(ignore);
  }

  const debate: Debate = {
    state,
    emit: (event) => void journal.write(event),
    traits,
    affordableTokens,
    ask,
    entail,
    search,
    lookAhead,
  };
  return debate;
}

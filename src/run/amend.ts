import type { Model } from "../models/model.ts";
import { PROFILES } from "../protocols/registry.ts";
import { chooseStyle } from "../protocols/styles/style.ts";
import { UsageError } from "../record/errors.ts";
import { hashOf } from "../record/hash.ts";
import { Amendment, type Setup } from "../record/parts.ts";
import { lineupNamed } from "./choose.ts";
import { openJournal } from "./journal.ts";
import { inMilliseconds, PlainOptions, validated } from "./options.ts";
import { DEFAULT_MAX_TIME_MS, type Options, openSeats, type Workshop } from "./plan.ts";
import type { ModelChoice } from "./pool.ts";
import { type Inputs, readInputs, readSetup } from "./stored.ts";

/** Other limits and models for a stored run, and what it cannot open again by name. */
export type ResumeOptions = Pick<
  Options,
  "models" | "lineup" | "judge" | "clerk" | "baseUrl" | "maxCost" | "maxTime" | "search" | "signal"
>;

export async function readResumable({ store }: Workshop, id: string): Promise<{ setup: Setup; inputs: Inputs }> {
  const [setup, inputs] = await Promise.all([readSetup(store, id), readInputs(store, id)]);
  if (!inputs) throw new UsageError(`Run ${id} was imported, so it cannot go on here. Ask its question again.`);
  return { setup, inputs };
}

/** Opens the models that the options give as objects, and returns what opens a model by its id. */
export async function opener({ pool }: Workshop, options: ResumeOptions, baseUrl: string | null) {
  const objects = [...(options.models ?? []), options.judge, options.clerk].filter((one) => typeof one === "object");
  const given = await Promise.all(objects.map((choice) => pool.model(choice, baseUrl)));
  return async (choice: ModelChoice): Promise<Model> =>
    given.find(({ id }) => id === choice) ?? pool.model(choice, baseUrl);
}

async function amendmentOf(workshop: Workshop, setup: Setup, options: ResumeOptions, baseUrl: string | null) {
  const { settings } = workshop;
  const { maxCost, maxTime } = validated(PlainOptions, options, (name) => `The option ${name}`);
  const open = await opener(workshop, options, baseUrl);
  const named = [...(options.lineup ? lineupNamed(settings, options.lineup) : []), ...(options.models ?? [])];
  const own = [...setup.models, setup.judge, setup.clerk];
  // A run's own model objects are passed again only so that it can reach them.
  const isSupply =
    named.some((one) => typeof one === "object") &&
    (await Promise.all(named.map(open))).every(({ id }) => own.includes(id));
  const choices = {
    models: named.length === 0 || isSupply ? setup.models : named,
    judge: options.judge ?? setup.judge,
    clerk: options.clerk ?? setup.clerk,
  };
  const { opened, speakers, ...seats } = await openSeats(choices, PROFILES[setup.protocol].mostModels, open, settings);
  const usualMs = setup.maxTimeMs ?? (opened.every(({ local }) => local) ? null : DEFAULT_MAX_TIME_MS);
  // Those who have had the text stay among its recipients.
  const text = [...new Set([...setup.recipients.text, ...opened.map(({ destination }) => destination)])];
  const isReseated = String([...seats.models, seats.judge]) !== String([...setup.models, setup.judge]);
  return {
    ...seats,
    ...chooseStyle(speakers, isReseated ? undefined : setup),
    maxCostUsd: maxCost ?? setup.maxCostUsd,
    maxTimeMs: maxTime === undefined ? usualMs : inMilliseconds(maxTime),
    recipients: { ...setup.recipients, text },
  } satisfies Amendment;
}

/** Queues a stopped run again. What the options change is stored first, so that any process can play it. */
export async function requeue(workshop: Workshop, id: string, options: ResumeOptions): Promise<void> {
  const { store } = workshop;
  const { search: _, signal, ...wishes } = options;
  if (Object.values(wishes).every((wish) => wish === undefined)) return store.requeue(id);
  const { setup, inputs } = await readResumable(workshop, id);
  const baseUrl = options.baseUrl ?? inputs.baseUrl ?? workshop.settings.config.baseUrls.compat ?? null;
  const changes = await amendmentOf(workshop, setup, options, baseUrl);
  signal?.throwIfAborted();
  await store.requeue(id);
  if (baseUrl !== inputs.baseUrl) await store.replaceInputs(id, { ...inputs, baseUrl });
  if (hashOf(changes) === hashOf(Amendment.parse(setup))) return;
  const { journal } = await openJournal(store, id, () => {});
  await journal.close({ type: "amended", changes });
  await store.requeue(id);
}

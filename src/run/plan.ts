import { resolve } from "node:path";
import { usualClerk } from "../checker/registry.ts";
import { readMaterial } from "../evidence/material.ts";
import type { SearchFunction } from "../evidence/open.ts";
import { type Mask, masker } from "../evidence/secrets/mask.ts";
import { isUrl } from "../evidence/text/kinds.ts";
import { withoutLogin } from "../evidence/web/url.ts";
import type { Model } from "../models/model.ts";
import { DEFAULT_PROTOCOL, PROFILES } from "../protocols/registry.ts";
import { chooseStyle, styleOf } from "../protocols/styles/style.ts";
import { UsageError } from "../record/errors.ts";
import type { Withheld } from "../record/intake.ts";
import type { Note } from "../record/notes.ts";
import type { Document, Setup } from "../record/parts.ts";
import { searchRule } from "../record/search-rule.ts";
import { MOST_MATERIAL } from "../referee/rules.ts";
import type { Store } from "../store/store.ts";
import { defaultModels, defaultSearch, lineupNamed, withoutNone } from "./choose.ts";
import { indexOf } from "./delete.ts";
import { type Inheritance, inherit } from "./follow.ts";
import { asReference, maskAll, underReview, withheldFrom } from "./intake.ts";
import { inMilliseconds, PlainOptions, validated } from "./options.ts";
import type { ModelChoice, Pool } from "./pool.ts";
import { type Settings, webSettings } from "./settings.ts";
import { versionsOf } from "./staleness.ts";
import type { Backends } from "./steps.ts";
import { type Inputs, sourcesToOpen } from "./stored.ts";

export const DEFAULT_MAX_COST_USD = 1;
export const DEFAULT_MAX_TIME_MS = 10 * 60_000;

export interface Options extends PlainOptions {
  /** The debaters; the first is the host. Default: the best that can be found. */
  models?: ModelChoice[];
  /** The name of a list of models in the config file. */
  lineup?: string;
  judge?: ModelChoice;
  clerk?: ModelChoice;
  /** The server of `compat:` models. */
  baseUrl?: string;
  /** Services by name, or a search function of your own. */
  search?: string | SearchFunction | (string | SearchFunction)[];
  /** Files, folders and URLs that you trust. */
  sources?: string[];
  /** Files, folders and URLs under review. They prove nothing about the world. */
  context?: string[];
  /** False lets the secrets in your documents reach the models. */
  mask?: boolean;
  signal?: AbortSignal;
}

/** Everything about a run but its question, checked and opened. Any number of questions can share one. */
export interface Plan {
  setup: Omit<Setup, "id" | "question" | "seed" | "today">;
  seed: number | undefined;
  inputs: Inputs;
  backends: Backends;
  mask: Mask;
  withheld: Withheld[];
  /** Warnings that each run starts with. */
  notes?: Note[];
}

export interface Workshop {
  settings: Settings;
  store: Store;
  pool: Pool;
}

export function splitSearch(search: Options["search"]): { named: string[]; own: SearchFunction | undefined } {
  // An empty list must not fall back on the default service, which would then get queries.
  const all = Array.isArray(search) && search.length === 0 ? ["none"] : [search ?? []].flat();
  return { named: all.filter((item) => typeof item === "string"), own: all.find((item) => typeof item === "function") };
}

/** A follow-up keeps the earlier material. A file that is read again replaces its old text; nothing else does. */
function keptMaterial(earlier: Document[], read: Document[], given: Document[]): Document[] {
  return earlier
    .filter((old) => !read.some(({ name }) => name === old.name) && !given.some(({ text }) => text === old.text))
    .map((old, index, kept) => {
      const isTaken = [...given, ...kept.slice(index + 1)].some(({ name }) => name === old.name);
      return isTaken ? { ...old, name: `earlier ${index + 1}: ${old.name}` } : old;
    });
}

async function gatherMaterial(
  settings: Settings,
  options: Options,
  setup: Setup | undefined,
  mask: Mask,
  signal: AbortSignal,
) {
  const { cwd, notify } = settings;
  const earlier = setup?.material ?? [];
  const found = await readMaterial(options.context ?? [], { cwd, notify, signal, web: webSettings(settings) });
  const [read, given] = [await maskAll(mask, found.documents), await maskAll(mask, options.material ?? [])];
  const kept = await maskAll(mask, keptMaterial(earlier, read, given));
  const all = [...kept, ...read, ...given];
  const material = all.filter(({ text }) => text.trim() !== "");
  if (material.reduce((size, { text }) => size + text.length, 0) > MOST_MATERIAL)
    throw new UsageError(
      `The material under review is over ${MOST_MATERIAL} characters${earlier.length > 0 ? ", with the earlier run's" : ""}. Review less at a time, or give references as sources.`,
    );
  // What the earlier run could not read is still missing from its material.
  const missing = (setup?.intake?.skipped ?? []).filter(
    ({ name, underReview }) => underReview && !all.some((document) => document.name === name),
  );
  const { skipped, masked } = withheldFrom(all);
  return { material, withheld: underReview({ skipped: [...missing, ...found.skipped, ...skipped], masked }) };
}

function asMaterial({ sources = [], attachments = [], context = [], material = [], ...rest }: Options): Options {
  return { ...rest, context: [...context, ...sources], material: [...material, ...attachments] };
}

async function chooseDocuments({ cwd }: Settings, options: Options, earlier: Inheritance["earlier"], mask: Mask) {
  const inherited = (earlier ? sourcesToOpen(earlier.setup, earlier) : []).map((source) =>
    isUrl(source) || earlier?.cwd === cwd ? source : resolve(earlier?.cwd ?? cwd, source),
  );
  const attachments = [...(earlier?.attachments ?? []), ...(options.attachments ?? [])];
  return {
    sources: [...new Set([...inherited, ...(options.sources ?? [])])],
    attachments: await maskAll(
      mask,
      attachments.filter((one, index) => attachments.findLastIndex(({ name }) => name === one.name) === index),
    ),
  };
}

interface Choices {
  models: ModelChoice[];
  judge: ModelChoice | null | undefined;
  clerk: ModelChoice | null | undefined;
  /** If so, and no model is strong enough to be the clerk, an encoder is. */
  checksEvidence?: boolean;
}

async function chooseModels(settings: Settings, options: Options, earlier: Inheritance["earlier"]): Promise<Choices> {
  const named = [...(options.lineup ? lineupNamed(settings, options.lineup) : []), ...(options.models ?? [])];
  const inherited = named.length === 0 ? earlier?.setup : undefined;
  return {
    models: named.length > 0 ? named : (inherited?.models ?? (await defaultModels(settings))),
    judge: options.judge ?? inherited?.judge ?? settings.config.judge,
    clerk: options.clerk ?? inherited?.clerk ?? settings.config.clerk,
  };
}

export async function openSeats(
  choices: Choices,
  most: number,
  open: (choice: ModelChoice) => Promise<Model>,
  { notify }: Settings,
) {
  if (choices.models.length > most)
    throw new UsageError(
      `This protocol seats at most ${most} models, and ${choices.models.length} were named. Drop some.`,
    );
  const [judge, named, ...debaters] = await Promise.all([
    choices.judge ? open(choices.judge) : null,
    choices.clerk ? open(choices.clerk) : null,
    ...choices.models.map(open),
  ]);
  const models = [...new Set(debaters.map(({ id }) => id))];
  if (models.length < debaters.length) notify("A model that was named twice gets one seat.");
  const speakers = judge ? [...debaters, judge] : debaters;
  if (speakers.some(({ entail }) => entail))
    throw new UsageError("An encoder can only be the clerk. Name it with --clerk.");
  const usual = choices.checksEvidence ? usualClerk(speakers) : null;
  const clerk = named ?? (usual ? await open(usual) : null);
  const opened = clerk ? [...speakers, clerk] : speakers;
  return { opened, speakers, models, judge: judge?.id ?? null, clerk: clerk?.id ?? null };
}

/** Checks the options and opens all that they name. Nothing is spent, and what is wrong is a `UsageError`. */
export async function makePlan(workshop: Workshop, options: Options, signal: AbortSignal): Promise<Plan> {
  const { settings, store, pool } = workshop;
  const { config, cwd } = settings;
  if (settings.env.COLOSSEUM_SEATED)
    throw new UsageError("This agent is itself seated in a debate, so it may not start another.");
  const plain = validated(PlainOptions, options, (name) => `The option ${name}`);
  const protocol = plain.protocol ?? config.protocol ?? DEFAULT_PROTOCOL;
  const unmasked = (options.mask ?? config.mask) === false;
  const mask = masker(settings.home, !unmasked);
  const { follows, earlier } = plain.follow
    ? await inherit(store, plain.follow, mask)
    : { follows: null, earlier: null };

  const { named, own } = splitSearch(options.search);
  const { searches, mostModels, mostRounds } = PROFILES[protocol];
  if (!searches && (withoutNone(named).length > 0 || own))
    throw new UsageError(
      `The ${protocol} searches nothing. Drop the search, or choose the ${DEFAULT_PROTOCOL} protocol.`,
    );
  // What cannot be searched is read whole.
  const checked = { ...options, ...plain };
  const given = searches ? checked : asMaterial(checked);
  const { material, withheld } = await gatherMaterial(settings, given, earlier?.setup, mask, signal);
  const documents = await chooseDocuments(settings, given, earlier, mask);

  const { from, seesPrivate } = searchRule({
    protocol,
    isNamed: named.length > 0 || own !== undefined,
    hasReferences: documents.sources.length + documents.attachments.length > 0,
    // Nothing is known of what an imported run was shown.
    hasMaterial: material.length > 0 || (follows !== null && !earlier),
    earlier: earlier?.setup,
  });
  const chosen = { nobody: [], caller: named, earlier: earlier?.setup.search, default: undefined }[from];
  const choices = await chooseModels(settings, options, earlier);
  const byName = [...choices.models, choices.judge, choices.clerk].filter((choice) => typeof choice === "string");
  const search = withoutNone(chosen ?? (await defaultSearch(settings, store, byName)));

  const evidence = await pool.evidence({ ...documents, services: search, own, cwd, unmasked }, signal);
  try {
    const baseUrl = options.baseUrl ?? earlier?.baseUrl ?? config.baseUrls.compat ?? null;
    const open = (choice: ModelChoice) => pool.model(choice, baseUrl);
    const { opened, speakers, ...seats } = await openSeats(
      { ...choices, checksEvidence: searches },
      mostModels,
      open,
      settings,
    );
    const style = chooseStyle(speakers);
    const hasLogin = documents.sources.some((source) => withoutLogin(source) !== source);
    const maxTime =
      plain.maxTime ?? config.maxTime ?? (opened.every((model) => model.local) ? null : DEFAULT_MAX_TIME_MS);
    return {
      setup: {
        ...seats,
        protocol,
        maxRounds: Math.min(
          mostRounds,
          plain.rounds ?? config.rounds ?? styleOf({ setup: { ...style, material } }).rounds,
        ),
        ...style,
        stakes: plain.stakes ?? null,
        lang: plain.lang ?? config.lang ?? null,
        search,
        // A run that searches nothing stays guarded, since its follow-ups go by this.
        guardQueries: seesPrivate && (from !== "caller" || evidence.services.length === 0),
        sources: documents.sources.map(withoutLogin),
        attachments: documents.attachments.map(({ name }) => name),
        ...(evidence.languages?.[0] && { documentsLang: evidence.languages[0] }),
        material,
        follows,
        maxCostUsd: plain.maxCost ?? config.maxCost ?? DEFAULT_MAX_COST_USD,
        maxTimeMs: maxTime === null ? null : inMilliseconds(maxTime),
        recipients: { text: [...new Set(opened.map((model) => model.destination))], queries: evidence.services },
        ...(unmasked && { unmasked }),
      },
      seed: plain.seed,
      inputs: {
        cwd,
        baseUrl,
        attachments: documents.attachments,
        ...(hasLogin && { sourcesWithLogins: documents.sources }),
        index: indexOf(documents.sources, cwd),
        versions: versionsOf(evidence),
      },
      mask,
      withheld: [withheld, ...[withheldFrom(documents.attachments), evidence.withheld ?? []].flat().map(asReference)],
      backends: { models: new Map(opened.map((model) => [model.id, model])), evidence },
    };
  } catch (error) {
    await evidence.close();
    throw error;
  }
}

import { resolve } from "node:path";
import { isUrl } from "../evidence/text/kinds.ts";
import { DEFAULT_PROTOCOL, PROFILES } from "../protocols/registry.ts";
import { DEFAULT_ENCODER } from "../record/entailment.ts";
import type { Setup } from "../record/parts.ts";
import { bringsDocuments } from "../record/search-rule.ts";
import { dollars, formatDuration } from "../report/format.ts";
import { english } from "../report/labels/english.ts";
import type { ResumeOptions } from "../run/amend.ts";
import type { Engine } from "../run/engine.ts";
import { inMilliseconds } from "../run/options.ts";
import type { Options } from "../run/plan.ts";
import { type Inputs, readInputs, readSetup } from "../run/stored.ts";
import { providerOf } from "./destination.ts";
import { makeOffer, type ServerOptions, timeCeiling } from "./offer.ts";
import { refusal, refuseWith } from "./refusal.ts";
import type { ResumeRequest, RunOptions, ServerSetup } from "./schemas.ts";

type Stored = Inputs & { setup: Setup };

const located = (source: string, cwd: string) => (isUrl(source) ? source : resolve(cwd, source));

type Limit = number | null | undefined;

function refuseAbove(asked: Limit, most: Limit, inWords: (most: number) => string): void {
  if (typeof most === "number" && asked !== undefined && (asked === null || asked > most))
    throw refusal(403, `This server limits a debate to ${inWords(most)}. Ask for less, or use the command line.`);
}

/** Keeps requests, and the stored runs that they build on, within what the operator offers. */
export class Policy {
  readonly offer: ServerSetup;
  readonly #engine: Engine;
  readonly #options: ServerOptions;

  private constructor(engine: Engine, options: ServerOptions, offer: ServerSetup) {
    this.#engine = engine;
    this.#options = options;
    this.offer = offer;
  }

  static async open(engine: Engine, options: ServerOptions): Promise<Policy> {
    const offer = await makeOffer(engine, options);
    // A search that a run names may be sent queries drawn from its documents, and a configured one may not. Whoever
    // attaches a document did not choose the server's search, so it counts as configured.
    const search = offer.search.filter((service) => service.default).map(({ name }) => name);
    engine.settings.config.search = search.length > 0 ? search : ["none"];
    return new Policy(engine, options, offer);
  }

  /** A request's options over the server's. */
  async optionsFor(request: RunOptions): Promise<Options> {
    const { judge, clerk, sources, stakes, lang, seed, rounds, maxCost, maxTime, mask } = this.#options;
    const { config } = this.#engine.settings;
    const earlier = request.follow === undefined ? null : await this.#stored(request.follow);
    const { searches } = PROFILES[request.protocol ?? config.protocol ?? DEFAULT_PROTOCOL];
    if (earlier) this.#refuseOtherSources(earlier);

    const models = request.models?.length ? request.models : await this.#usualModels(earlier);
    for (const model of models) if (!this.#modelIds.includes(model)) throw this.#notOffered("model", model);
    this.#refuseAboveLimits(models, {
      maxRounds: request.rounds,
      maxCostUsd: request.maxCost,
      maxTimeMs: request.maxTime === undefined ? undefined : inMilliseconds(request.maxTime),
    });
    return {
      ...{ stakes, lang, seed, rounds, maxCost, maxTime },
      ...request,
      ...{ models, judge, clerk, mask, baseUrl: this.#baseUrl },
      sources: searches ? sources : undefined,
      search: this.#searchFor(request, earlier, searches),
    };
  }

  /** Refuses to go on with a run, perhaps the command line's, that a request could not have started. */
  async resumeOptionsFor(id: string, request: ResumeRequest): Promise<ResumeOptions> {
    const stored = await this.#stored(id);
    if (!stored) throw refusal(409, `Run ${id} was imported, so it cannot go on here. Ask its question again.`);
    const { setup } = stored;
    const { config } = this.#engine.settings;
    const { judge = config.judge, clerk = config.clerk } = this.#options;
    const allowed = [...this.#modelIds, judge, clerk ?? DEFAULT_ENCODER].filter((model) => model !== undefined);
    const cure = `\`colosseum resume ${id}\` goes on with this run.`;
    const named = request.models ?? [];
    for (const model of named) if (!this.#modelIds.includes(model)) throw this.#notOffered("model", model);
    const models = [...named];
    for (const model of [...(named.length > 0 ? [] : setup.models), setup.judge, setup.clerk].filter(
      (model) => model !== null,
    )) {
      const offered = await this.#offeredAs(model, stored, allowed);
      if (!offered) throw this.#notOffered("model", model, cure);
      models.push(offered);
    }
    this.#refuseOtherSources(stored);
    this.#refuseOtherSearch(setup.search, cure);
    // Only a run whose models all proved local has no time limit, and this server's own would have none either.
    const isUsual = setup.maxTimeMs === null && (this.#options.maxTime ?? config.maxTime) === undefined;
    const ownMs = isUsual ? undefined : setup.maxTimeMs;
    this.#refuseAboveLimits(models, {
      maxRounds: setup.maxRounds,
      maxCostUsd: request.maxCost ?? setup.maxCostUsd,
      maxTimeMs: request.maxTime === undefined ? ownMs : inMilliseconds(request.maxTime),
    });
    return { ...request, ...(named.length > 0 && { baseUrl: this.#baseUrl }) };
  }

  get #modelIds(): string[] {
    return this.offer.models.map(({ id }) => id);
  }

  get #baseUrl(): string | undefined {
    return this.#options.baseUrl ?? this.#engine.settings.config.baseUrls.compat;
  }

  /** Null for an imported run, from which nothing but its answer is inherited. */
  async #stored(idOrPrefix: string): Promise<Stored | null> {
    const { store } = this.#engine;
    const { id } = await store.find(idOrPrefix).catch(refuseWith(404));
    const inputs = await readInputs(store, id);
    return inputs && { ...inputs, setup: await readSetup(store, id) };
  }

  /** The earlier run's models if all are on offer, else the defaults. */
  async #usualModels(earlier: Stored | null): Promise<string[]> {
    if (earlier) {
      const inherited = await Promise.all(
        earlier.setup.models.map((one) => this.#offeredAs(one, earlier, this.#modelIds)),
      );
      if (inherited.every((model) => model !== undefined)) return inherited;
    }
    return this.offer.models.filter((model) => model.default).map(({ id }) => id);
  }

  /** A run stores the name that a model gave itself, which for `local:auto` or a bare provider is another. */
  async #offeredAs(model: string, { baseUrl }: Stored, offered: string[]): Promise<string | undefined> {
    if (providerOf(model) === "compat" && baseUrl !== this.#baseUrl) return undefined;
    if (offered.includes(model)) return model;
    for (const candidate of offered.filter((other) => providerOf(other) === providerOf(model))) {
      const opened = await this.#engine.pool.model(candidate, this.#baseUrl ?? null).catch(() => undefined);
      if (opened?.id === model) return candidate;
    }
    return undefined;
  }

  #searchFor(request: RunOptions, earlier: Stored | null, searches: boolean): Options["search"] {
    if (request.search) {
      this.#refuseOtherSearch(request.search);
      return request.search;
    }
    if (!searches) return undefined;
    if (earlier) this.#refuseOtherSearch(earlier.setup.search, "The earlier run used it, so choose a search.");
    return bringsDocuments(request) ? undefined : this.#options.search;
  }

  #refuseOtherSearch(services: string[], cure?: string): void {
    const other = services.find((name) => name !== "none" && !this.offer.search.some((one) => one.name === name));
    if (other !== undefined) throw this.#notOffered("search", other, cure);
  }

  #refuseOtherSources({ setup, cwd }: Stored): void {
    const own = this.offer.sources.map((source) => located(source, this.#engine.settings.cwd));
    if (!setup.sources.every((source) => own.includes(located(source, cwd))))
      throw refusal(
        403,
        `Run ${setup.id} reads sources that this server was not given. Use the command line, or serve with the same --sources.`,
      );
  }

  #refuseAboveLimits(models: string[], asked: Partial<Pick<Setup, "maxRounds" | "maxCostUsd" | "maxTimeMs">>): void {
    const longest = timeCeiling(this.#engine.settings, this.#options, models);
    refuseAbove(asked.maxCostUsd, this.offer.maxCostUsd, dollars);
    refuseAbove(asked.maxTimeMs, longest, (ms) => formatDuration(ms, english));
    refuseAbove(asked.maxRounds, this.#options.rounds, (most) => `${most} ${most === 1 ? "round" : "rounds"}`);
  }

  #notOffered(kind: string, name: string, cure = "Choose from those that /api/setup lists.") {
    return refusal(403, `This server does not offer the ${kind} ${JSON.stringify(name)}. ${cure}`);
  }
}

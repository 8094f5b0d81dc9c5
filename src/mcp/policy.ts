import { resolve } from "node:path";
import { z } from "zod";
import { isUrl } from "../evidence/text/kinds.ts";
import { DEFAULT_PROTOCOL, PROFILES } from "../protocols/registry.ts";
import { UsageError } from "../record/errors.ts";
import { type ResumeOptions, readResumable } from "../run/amend.ts";
import type { Engine } from "../run/engine.ts";
import { inMilliseconds, PlainOptions } from "../run/options.ts";
import { type Options, type Plan, splitSearch } from "../run/plan.ts";
import { Folders } from "./folders.ts";

const MOST_PATHS = 200;

export const Paths = z.array(z.string().min(1)).max(MOST_PATHS).optional();

const { rounds, stakes, lang, maxCost, maxTime } = PlainOptions.shape;

/** What the caller of any tool may choose. Nothing here names a model, a command or a server. */
export const Wishes = z.strictObject({
  sources: Paths.describe(
    "Trusted references: files or folders. With these, the web is not searched. A panel reads them whole.",
  ),
  web: z.boolean().optional().describe("False turns web search off."),
  maxTime: maxTime.describe('A time limit with its unit, such as "90s" or "5m". It can only lower the server\'s.'),
  maxCost: maxCost.describe("A limit in dollars. It can only lower the server's."),
  rounds: rounds.describe("The most rounds. It can only lower the server's."),
  stakes: stakes.describe("High adds an expert to the jury."),
  lang: lang.describe("The language of the answer, such as en or ko."),
});
type Wishes = z.infer<typeof Wishes>;

/** Keeps what callers ask for within what the server was started with. */
export class Policy {
  readonly folders: Folders;
  readonly #engine: Engine;
  readonly #own: Options;

  constructor(engine: Engine, own: Options, folders: string[]) {
    this.folders = new Folders(folders, engine.settings.cwd);
    this.#engine = engine;
    this.#own = own;
    // Queries may draw on documents only when their search was chosen for them. The server's was chosen before any
    // caller's documents existed, so for those it counts as merely configured.
    const { named } = splitSearch(own.search);
    if (named.length > 0) engine.settings.config.search = named;
  }

  /** The server's options with a caller's wishes, all but the limits: those are for `lower`. */
  optionsFor(wishes: Wishes, subject: Pick<Options, "protocol" | "context" | "material"> = {}): Options {
    const own = this.#own;
    const admit = (names: string[] = []) => names.map((name) => this.folders.admit(name));
    const [context, sources] = [admit(subject.context), admit(wishes.sources)];
    const { searches } = PROFILES[subject.protocol ?? this.#engine.settings.config.protocol ?? DEFAULT_PROTOCOL];
    const bringsDocuments = context.length + sources.length + (subject.material?.length ?? 0) > 0;
    return {
      ...own,
      ...subject,
      context,
      sources: [...(searches ? (own.sources ?? []) : []), ...sources],
      search: wishes.web === false ? "none" : !searches || bringsDocuments ? undefined : own.search,
      stakes: wishes.stakes ?? own.stakes,
      lang: wishes.lang ?? own.lang,
    };
  }

  /** The server's own models and limits for a stored run, if a caller could have started that. */
  async resumeOptionsFor(id: string, wishes: Wishes, signal: AbortSignal, notify: (message: string) => void) {
    const engine = this.#engine;
    const { setup, inputs } = await readResumable(engine, id);
    const located = (source: string, cwd: string) => (isUrl(source) ? source : resolve(cwd, source));
    const own = (this.#own.sources ?? []).map((source) => located(source, engine.settings.cwd));
    for (const source of setup.sources.map((one) => located(one, inputs.cwd)))
      if (!own.includes(source)) this.folders.admit(source);

    const usual: Options = { ...this.#own, protocol: DEFAULT_PROTOCOL, sources: [] };
    const plan = lower(await engine.plan(usual, signal), wishes, notify);
    await plan.backends.evidence.close();
    const { models, judge, clerk, search, maxCostUsd, maxTimeMs } = plan.setup;
    const other = setup.search.find((service) => !search.includes(service));
    if (other) throw new UsageError(`This server does not search with ${other}. \`colosseum resume ${id}\` goes on.`);
    return {
      models,
      judge: judge ?? (setup.judge && models[0]) ?? undefined,
      clerk: clerk ?? (setup.clerk && models[0]) ?? undefined,
      baseUrl: plan.inputs.baseUrl ?? undefined,
      maxCost: maxCostUsd,
      maxTime: maxTimeMs ?? undefined,
    } satisfies ResumeOptions;
  }
}

/** Gives a plan the caller's limits where they are lower, and tells of any that were higher. */
export function lower(plan: Plan, wishes: Wishes, notify: (message: string) => void): Plan {
  const least = (name: string, asked: number | undefined, most: number, unit = "") => {
    if (asked !== undefined && asked > most) notify(`${name} was lowered to this server's limit, ${most}${unit}.`);
    return Math.min(asked ?? most, most);
  };
  const { maxCostUsd, maxRounds, maxTimeMs } = plan.setup;
  const limits = {
    maxCostUsd: least("maxCost", wishes.maxCost, maxCostUsd, " USD"),
    maxRounds: least("rounds", wishes.rounds, maxRounds),
    maxTimeMs:
      wishes.maxTime === undefined
        ? maxTimeMs
        : least("maxTime", inMilliseconds(wishes.maxTime), maxTimeMs ?? Number.POSITIVE_INFINITY, " ms"),
  };
  return { ...plan, setup: { ...plan.setup, ...limits } };
}

import { randomBytes, randomInt } from "node:crypto";
import { untilAborted } from "../common/abort.ts";
import { Interrupted, UsageError } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import type { Setup } from "../record/parts.ts";
import { PASTED, separateCode } from "../record/pasted-code.ts";
import { FORMAT_VERSION, type State } from "../record/state.ts";
import { toVerdict } from "../record/verdict.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import { memoryStore, openStore } from "../store/open.ts";
import type { RunSummary, Store } from "../store/store.ts";
import { opener, type ResumeOptions, readResumable, requeue } from "./amend.ts";
import { deleteRun } from "./delete.ts";
import { execute } from "./execute.ts";
import { intakeOf } from "./intake.ts";
import { nextEntry } from "./journal.ts";
import { cleanQuestion } from "./options.ts";
import { makePlan, type Options, type Plan, splitSearch, type Workshop } from "./plan.ts";
import { Pool } from "./pool.ts";
import type { Queue } from "./queue/queue.ts";
import { type Run, startRun, type Work } from "./run.ts";
import { loadSettings, type Settings, type Surroundings } from "./settings.ts";
import type { Backends } from "./steps.ts";
import { readFinished, sourcesToOpen } from "./stored.ts";

export interface EngineOptions extends Surroundings {
  /** False keeps runs in memory only. Default: they are stored. */
  keep?: boolean;
}

const stoppedEarly = () => new Interrupted("Stopped before the debate began.");

/** The settings, the store and the opened back ends, for any number of runs. Every door goes through one. */
export class Engine implements Workshop {
  readonly settings: Settings;
  readonly store: Store;
  readonly pool: Pool;
  /** Whether runs can be handed to workers, as they can on PostgreSQL. */
  readonly hasWorkers: boolean;
  readonly #databaseUrl: string | undefined;
  #queue: Promise<Queue> | undefined;
  readonly #runs = new Set<Run<unknown>>();

  private constructor(settings: Settings, store: Store, databaseUrl?: string) {
    this.settings = settings;
    this.store = store;
    this.pool = new Pool(settings);
    this.#databaseUrl = databaseUrl;
    this.hasWorkers = databaseUrl !== undefined;
  }

  static async open({ keep = true, ...surroundings }: EngineOptions = {}): Promise<Engine> {
    const settings = await loadSettings(surroundings);
    if (!keep) return new Engine(settings, await memoryStore());
    const databaseUrl = settings.env.COLOSSEUM_DATABASE_URL || undefined;
    return new Engine(settings, await openStore({ home: settings.home, databaseUrl }), databaseUrl);
  }

  /** The workers' job queue, opened on first use. */
  queue(): Promise<Queue> {
    const url = this.#databaseUrl;
    if (!url) throw new UsageError("Workers share a PostgreSQL database. Set COLOSSEUM_DATABASE_URL to its address.");
    this.#queue ??= import("./queue/queue.ts")
      .then(({ openQueue }) => openQueue(url))
      .catch((error) => {
        this.#queue = undefined;
        throw error;
      });
    return this.#queue;
  }

  /** Starts work that `close` will stop and wait for. */
  start<Result>(work: Work<Result>, signal?: AbortSignal): Run<Result> {
    const run = startRun(work, signal);
    const forget = () => this.#runs.delete(run);
    this.#runs.add(run);
    run.then(forget, forget);
    return run;
  }

  /** Checks and opens what the options name, for `create`. Close its `backends.evidence` when done. */
  plan(options: Options, signal = options.signal ?? new AbortController().signal): Promise<Plan> {
    return untilAborted(makePlan(this, options, signal), signal, stoppedEarly);
  }

  /** Stores a new run as queued, and returns its id. */
  async create(typed: string, plan: Plan): Promise<string> {
    const { text, masked } = await plan.mask("question", cleanQuestion(typed));
    const { question, pasted } = separateCode(text);
    const intake = intakeOf([{ skipped: [], masked }, ...plan.withheld], plan.notes);
    const material = [...plan.setup.material, ...pasted];
    const setup: Setup = {
      id: randomBytes(6).toString("hex"),
      question,
      seed: plan.seed ?? randomInt(2 ** 31),
      today: new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10),
      ...plan.setup,
      material,
      ...(intake && { intake }),
      guardQueries: plan.setup.guardQueries || material.some(({ name }) => name === PASTED),
    };
    const first = nextEntry(undefined, {
      type: "started",
      formatVersion: FORMAT_VERSION,
      rulesVersion: RULES_VERSION,
      setup,
    });
    const [id, protocol] = [setup.id, setup.protocol];
    await this.store.create({ id, protocol, question: setup.question, createdAt: first.at, inputs: plan.inputs }, [
      first,
    ]);
    return id;
  }

  /** Plays a queued run in this process. Without `backends`, those that it names are opened again. */
  play(id: string, backends?: Backends, options: ResumeOptions = {}): Run {
    return this.playAs(toVerdict, id, backends, options);
  }

  /** Like `play`, for a run of any kind: `read` makes the result from its last state. */
  playAs<Result>(read: (state: State) => Result, id: string, backends?: Backends, options: ResumeOptions = {}) {
    return this.start(
      (signal, onEntry) => this.#play(id, backends, options, signal, onEntry).then(read),
      options.signal,
    );
  }

  /** `approve` may throw to refuse the plan, before anything is stored or spent. */
  ask(question: string, options: Options = {}, approve?: (plan: Plan) => void): Run {
    return this.start(async (signal, onEntry) => {
      cleanQuestion(question);
      const plan = await this.plan(options, signal);
      try {
        approve?.(plan);
        return toVerdict(await this.#play(await this.create(question, plan), plan.backends, options, signal, onEntry));
      } finally {
        await plan.backends.evidence.close();
      }
    }, options.signal);
  }

  /** Goes on with a debate that was interrupted or that failed, with other limits or models if given. A finished one just gives its verdict. */
  resume(idOrPrefix: string, options: ResumeOptions = {}): Run {
    return this.start(async (signal, onEntry) => {
      const run = await this.store.find(idOrPrefix);
      if (run.protocol === "check")
        throw new UsageError(
          `Run ${run.id} is a check of a document, not a debate. Call check again, or run \`colosseum resume ${run.id}\`.`,
        );
      return toVerdict(await this.#resume(run, options, signal, onEntry));
    }, options.signal);
  }

  /** Like `resume`, for a run of any kind. */
  resumeAs<Result>(read: (state: State) => Result, idOrPrefix: string, options: ResumeOptions = {}): Run<Result> {
    return this.start(
      async (signal, onEntry) => read(await this.#resume(await this.store.find(idOrPrefix), options, signal, onEntry)),
      options.signal,
    );
  }

  async verdict(idOrPrefix: string): Promise<Verdict> {
    return toVerdict((await readFinished(this.store, idOrPrefix)).state);
  }

  /** Deletes a run for good. The last run over some sources takes their index with it. */
  async delete(idOrPrefix: string): Promise<void> {
    await deleteRun(this, (await this.store.find(idOrPrefix)).id);
  }

  /** Stops the runs that are under way, so that they can be resumed, and frees everything. */
  async close(): Promise<void> {
    for (const run of this.#runs) run.abort();
    await Promise.allSettled(this.#runs);
    const queue = await this.#queue?.catch(() => undefined);
    await Promise.all([this.pool.close(), this.store.close(), queue?.close()]);
  }

  async #resume(
    { id, status }: RunSummary,
    options: ResumeOptions,
    signal: AbortSignal,
    onEntry: (entry: Entry) => void,
  ): Promise<State> {
    if (status === "finished") {
      const { entries, state } = await readFinished(this.store, id);
      if (options.maxCost !== undefined || options.maxTime !== undefined)
        this.settings.notify(`Run ${id} is finished, so other limits change nothing. Ask again with them.`);
      entries.forEach(onEntry);
      return state;
    }
    await untilAborted(requeue(this, id, { ...options, signal }), signal, stoppedEarly);
    return this.#play(id, undefined, options, signal, onEntry).catch(async (error) => {
      // It could not be opened again, so it must not be left waiting in the queue.
      if ((await this.store.find(id)).status === "queued") await this.store.cancel(id);
      throw error;
    });
  }

  async #play(
    id: string,
    given: Backends | undefined,
    options: ResumeOptions,
    signal: AbortSignal,
    onEntry: (entry: Entry) => void,
  ) {
    const backends = given ?? (await untilAborted(this.#reopen(id, options, signal), signal, stoppedEarly));
    try {
      return await execute(this.store, id, backends, signal, onEntry);
    } finally {
      if (!given) await backends.evidence.close();
    }
  }

  async #reopen(id: string, options: ResumeOptions, signal: AbortSignal): Promise<Backends> {
    const { setup, inputs } = await readResumable(this, id);
    const open = await opener(this, options, inputs.baseUrl);
    const names = new Set([...setup.models, setup.judge, setup.clerk].filter((name) => name !== null));
    const models = await Promise.all([...names].map(async (name) => [name, await open(name)] as const));
    const { own } = splitSearch(options.search);
    const evidence = await this.pool.evidence(
      { ...inputs, services: setup.search, sources: sourcesToOpen(setup, inputs), own, unmasked: setup.unmasked },
      signal,
    );
    if (evidence.services.length < setup.recipients.queries.length) {
      await evidence.close();
      throw new UsageError(
        `Run ${id} searched with a function of its own. Resume it from the library, and pass that again.`,
      );
    }
    return { models: new Map(models), evidence };
  }
}

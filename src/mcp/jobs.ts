import { randomBytes } from "node:crypto";
import { Interrupted, messageOf, UsageError } from "../record/errors.ts";
import { apply, fold } from "../record/fold.ts";
import { initialState, type State } from "../record/state.ts";
import { describeRecipients } from "../report/format.ts";
import { inert } from "../report/inert.ts";
import type { Engine } from "../run/engine.ts";
import type { Work } from "../run/run.ts";
import { readEntries } from "../run/stored.ts";

/** Each has a budget of its own, so a caller in a loop must not be able to start any number. */
const MOST_AT_ONCE = 4;

/** A run as a caller sees it at one moment. */
export interface Sight {
  id: string;
  status: "preparing" | "running" | "finished" | "stopped" | "failed";
  /** Null until the run is stored. */
  state: State | null;
  /** What it is waiting for while `preparing`, or why it `failed`. */
  detail: string | null;
  notices: string[];
}

interface Job extends Sight {
  ended: Promise<void>;
  abort(): void;
}

export const isOver = ({ status }: Sight) => status !== "preparing" && status !== "running";

/**
 * Runs that outlive the call that started them. A run gets its id when it is stored, which may be after a long
 * download, so each also has a ticket that stands for it from the start.
 */
export class Jobs {
  readonly #engine: Engine;
  readonly #jobs = new Map<string, Job>();

  constructor(engine: Engine) {
    this.#engine = engine;
    const { settings } = engine;
    const { notify, progress } = settings;
    const preparing = () => this.#live.filter(({ status }) => status === "preparing");
    settings.notify = (message) => {
      notify(message);
      for (const job of preparing()) job.notices.push(message);
    };
    settings.progress = (task, doneBytes, totalBytes) => {
      progress(task, doneBytes, totalBytes);
      for (const job of preparing())
        job.detail = `${task}: ${Math.round(doneBytes / 1e6)} of ${Math.round(totalBytes / 1e6)} MB`;
    };
    // Standard input carries the protocol, so nobody can be asked.
    settings.confirm = undefined;
  }

  get #live(): Job[] {
    return [...new Set(this.#jobs.values())].filter((job) => !isOver(job));
  }

  /** Starts the work that `prepare` returns, and returns its ticket. `notify` tells its caller something. */
  start(prepare: (notify: (message: string) => void) => Work<unknown>): string {
    const live = this.#live.map(({ id }) => id);
    if (live.length >= MOST_AT_ONCE)
      throw new UsageError(`${live.length} debates are under way (${live.join(", ")}). Wait for one, or cancel one.`);
    const ticket = `pending-${randomBytes(6).toString("hex")}`;
    const notices: string[] = [];
    const run = this.#engine.start(prepare((message) => notices.push(message)));

    const follow = async () => {
      try {
        for await (const entry of run) {
          if (job.state) apply(job.state, entry);
          else this.#begin(job, initialState(entry));
        }
        job.status = "finished";
      } catch (error) {
        job.status = error instanceof Interrupted ? "stopped" : "failed";
        job.detail = job.status === "failed" ? messageOf(error) : null;
      }
      job.state = null;
    };
    const ended = follow();
    const job: Job = { id: ticket, status: "preparing", state: null, detail: null, notices, ended, abort: run.abort };
    this.#jobs.set(ticket, job);
    return ticket;
  }

  #begin(job: Job, state: State): void {
    const { id, recipients } = state.setup;
    Object.assign(job, { id, state, status: "running", detail: null });
    this.#jobs.set(id, job);
    process.stderr.write(`${inert(`Run ${id}. ${describeRecipients(recipients)}`)}\n`);
  }

  /** By ticket or whole id. The start of an id is not enough: a caller could read every stored run by guessing. */
  async look(given: string): Promise<Sight> {
    const job = this.#jobs.get(given);
    const id = job?.id ?? given;
    const isStored = /^[0-9a-f]{12}$/.test(id);
    if (job && !(isStored && isOver(job))) return job;
    if (!isStored) throw new UsageError("There is no debate with that id. Give the whole id, 12 characters long.");

    const { store } = this.#engine;
    const found = (await store.find(id)).status;
    const state = fold(await readEntries(store, id));
    const status = found === "queued" ? "running" : found === "interrupted" ? "stopped" : found;
    return { id, status, state, detail: status === "failed" ? state.failure : null, notices: job?.notices ?? [] };
  }

  /** Resolves when a run that this server is playing ends, and never for any other. */
  ending(id: string): Promise<void> {
    const job = this.#jobs.get(id);
    return job && !isOver(job) ? job.ended : new Promise(() => {});
  }

  /** Asks a run to stop, whichever process plays it. */
  async cancel(given: string): Promise<void> {
    const job = this.#jobs.get(given);
    if (job && !isOver(job)) return job.abort();
    const sight = await this.look(given);
    if (!isOver(sight)) await this.#engine.store.cancel(sight.id);
  }
}

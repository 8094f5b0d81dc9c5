import { randomUUID } from "node:crypto";
import { messageOf, UsageError } from "../record/errors.ts";
import type { Database, Queries } from "./database.ts";
import { EXPIRY_MS, newHolder } from "./holder.ts";
import { encodeRows, lastSeq } from "./journal.ts";
import { Repeater } from "./repeater.ts";
import { describe, lockRun, selectStates } from "./runs.ts";
import { type Ending, type Lease, LeaseEnded, type NewRun, type Row } from "./store.ts";
import { announce } from "./watchers.ts";
import { Writer } from "./writer.ts";

const HEARTBEAT_MS = 5000;
const CHECK_MS = 200;
const CLOSE_RETRY_MS = 5000;
const GIVEN_UP = { status: "interrupted", holder: null, token: null } as const;

interface Held {
  run: NewRun;
  token: string;
  /** The last row that was taken, and the last that is stored. */
  seq: number;
  storedSeq: number;
  controller: AbortController;
  /** Set once the lease takes no more writes. */
  refusal?: Error;
}

/** The runs that one open store answers for: takes them, keeps them, and notices when they are cancelled or lost. */
export class Leases {
  readonly #database: Database;
  readonly #writer: Writer;
  readonly #holder = newHolder();
  readonly #held = new Map<string, Held>();
  /** Tokens that failed while the database may still name them. This process lives on, so they would never expire. */
  readonly #abandoned = new Set<string>();
  readonly #heartbeat = new Repeater(
    HEARTBEAT_MS,
    () => this.#mayHold,
    () => this.#beat(),
  );
  readonly #checks = new Repeater(
    CHECK_MS,
    () => this.#held.size > 0,
    () => this.check(),
  );
  #mayHold = false;
  #claims = 0;
  #failingSince: number | undefined;

  constructor(database: Database) {
    this.#database = database;
    this.#writer = new Writer(database);
  }

  /** The last stored row of a run that is leased here. */
  storedSeq(id: string): number | undefined {
    return this.#held.get(id)?.storedSeq;
  }

  /** Runs a transaction that may name this store as a run's holder, and keeps the heartbeat going for it. */
  async claim<T>(work: (queries: Queries, holder: string) => Promise<T>): Promise<T> {
    try {
      return await this.#database.transact((queries) => work(queries, this.#holder));
    } finally {
      this.#claims++;
      this.#mayHold = true;
      this.#heartbeat.start();
    }
  }

  async take(id: string): Promise<Lease> {
    const { backend } = this.#database;
    const token = randomUUID();
    const { run, seq } = await this.claim(async (queries, holder) => {
      const run = await lockRun(queries, backend, id);
      if (run.token !== token) refuseUnlessResumable(run);
      const taken = { status: "running", holder, token, beat_at: backend.now } as const;
      await queries.updateTable("runs").set(taken).where("id", "=", id).execute();
      const last = await queries.selectFrom("runs").select(lastSeq()).where("id", "=", id).executeTakeFirstOrThrow();
      return { run, seq: last.last_seq };
    }).catch((error) => {
      if (!(error instanceof UsageError)) this.#abandoned.add(token);
      throw error;
    });
    const held: Held = { run, token, seq, storedSeq: seq, controller: new AbortController() };
    const earlier = this.#held.get(id);
    if (earlier) this.#lose(earlier);
    this.#held.set(id, held);
    this.#checks.start();
    if (run.cancelled) cancel(held);
    return {
      signal: held.controller.signal,
      append: (row) => this.#write(held, [row]),
      release: (ending, lastRows = []) => this.#write(held, lastRows, ending),
    };
  }

  async #write(held: Held, rows: Row[], ending?: Ending): Promise<void> {
    if (held.refusal) throw held.refusal;
    const { run, token } = held;
    const write = { id: run.id, token, rows: encodeRows(run.id, rows, held.seq) };
    held.seq += rows.length;
    if (ending) held.refusal = new UsageError(`Run ${run.id} was released; lease it again to write to it.`);
    const isWritten = await this.#writer
      .write({ ...write, ending: ending && { status: ending.status, ...describe(run, ending) } })
      .catch((error) => {
        throw this.#abandon(held, error);
      });
    if (!isWritten) throw this.#lose(held);
    if (ending) this.#forget(held);
    held.storedSeq += rows.length;
    announce(run.id, write.rows);
  }

  /** Aborts the leases that were cancelled or taken over. */
  async check(): Promise<void> {
    const { backend } = this.#database;
    const leases = [...this.#held.values()];
    const among = backend.idAmong(leases.map(({ run }) => run.id));
    try {
      const states = await this.#database.run((queries) => selectStates(queries, backend).where(among).execute(), 0);
      const byToken = new Map(states.map((state) => [state.token, state]));
      this.#failingSince = undefined;
      for (const held of leases.filter(({ refusal }) => !refusal)) {
        const state = byToken.get(held.token);
        if (!state) this.#lose(held);
        else if (state.cancelled) cancel(held);
      }
    } catch (error) {
      this.#failingSince ??= performance.now();
      if (performance.now() - this.#failingSince < EXPIRY_MS) return;
      // By now another machine may have taken over.
      this.#failingSince = undefined;
      for (const held of leases) this.#abandon(held, error);
    }
  }

  async #beat(): Promise<void> {
    const { backend } = this.#database;
    const abandoned = [...this.#abandoned];
    const claims = this.#claims;
    const beat = async (queries: Queries) => {
      if (abandoned.length > 0) await this.#updateOwn(queries).set(GIVEN_UP).where("token", "in", abandoned).execute();
      return this.#updateOwn(queries).set({ beat_at: backend.now }).executeTakeFirstOrThrow();
    };
    // A beat that fails is made up for by the next one.
    const result = await this.#database.transact(beat, 0).catch(() => undefined);
    if (!result) return;
    for (const token of abandoned) this.#abandoned.delete(token);
    if (result.numUpdatedRows === 0n && claims === this.#claims) this.#mayHold = false;
  }

  /** Locks rows in the same order as the writer, so that the two cannot deadlock. */
  #updateOwn(queries: Queries) {
    const own = queries.selectFrom("runs").select("id").where("holder", "=", this.#holder).orderBy("id");
    return queries.updateTable("runs").where("id", "in", own.modifyEnd(this.#database.backend.forUpdate));
  }

  #abandon(held: Held, error: unknown): LeaseEnded {
    this.#abandoned.add(held.token);
    return this.#lose(held, messageOf(error));
  }

  #lose(held: Held, message = `Run ${held.run.id} was taken over; follow it with \`colosseum show\`.`): LeaseEnded {
    const lost = new LeaseEnded("lost", message);
    held.refusal = lost;
    this.#forget(held);
    held.controller.abort(lost);
    return lost;
  }

  #forget(held: Held): void {
    if (this.#held.get(held.run.id) === held) this.#held.delete(held.run.id);
  }

  /** Finishes the writes under way, then leaves whatever is still held as `interrupted`. */
  async close(): Promise<void> {
    const message = "The store was closed during the run; open it and resume the run.";
    for (const held of this.#held.values()) held.refusal ??= new LeaseEnded("lost", message);
    await this.#writer.idle();
    for (const held of this.#held.values()) this.#lose(held, message);
    if (!this.#mayHold) return;
    this.#mayHold = false;
    // If this fails, the runs read as interrupted once the process has ended.
    await this.#database
      .transact((queries) => this.#updateOwn(queries).set(GIVEN_UP).execute(), CLOSE_RETRY_MS)
      .catch(() => {});
  }
}

function cancel({ controller, run }: Held): void {
  controller.abort(new LeaseEnded("cancelled", `Run ${run.id} was cancelled; \`colosseum resume\` continues it.`));
}

export function refuseIfRunning({ id, status }: { id: string; status: string }): void {
  if (status === "running") throw new UsageError(`Run ${id} is still running; wait for it, or stop it first.`);
}

export function refuseUnlessResumable(run: { id: string; status: string }): void {
  refuseIfRunning(run);
  if (run.status === "finished") throw new UsageError(`Run ${run.id} is finished; read it with \`colosseum show\`.`);
}

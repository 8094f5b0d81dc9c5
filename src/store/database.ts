import type { Kysely, RawBuilder } from "kysely";
import pRetry from "p-retry";
import { RunError, UsageError } from "../record/errors.ts";
import type { RunSummary } from "./store.ts";

/** Free text is stored as JSON, since neither database keeps a NUL or a lone surrogate. */
export interface Tables {
  store_format: { version: number };
  runs: {
    id: string;
    created_at: string;
    status: RunSummary["status"];
    /** The open store that answers for the run, as a `Holder` in JSON. */
    holder: string | null;
    /** When the holder last gave a sign of life, by the database's clock. */
    beat_at: number;
    /** Names the one lease that may write. */
    token: string | null;
    cancelled: number;
    /** 1 from when the run is handed to the workers until it finishes, fails or is cancelled. */
    for_workers: number;
    /** Lets a retried `create` recognise its own row. */
    origin: string;
    search: string;
    summary: string;
  };
  journal: { run_id: string; seq: number; body: string };
  inputs: { run_id: string; body: string };
  remembered: { key: string; value: string };
}

export type Queries = Kysely<Tables>;

/** Everything in which SQLite and PostgreSQL differ. */
export interface Backend {
  queries: Queries;
  /** Milliseconds since 1970. */
  now: RawBuilder<number>;
  /** Ends a `select` whose rows the transaction will change. */
  forUpdate: RawBuilder<unknown>;
  /** A text type that sorts by bytes. */
  text: RawBuilder<unknown>;
  /** Yields a row if `store_format` exists. */
  findFormatTable: RawBuilder<unknown>;
  /** Makes other processes' migrations wait for this transaction. */
  lockSchema: RawBuilder<unknown>;
  idAmong(ids: string[]): RawBuilder<boolean>;
  isTransient(error: unknown): boolean;
  /** The cause and the cure, with no secret in it. */
  explain(error: unknown): string;
  /** Steps that remove what deleted rows left in the files. */
  scrubs: ((queries: Queries) => Promise<void>)[];
}

const RETRY_MS = 60_000;

/** Runs work on a back end, riding out locks and restarts. Work may run twice, so it must be safe to repeat. */
export class Database {
  readonly backend: Backend;
  #closed = false;

  constructor(backend: Backend) {
    this.backend = backend;
  }

  async run<T>(work: (queries: Queries) => Promise<T>, retryMs = RETRY_MS): Promise<T> {
    const attempt = () => {
      if (this.#closed) throw new UsageError("The store is closed; open it again.");
      return work(this.backend.queries);
    };
    try {
      return await pRetry(attempt, {
        retries: Number.POSITIVE_INFINITY,
        maxRetryTime: retryMs,
        minTimeout: 5,
        maxTimeout: 500,
        randomize: true,
        shouldRetry: ({ error }) => this.backend.isTransient(error),
      });
    } catch (error) {
      throw error instanceof UsageError || error instanceof RunError
        ? error
        : new RunError(this.backend.explain(error));
    }
  }

  transact<T>(work: (queries: Queries) => Promise<T>, retryMs?: number): Promise<T> {
    return this.run((queries) => queries.transaction().execute(work), retryMs);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.backend.queries.destroy();
  }
}

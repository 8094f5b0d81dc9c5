import { RunError } from "../record/errors.ts";

/** One line of a journal. The store keeps `event` as it is given and never looks inside. */
export interface Row {
  /** From 1, with no gaps. */
  seq: number;
  at: string;
  hash: string;
  event: unknown;
}

export interface RunSummary {
  id: string;
  question: string;
  protocol: string;
  createdAt: string;
  /** `queued` is about to start, or waits for a worker. `interrupted` is a run that is not over and that no live process holds. */
  status: "queued" | "running" | "interrupted" | "failed" | "finished";
  outcome: string | null;
  confidence: string | null;
  answer: string | null;
  costUsd: number | null;
}

export type NewRun = Pick<RunSummary, "id" | "question" | "protocol" | "createdAt"> & {
  /** JSON that is kept with the run but is no part of its journal, so no export holds it. */
  inputs?: unknown;
};

export type Ending = Pick<RunSummary, "outcome" | "confidence" | "answer" | "costUsd"> & {
  status: "interrupted" | "failed" | "finished";
};

/** Why a lease's signal aborted: its `reason`, and what `append` rejects with once the lease is lost. */
export class LeaseEnded extends RunError {
  override name = "LeaseEnded";
  /** After `cancelled` the lease still writes and must be released. After `lost` it writes nothing. */
  readonly why: "cancelled" | "lost";

  constructor(why: LeaseEnded["why"], message: string) {
    super(message);
    this.why = why;
  }
}

/** The sole right to write one run's journal. */
export interface Lease {
  /** Aborts when another process asks for a cancel, or when the lease is lost. The reason is a `LeaseEnded`. */
  readonly signal: AbortSignal;
  /** Durable when it resolves, and written in the order called. Rejects once the lease is lost. */
  append(row: Row): Promise<void>;
  /** Writes the last rows and the ending together, and gives the run up. */
  release(ending: Ending, lastRows?: Row[]): Promise<void>;
}

export interface Store {
  /** Stores a run as `queued` with its first rows; with an ending, as a whole imported run. */
  create(run: NewRun, rows: Row[], ending?: Ending): Promise<void>;
  /** Rejects with a `UsageError` while a live process holds the run, or when it is finished. */
  lease(id: string): Promise<Lease>;
  /** Asks whichever process holds the run to stop; a queued run becomes `interrupted`. */
  cancel(id: string): Promise<void>;
  /**
   * Makes an interrupted or failed run `queued` again and clears a cancel request. Call it before resuming: a
   * request that no holder has yet answered would abort the next lease at once.
   */
  requeue(id: string): Promise<void>;
  /** Leaves a queued run to the workers. It reads as `queued` whenever none holds it, until it ends or is cancelled. */
  handOver(id: string): Promise<void>;
  /** Makes this process the one worker that will play a run. False if the run is not the workers', or another has it. */
  adopt(id: string): Promise<boolean>;
  /** The workers' runs whose worker is gone, or gave them up. */
  orphans(): Promise<string[]>;
  /** The few runs that have waited longest for a worker, since their jobs may be lost. */
  overdue(): Promise<string[]>;
  /** By id or unique prefix. Rejects with a `UsageError` that names the cure if there is none, or several. */
  find(id: string): Promise<RunSummary>;
  /** Null for a run that was stored without any. */
  inputs(id: string): Promise<unknown>;
  replaceInputs(id: string, inputs: unknown): Promise<void>;
  rows(id: string, afterSeq?: number): Promise<Row[]>;
  /** Stored rows, then new ones as any process writes them, until the run is neither queued nor running. */
  watch(id: string, afterSeq: number, signal: AbortSignal): AsyncIterable<Row>;
  /** Newest first. `search` matches words of the question or the answer; `before` is a run's id. */
  list(query?: { search?: string; before?: string; limit?: number }): Promise<RunSummary[]>;
  /** Leaves nothing of the run in the database's files. Rejects while a live process holds it. */
  delete(id: string): Promise<void>;
  /** Small remembered values, such as a consent or which run answered a row of a batch. */
  recall(key: string): Promise<string | null>;
  remember(key: string, value: string): Promise<void>;
  close(): Promise<void>;
}

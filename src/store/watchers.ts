import type { Database, Queries } from "./database.ts";
import { decodeRow, lastSeq, readRows, type StoredRow } from "./journal.ts";
import { Repeater } from "./repeater.ts";
import { isPlain, noSuchRun, selectStates, statusOf } from "./runs.ts";
import type { Row } from "./store.ts";

const POLL_MS = 25;

interface Waiter {
  id: string;
  seq: number;
  /** The rows that were announced while it waited. */
  heard: StoredRow[];
  wake(): void;
}

/** By run, across all the stores of this process. */
const waitersByRun = new Map<string, Set<Waiter>>();

/** Tells this process's watchers that a run has changed, and which rows it has gained. */
export function announce(id: string, rows: StoredRow[] = []): void {
  for (const waiter of waitersByRun.get(id) ?? []) {
    waiter.heard.push(...rows);
    waiter.wake();
  }
}

/** A watcher that keeps up with a writer in this process is handed its rows. Others read them, when one poll says so. */
export class Watchers {
  readonly #database: Database;
  readonly #storedHere: (id: string) => number | undefined;
  readonly #waiters = new Set<Waiter>();
  readonly #polls = new Repeater(
    POLL_MS,
    () => this.#waiters.size > 0,
    () => this.#poll(),
  );
  /** Someone is awaiting a row, which is a reason for the process to live. */
  #keepAlive: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** `storedHere` gives the last stored row of a run that this store is writing. */
  constructor(database: Database, storedHere: (id: string) => number | undefined) {
    this.#database = database;
    this.#storedHere = storedHere;
  }

  async *watch(id: string, afterSeq: number, signal: AbortSignal): AsyncGenerator<Row> {
    if (!isPlain(id)) throw noSuchRun(id);
    let seq = afterSeq;
    for (let isFirst = true; !signal.aborted && !this.#isClosed; isFirst = false) {
      const { rows, state } = await this.#next(id, seq, signal);
      if (!state && isFirst) throw noSuchRun(id);
      for (const row of rows) {
        if (signal.aborted) return;
        seq = row.seq;
        yield row;
      }
      if (!state?.isLive) return;
    }
  }

  /** What is new; if nothing is, returns only when something may be. */
  async #next(id: string, seq: number, signal: AbortSignal) {
    const waiter: Waiter = { id, seq, heard: [], wake: () => {} };
    const woken = new Promise<void>((resolve) => {
      waiter.wake = resolve;
    });
    // Listening starts before reading, and the state is read before the rows, so that nothing slips between.
    this.#add(waiter);
    signal.addEventListener("abort", waiter.wake);
    try {
      const news = await this.#look(id, seq);
      if (news.rows.length > 0 || !news.state?.isLive) return news;
      await woken;
      if (signal.aborted || this.#isClosed) return news;
      const { heard } = waiter;
      if (heard.length > 0 && heard.every((row, index) => row.seq === seq + 1 + index))
        return { ...news, rows: heard.map(decodeRow) };
      return { ...news, rows: await this.#database.run((queries) => readRows(queries, id, seq)) };
    } finally {
      signal.removeEventListener("abort", waiter.wake);
      this.#remove(waiter);
    }
  }

  async #look(id: string, seq: number) {
    if (this.#storedHere(id) === seq) return { state: { isLive: true }, rows: [] };
    return this.#database.run(async (queries) => {
      const state = (await this.#states(queries, [id])).get(id);
      return { state, rows: state?.isLive && state.lastSeq === seq ? [] : await readRows(queries, id, seq) };
    });
  }

  async #states(queries: Queries, ids: string[]) {
    const { backend } = this.#database;
    const runs = await selectStates(queries, backend).select(lastSeq()).where(backend.idAmong(ids)).execute();
    return new Map(
      runs.map((run) => [run.id, { lastSeq: run.last_seq, isLive: ["queued", "running"].includes(statusOf(run)) }]),
    );
  }

  async #poll(): Promise<void> {
    const waiters = [...this.#waiters].filter(({ id }) => this.#storedHere(id) === undefined);
    if (waiters.length === 0) return;
    const ids = waiters.map(({ id }) => id);
    // If the poll fails everyone wakes, to ride the failure out or report it.
    const states = await this.#database.run((queries) => this.#states(queries, ids), 0).catch(() => undefined);
    for (const { id, seq, wake } of waiters) {
      const state = states?.get(id);
      if (!state?.isLive || state.lastSeq > seq) wake();
    }
  }

  #add(waiter: Waiter): void {
    waitersByRun.set(waiter.id, (waitersByRun.get(waiter.id) ?? new Set<Waiter>()).add(waiter));
    this.#waiters.add(waiter);
    this.#keepAlive ??= setInterval(() => {}, 60_000);
    this.#polls.start();
  }

  #remove(waiter: Waiter): void {
    const ofRun = waitersByRun.get(waiter.id);
    ofRun?.delete(waiter);
    if (ofRun?.size === 0) waitersByRun.delete(waiter.id);
    this.#waiters.delete(waiter);
    if (this.#waiters.size > 0) return;
    clearInterval(this.#keepAlive);
    this.#keepAlive = undefined;
  }

  close(): void {
    this.#isClosed = true;
    for (const waiter of this.#waiters) waiter.wake();
  }
}

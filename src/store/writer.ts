import { setImmediate } from "node:timers/promises";
import type { Database, Queries, Tables } from "./database.ts";
import { insertRows, type StoredRow } from "./journal.ts";

const MAX_WRITES_PER_COMMIT = 1000;

export interface Write {
  id: string;
  token: string;
  rows: StoredRow[];
  /** Given when the write also ends the lease. */
  ending?: Pick<Tables["runs"], "status" | "summary" | "search">;
}

interface Waiting extends Write {
  resolve(isWritten: boolean): void;
  reject(error: unknown): void;
}

/** Commits the writes of all of a store's leases in groups, in the order they came. */
export class Writer {
  readonly #database: Database;
  #waiting: Waiting[] = [];
  #draining: Promise<void> | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Resolves to false, having written nothing, if the token no longer holds the run. */
  write(write: Write): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ ...write, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length > 0) {
      await setImmediate();
      const group = this.#waiting.splice(0, MAX_WRITES_PER_COMMIT);
      try {
        const written = await this.#database.transact((queries) => this.#commit(queries, group));
        for (const write of group) write.resolve(written.has(write));
      } catch (error) {
        // Later rows would leave a gap in the journal, so they fail too.
        for (const write of [...group, ...this.#waiting.splice(0)]) write.reject(error);
      }
    }
    this.#draining = undefined;
  }

  async #commit(queries: Queries, group: Write[]): Promise<Set<Write>> {
    const { backend } = this.#database;
    const runs = await queries
      .selectFrom("runs")
      .select("token")
      .where(backend.idAmong(group.map(({ id }) => id)))
      .orderBy("id")
      .modifyEnd(backend.forUpdate)
      .execute();
    const tokens = new Set(runs.map(({ token }) => token));
    const allowed = group.filter(({ token }) => tokens.has(token));
    await insertRows(
      queries,
      allowed.flatMap(({ rows }) => rows),
    );
    for (const { id, ending } of allowed) {
      if (!ending) continue;
      // The token stays, so that a retry of this commit is not taken for a lost lease.
      await queries
        .updateTable("runs")
        .set({ ...ending, holder: null, cancelled: 0, ...(ending.status !== "interrupted" && { for_workers: 0 }) })
        .where("id", "=", id)
        .execute();
    }
    return new Set(allowed);
  }
}

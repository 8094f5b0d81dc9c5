import { createHash, randomUUID } from "node:crypto";
import { messageOf, RunError, UsageError } from "../record/errors.ts";
import type { Database } from "./database.ts";
import { handovers } from "./handovers.ts";
import { encodeRows, insertRows, readRows } from "./journal.ts";
import { Leases, refuseIfRunning, refuseUnlessResumable } from "./leases.ts";
import { describe, findRun, isPlain, listRuns, lockRun, noSuchRun } from "./runs.ts";
import type { Store } from "./store.ts";
import { announce, Watchers } from "./watchers.ts";

export function sqlStore(database: Database): Store {
  const { backend } = database;
  const leases = new Leases(database);
  const watchers = new Watchers(database, (id) => leases.storedSeq(id));
  /** Until it is handed over, nobody but the process that queued a run will start it. */
  const queued = (holder: string) => ({ status: "queued" as const, holder });
  let closing: Promise<void> | undefined;

  async function requireRun(id: string): Promise<void> {
    const run =
      isPlain(id) &&
      (await database.run((queries) =>
        queries.selectFrom("runs").select("id").where("id", "=", id).executeTakeFirst(),
      ));
    if (!run) throw noSuchRun(id);
  }

  return {
    async create(run, rows, ending) {
      const { id, createdAt } = run;
      if (!isPlain(id) || !isPlain(createdAt)) {
        throw new UsageError("The run's id or time is malformed; use 1 to 200 printable ASCII characters.");
      }
      const stored = encodeRows(id, rows, 0);
      const origin = randomUUID();
      const columns = {
        id,
        created_at: createdAt,
        origin,
        cancelled: 0,
        for_workers: 0,
        beat_at: backend.now,
        ...describe(run, ending),
      };
      await leases.claim(async (queries, holder) => {
        await queries
          .insertInto("runs")
          .values({ ...columns, ...(ending ? { status: ending.status } : queued(holder)) })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        const found = await queries.selectFrom("runs").select("origin").where("id", "=", id).executeTakeFirst();
        if (found?.origin !== origin)
          throw new UsageError(`Run ${id} is already stored; delete it first to replace it.`);
        await insertRows(queries, stored);
        if (run.inputs === undefined) return;
        await queries
          .insertInto("inputs")
          .values({ run_id: id, body: JSON.stringify(run.inputs) })
          .onConflict((conflict) => conflict.doNothing())
          .execute();
      });
    },

    lease: (id) => leases.take(id),

    async cancel(id) {
      await database.transact(async (queries) => {
        const { status } = await lockRun(queries, backend, id);
        if (status === "finished") return;
        const unqueued = status === "queued" ? ({ status: "interrupted", holder: null } as const) : {};
        await queries
          .updateTable("runs")
          .set({ cancelled: 1, for_workers: 0, ...unqueued })
          .where("id", "=", id)
          .execute();
      });
      if (leases.storedSeq(id) !== undefined) await leases.check();
      announce(id);
    },

    requeue: (id) =>
      leases.claim(async (queries, holder) => {
        refuseUnlessResumable(await lockRun(queries, backend, id));
        const columns = { ...queued(holder), token: null, cancelled: 0, for_workers: 0, beat_at: backend.now };
        await queries.updateTable("runs").set(columns).where("id", "=", id).execute();
      }),

    ...handovers(database, leases),

    find: (id) => database.run((queries) => findRun(queries, backend, id)),

    async inputs(id) {
      await requireRun(id);
      const found = await database.run((queries) =>
        queries.selectFrom("inputs").select("body").where("run_id", "=", id).executeTakeFirst(),
      );
      return found ? JSON.parse(found.body) : null;
    },

    async replaceInputs(id, inputs) {
      await database.transact((queries) =>
        queries
          .updateTable("inputs")
          .set({ body: JSON.stringify(inputs) })
          .where("run_id", "=", id)
          .execute(),
      );
    },

    async rows(id, afterSeq = 0) {
      const rows = isPlain(id) ? await database.run((queries) => readRows(queries, id, afterSeq)) : [];
      if (rows.length === 0) await requireRun(id);
      return rows;
    },

    watch: (id, afterSeq, signal) => watchers.watch(id, afterSeq, signal),

    list: (query) => database.run((queries) => listRuns(queries, backend, query)),

    async delete(id) {
      let wasFound = false;
      await database.transact(async (queries) => {
        const run = await lockRun(queries, backend, id).catch((error) => {
          // Gone on a retry means that the first try did commit.
          if (!(wasFound && error instanceof UsageError)) throw error;
        });
        if (!run) return;
        wasFound = true;
        refuseIfRunning(run);
        await queries.deleteFrom("journal").where("run_id", "=", id).execute();
        await queries.deleteFrom("inputs").where("run_id", "=", id).execute();
        await queries.deleteFrom("runs").where("id", "=", id).execute();
      });
      announce(id);
      try {
        for (const scrub of backend.scrubs) await database.run(scrub);
      } catch (error) {
        throw new RunError(`Run ${id} is deleted, but traces may stay until the next delete. ${messageOf(error)}`);
      }
    },

    async recall(key) {
      const found = await database.run((queries) =>
        queries.selectFrom("remembered").select("value").where("key", "=", digest(key)).executeTakeFirst(),
      );
      return found ? (JSON.parse(found.value) as string) : null;
    },

    async remember(key, text) {
      const value = JSON.stringify(text);
      await database.transact((queries) =>
        queries
          .insertInto("remembered")
          .values({ key: digest(key), value })
          .onConflict((conflict) => conflict.column("key").doUpdateSet({ value }))
          .execute(),
      );
    },

    close() {
      watchers.close();
      closing ??= leases.close().then(() => database.close());
      return closing;
    },
  };
}

/** Keys may be of any length, and may quote a question that is later deleted. */
function digest(key: string): string {
  return createHash("sha256").update(key, "utf16le").digest("hex");
}

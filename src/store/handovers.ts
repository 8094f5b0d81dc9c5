import { sql } from "kysely";
import type { Database, Queries } from "./database.ts";
import type { Leases } from "./leases.ts";
import { isHeld, isPlain, selectStates } from "./runs.ts";
import type { Store } from "./store.ts";

/** Jobs are taken oldest first, so a run whose job was lost soon stands at the head of the line. */
const HEAD_OF_LINE = 50;
/** Long enough for a job that was just made to be taken. */
const PATIENCE_MS = 3000;

/** Which runs the workers owe. The store is the truth on that; a job only tells a worker to come and look. */
export function handovers(
  database: Database,
  leases: Leases,
): Pick<Store, "handOver" | "adopt" | "orphans" | "overdue"> {
  const { backend } = database;
  // A literal, so that the planner can tell that the partial index serves.
  const owed = (queries: Queries) => selectStates(queries, backend).where("for_workers", "=", sql.lit(1));
  return {
    async handOver(id) {
      await database.transact((queries) =>
        queries
          .updateTable("runs")
          .set({ for_workers: 1, holder: null, beat_at: backend.now })
          .where("id", "=", id)
          .where("status", "=", "queued")
          .where("for_workers", "=", 0)
          .execute(),
      );
    },

    async adopt(id) {
      if (!isPlain(id)) return false;
      let wasTried = false;
      return leases.claim(async (queries, holder) => {
        const run = await selectStates(queries, backend)
          .where("id", "=", id)
          .modifyEnd(backend.forUpdate)
          .executeTakeFirst();
        if (run?.for_workers !== 1) return false;
        // Held here on a retry means that the first try did commit.
        if (isHeld(run)) return wasTried && run.holder === holder;
        wasTried = true;
        const adopted = { status: "queued", holder, token: null, beat_at: backend.now } as const;
        await queries.updateTable("runs").set(adopted).where("id", "=", id).execute();
        return true;
      });
    },

    async orphans() {
      // One that was handed back, or whose lease failed, has no holder but is stored as interrupted.
      const wasTaken = sql<boolean>`(holder is not null or status = 'interrupted')`;
      const taken = await database.run((queries) => owed(queries).where(wasTaken).execute(), 0);
      return taken.filter((run) => !isHeld(run)).map(({ id }) => id);
    },

    async overdue() {
      const waiting = await database.run(
        (queries) =>
          owed(queries)
            .where("holder", "is", null)
            .where("status", "=", "queued")
            .orderBy("created_at")
            .limit(HEAD_OF_LINE)
            .execute(),
        0,
      );
      return waiting.filter((run) => run.silent_ms > PATIENCE_MS).map(({ id }) => id);
    },
  };
}

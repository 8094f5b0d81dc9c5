import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { UsageError } from "../../record/errors.ts";
import { connectionPool, explainer } from "../../store/postgres.ts";

const TASK = "debate";
const CONNECTIONS = 4;
/** Only a fallback: a new job wakes the workers at once. */
const POLL_MS = 2000;

/** Jobs in Graphile Worker, in the store's database. A job is a run's id and nothing more. */
export interface Queue {
  /** Never rejects, as the workers make a new job for a run that has none. `first` puts them ahead of the rest. */
  add(ids: string[], options?: { first: boolean }): Promise<void>;
  /** Calls `play` for each job, so many at once. `play` must not reject. */
  consume(concurrency: number, play: (id: string) => Promise<void>): Promise<Consumer>;
  close(): Promise<void>;
}

interface Consumer {
  /** Settles if the job engine stops. */
  ended: Promise<void>;
  /** Takes no more jobs, and waits for those under way. */
  stop(): Promise<void>;
}

export async function openQueue(databaseUrl: string): Promise<Queue> {
  const pgPool = connectionPool(databaseUrl, CONNECTIONS);
  try {
    const { rows } = await pgPool.query<{ name: string }>("select current_schema() as name");
    // Two stores in one database must not take each other's jobs.
    const shared = { pgPool, schema: `colosseum_jobs_${rows[0]?.name}`, logger: new Logger(() => () => {}) };
    const utilities = await makeWorkerUtils(shared);
    return {
      async add(ids, { first } = { first: false }) {
        const jobs = ids.map((id) => ({ identifier: TASK, payload: { id }, jobKey: id, priority: first ? -1 : 0 }));
        await utilities.addJobs(jobs).catch(() => {});
      },
      async consume(concurrency, play) {
        // What killed workers left behind.
        await utilities.cleanup({ tasks: ["DELETE_PERMAFAILED_JOBS"] });
        const runner = await run({
          ...shared,
          concurrency,
          noHandleSignals: true,
          pollInterval: POLL_MS,
          parsedCronItems: [],
          taskList: { [TASK]: (payload) => play((payload as { id: string }).id) },
          // Completions go through the batcher, which retries them when the database restarts.
          preset: { worker: { completeJobBatchDelay: 50, failJobBatchDelay: 50 } },
        });
        return { ended: runner.promise, stop: () => runner.stop() };
      },
      async close() {
        await utilities.release();
        await pgPool.end();
      },
    };
  } catch (error) {
    await pgPool.end();
    throw new UsageError(explainer(databaseUrl)(error));
  }
}

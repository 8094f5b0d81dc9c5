import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, makeWorkerUtils, type RunnerOptions, run } from "graphile-worker";
import { UsageError } from "../../record/errors.ts";
import { connectionPool, explainer } from "../../store/postgres.ts";

const TASK = "debate";
const CONNECTIONS = 4;
/** Only a fallback: a new job wakes the workers at once. */
const POLL_MS = 2000;
const STOP_MS = 5000;
/** The lowest goes first. */
const PRIORITY = { begun: -2, overdue: -1, new: 0 };

/** Jobs in Graphile Worker, in the store's database. A job is a run's id and nothing more. */
export interface Queue {
  /** Never rejects, as the workers make a new job for a run that has none. A run's waiting job is replaced. */
  add(ids: string[], kind: keyof typeof PRIORITY): Promise<void>;
  /**
   * Calls `play`, which must not reject, for each job and so many at once. Resolves when it takes no more: because the
   * signal aborted, or because the database failed it. Calls to `play` may then still be under way.
   */
  consume(concurrency: number, play: (id: string) => Promise<void>, signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

async function consume(options: RunnerOptions, signal: AbortSignal): Promise<void> {
  const runner = await run({
    ...options,
    noHandleSignals: true,
    pollInterval: POLL_MS,
    parsedCronItems: [],
    // Unbatched, a completion that meets a database restart is an unhandled rejection; batched, it stops the runner.
    preset: { worker: { completeJobBatchDelay: 0, failJobBatchDelay: 0 } },
  });
  const failed = once(runner.events, "pool:gracefulShutdown", { signal }).catch(() => {});
  await Promise.race([failed, runner.promise]);
  // Even a runner that failed has a timer to stop, but it may never say that it is done.
  const stopped = runner.stop().catch(() => {});
  if (signal.aborted) await Promise.race([stopped, sleep(STOP_MS, undefined, { ref: false })]);
}

export async function openQueue(databaseUrl: string): Promise<Queue> {
  const explain = explainer(databaseUrl);
  const pgPool = connectionPool(databaseUrl, CONNECTIONS);
  try {
    const { rows } = await pgPool.query<{ name: string }>("select current_schema() as name");
    // Two stores in one database must not take each other's jobs.
    const shared = { pgPool, schema: `colosseum_jobs_${rows[0]?.name}`, logger: new Logger(() => () => {}) };
    const utilities = await makeWorkerUtils(shared);
    return {
      async add(ids, kind) {
        const jobs = ids.map((id) => ({ identifier: TASK, payload: { id }, jobKey: id, priority: PRIORITY[kind] }));
        const keepsItsPlace = true;
        if (jobs.length > 0) await utilities.addJobs(jobs, keepsItsPlace).catch(() => {});
      },
      async consume(concurrency, play, signal) {
        const taskList = { [TASK]: (payload: unknown) => play((payload as { id: string }).id) };
        try {
          // What killed workers left behind.
          await utilities.cleanup({ tasks: ["DELETE_PERMAFAILED_JOBS"] });
          await consume({ ...shared, concurrency, taskList }, signal);
        } catch (error) {
          throw new UsageError(explain(error));
        }
      },
      async close() {
        await utilities.release();
        await pgPool.end();
      },
    };
  } catch (error) {
    await pgPool.end();
    throw new UsageError(explain(error));
  }
}

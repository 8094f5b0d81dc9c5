import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { type Job, LIMITS, type Reading, type Reply } from "./job.ts";

// A worker must be JavaScript. This path is right from both src/ and dist/.
const SCRIPT = new URL("../../../dist/evidence/parse/worker.js", import.meta.url);

/** So that one stuck page does not hold up the rest. */
export const LEAST_WORKERS = 2;

const idle = new Set<Worker>();
let queue: PQueue | undefined;

export function parseInWorker(job: Job, timeoutMs: number, outer?: AbortSignal): Promise<Reading> {
  // A signal of its own: Node warns when a folder's worth of jobs listen to one.
  const signal = outer && AbortSignal.any([outer]);
  queue ??= new PQueue({ concurrency: Math.max(LEAST_WORKERS, Math.min(4, availableParallelism() - 1)) });
  return queue.add(() => run(job, timeoutMs, signal), { signal });
}

function takeWorker(): Worker {
  for (const worker of idle) {
    idle.delete(worker);
    return worker;
  }
  const worker = new Worker(SCRIPT, {
    env: {},
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: LIMITS.heapMb },
  });
  const forget = () => idle.delete(worker);
  return worker.on("error", forget).on("exit", forget);
}

function run(job: Job, timeoutMs: number, signal?: AbortSignal): Promise<Reading> {
  const worker = takeWorker();
  return new Promise((resolve, reject) => {
    const release = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      worker.off("message", onReply).off("error", onError).unref();
    };
    const kill = (reason: unknown) => {
      release();
      void worker.terminate();
      reject(reason);
    };
    const onReply = (reply: Reply) => {
      release();
      idle.add(worker);
      if ("parsed" in reply) resolve(reply.parsed);
      else reject(new Error(reply.cause));
    };
    const onAbort = () => kill(signal?.reason);
    const onError = (error: NodeJS.ErrnoException) =>
      kill(
        new Error(
          error.code === "ERR_WORKER_OUT_OF_MEMORY"
            ? `parsing it needs more than ${LIMITS.heapMb} MB of memory`
            : `the parser failed (${error.message.split("\n")[0]})`,
        ),
      );
    // The timer, not the worker, keeps the process alive while a job runs.
    const timer = setTimeout(() => kill(new Error(`parsing it took more than ${timeoutMs / 1000} s`)), timeoutMs);
    signal?.addEventListener("abort", onAbort);
    // A copy of just this view is handed over: a Buffer may be a slice of a larger pool.
    const bytes = new Uint8Array(job.bytes);
    worker
      .on("message", onReply)
      .on("error", onError)
      .postMessage({ ...job, bytes }, [bytes.buffer]);
  });
}

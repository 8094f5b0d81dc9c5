import { createCheck, planCheck } from "../protocols/check/start/start.ts";
import { Interrupted, messageOf } from "../record/errors.ts";
import { requeue } from "../run/amend.ts";
import { handOver } from "../run/dispatch.ts";
import type { Engine } from "../run/engine.ts";
import { cleanQuestion } from "../run/options.ts";
import type { Plan } from "../run/plan.ts";
import { MOST_RUNS_AT_ONCE } from "./limits.ts";
import type { Policy } from "./policy.ts";
import { atMost, refusal, refuseWith } from "./refusal.ts";
import type { Activity, CheckRequest, ResumeRequest, RunOptions } from "./schemas.ts";

/** Starts runs that outlive the request that asked for them: here on SQLite, on the workers on PostgreSQL. */
export class Arena {
  readonly engine: Engine;
  readonly policy: Policy;
  readonly #withinLimit = atMost(MOST_RUNS_AT_ONCE, "debates");
  #activity: Activity = null;

  constructor(engine: Engine, policy: Policy) {
    this.engine = engine;
    this.policy = policy;
    const { progress } = engine.settings;
    engine.settings.progress = (task, doneBytes, totalBytes) => {
      this.#activity = doneBytes < totalBytes ? { task, doneBytes, totalBytes } : null;
      progress(task, doneBytes, totalBytes);
    };
  }

  /** The download that a run is waiting for. */
  get activity(): Activity {
    return this.#activity;
  }

  /** Resolves to the run's id as soon as it is stored. */
  async ask(question: string, request: RunOptions): Promise<string> {
    const { engine } = this;
    cleanQuestion(question);
    const options = await this.policy.optionsFor(request);
    return this.#begin(
      (signal) => engine.plan(options, signal),
      (plan) => engine.create(question, plan),
    );
  }

  /** Like `ask`, for a check of a document. */
  async check({ document, fresh, ...request }: CheckRequest): Promise<string> {
    const { engine } = this;
    const options = await this.policy.optionsFor({ ...request, protocol: "colosseum" });
    return this.#begin(
      (signal) => planCheck(engine, options, signal),
      (plan) => createCheck(engine, document, plan, { fresh }),
    );
  }

  #begin(
    open: (signal: AbortSignal) => Promise<Plan>,
    create: (plan: Plan, signal: AbortSignal) => Promise<string>,
  ): Promise<string> {
    const { engine } = this;
    return this.launch(async (signal, began) => {
      const plan = await open(signal).finally(() => {
        // A download that failed never reports its end.
        this.#activity = null;
      });
      try {
        const id = await create(plan, signal);
        if (engine.hasWorkers) await handOver(engine, id);
        began(id);
        if (!engine.hasWorkers) await engine.playAs(() => {}, id, plan.backends, { signal });
      } finally {
        await plan.backends.evidence.close();
      }
    });
  }

  async resume(id: string, request: ResumeRequest): Promise<string> {
    const { engine } = this;
    const { status } = await engine.store.find(id);
    if (status !== "interrupted" && status !== "failed")
      throw refusal(409, `Run ${id} is ${status}. Only one that was interrupted or that failed can be resumed.`);
    const options = await this.policy.resumeOptionsFor(id, request);
    return this.launch(async (signal, began) => {
      if (engine.hasWorkers) {
        await requeue(engine, id, options);
        await handOver(engine, id);
        return began(id);
      }
      const run = engine.resumeAs(() => {}, id, { ...options, signal });
      began(await run.id);
      await run;
    }).catch(refuseWith(409));
  }

  /** Runs `work` in the background. The caller hears of a failure until `began`; after that, the journal holds it. */
  launch(work: (signal: AbortSignal, began: (id: string) => void) => Promise<void>): Promise<string> {
    return new Promise((resolve, reject) => {
      let hasBegun = false;
      const began = (id: string) => {
        hasBegun = true;
        resolve(id);
      };
      this.#withinLimit(() => this.engine.start((signal) => work(signal, began))).catch((error) => {
        if (!hasBegun) reject(error);
        else if (!(error instanceof Interrupted)) this.engine.settings.notify(messageOf(error));
      });
    });
  }
}

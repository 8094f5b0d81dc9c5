import type { Job, Shared, StoredRun } from "../batch/job.ts";
import { withOwnAbort } from "../common/abort.ts";
import { admitMaterial } from "../protocols/common/passages.ts";
import type { Called, Entry } from "../record/events.ts";
import { countStep, fold } from "../record/fold.ts";
import type { Usage } from "../record/parts.ts";
import { noUsage } from "../record/state.ts";
import { Budget, chargedUsd } from "../run/budget.ts";
import { baselinesKey } from "../run/delete.ts";
import { Journal } from "../run/journal.ts";
import { journalledDebate } from "../run/steps.ts";
import type { Lease, Store } from "../store/store.ts";
import type { Marker } from "./marking.ts";
import { equalVote, oneCall, type Played, shareEvidence } from "./methods.ts";
import type { Trial } from "./report/evaluation.ts";
import { spendingOf, trialOf, upTo } from "./trials.ts";

type Trials = Record<"one-call" | "equal-vote", Trial>;

/**
 * The baselines' calls for one run. They are kept among the store's remembered values, so they are in no list of
 * runs. They keep only their answers and their counts, and go when the run is deleted.
 */
class Notebook {
  readonly calls: Map<string, Called>;
  readonly #store: Store;
  readonly #key: string;
  #saved: Promise<unknown> = Promise.resolve();

  private constructor(store: Store, key: string, calls: Called[]) {
    this.#store = store;
    this.#key = key;
    this.calls = new Map(calls.map((call) => [call.key, call]));
  }

  static async open(store: Store, runId: string): Promise<Notebook> {
    const key = baselinesKey(runId);
    return new Notebook(store, key, JSON.parse((await store.recall(key)) ?? "[]"));
  }

  /** What was paid for, and was not cut short by a limit. Any other call is worth another try. */
  get kept(): Called[] {
    return [...this.calls.values()].filter(({ replies, limit }) => replies.length > 0 && limit === null);
  }

  async add(call: Called): Promise<void> {
    this.calls.set(call.key, {
      ...call,
      system: "",
      prompt: "",
      replies: call.replies.map((reply) => ({ ...reply, text: "" })),
      error: call.error && "It gave no usable reply.",
    });
    this.#saved = this.#saved.then(() => this.#store.remember(this.#key, JSON.stringify(this.kept)));
    await this.#saved;
  }
}

/** What a debate had before its drafts: the parsed question and the first searches. */
function openingOf({ entries, state }: StoredRun): Entry[] {
  return state.parse ? upTo(entries, "grounded") : entries.slice(0, 1);
}

/** Some back ends count no tokens, and are then matched by their calls. */
function sizeOf({ inputTokens, outputTokens, calls }: Usage, byTokens: boolean): number {
  return byTokens ? inputTokens + outputTokens : calls;
}

async function play(
  signal: AbortSignal,
  job: Job,
  run: StoredRun,
  notebook: Notebook,
  maxCostUsd: number,
  paid: Entry[],
) {
  const opening = openingOf(run);
  const lease: Lease = {
    signal,
    append: async (entry) => {
      const { event } = entry as Entry;
      if (event.type !== "called") return;
      paid.push(entry as Entry);
      await notebook.add(event);
    },
    release: async () => {},
  };
  const kept = notebook.kept.map((event) => ({ ...(opening[0] as Entry), event }));
  const journal = new Journal([...opening, ...kept], lease, () => {});
  const budget = new Budget({ maxCostUsd, maxTimeMs: run.state.setup.maxTimeMs }, 0);
  const debate = journalledDebate(journal, job.plan.backends, budget, AbortSignal.any([signal, journal.broken]));
  if (!run.state.parse) admitMaterial(debate);
  await shareEvidence(debate);

  const { usage, elapsedMs } = fold(opening);
  const byTokens = sizeOf(run.state.usage, true) > 0;
  const callsOf = (keys: string[]) => keys.flatMap((key) => notebook.calls.get(key) ?? []);
  const withCalls = (start: Usage, keys: string[]) => {
    const sum = { ...start };
    for (const call of callsOf(keys)) countStep(sum, call);
    return sum;
  };
  const size = sizeOf(run.state.usage, byTokens) - sizeOf(usage, byTokens);
  // One after the other, so that a single call is not timed while it queues behind the votes.
  const single = await oneCall(debate);
  const vote = await equalVote(debate, size, (key) => sizeOf(withCalls(noUsage(), [key]), byTokens));
  if (callsOf([...single.waves, ...vote.waves].flat()).some(({ limit }) => limit === "cost")) return null;

  return (mark: Marker): Trials => {
    const trial = ({ ballots, waves }: Played) => {
      const ms = waves.reduce((sum, wave) => sum + Math.max(...callsOf(wave).map((call) => call.ms)), elapsedMs);
      return trialOf(ballots, mark, spendingOf(withCalls(usage, waves.flat()), ms));
    };
    return { "one-call": trial(single), "equal-vote": trial(vote) };
  };
}

/** The two baselines that make calls of their own, on a run's models and evidence. Null if the budget fell short. */
export async function playBaselines(shared: Shared, job: Job, run: StoredRun, mark: Marker): Promise<Trials | null> {
  const notebook = await Notebook.open(shared.engine.store, run.state.setup.id);
  let enough = chargedUsd(run.entries) * 1.5 + 4 * job.forecast.callUsd;
  for (;;) {
    const attempt = await shared.budget.lend(
      // What is kept costs nothing, and what is done is kept, so any amount is worth starting with.
      () => ({ enough, most: enough, least: Number.NEGATIVE_INFINITY, priority: Number.MAX_SAFE_INTEGER }),
      async (usd, spend) => {
        const paid: Entry[] = [];
        try {
          const trials = await withOwnAbort([shared.signal], ({ signal }) =>
            play(signal, job, run, notebook, usd, paid),
          );
          return { usd, trials };
        } finally {
          spend(chargedUsd(paid));
          shared.paid(paid);
        }
      },
    );
    if (attempt?.trials) return attempt.trials(mark);
    if (!attempt || attempt.usd < enough || enough === 0) return null;
    enough = 2 * attempt.usd;
  }
}

import type { Protocol } from "../protocols/protocol.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import { type Called, type Entry, Event, type Scored, type Searched } from "../record/events.ts";
import { apply, fold } from "../record/fold.ts";
import { hashEntry, hashOf } from "../record/hash.ts";
import type { State } from "../record/state.ts";
import type { Ending, Lease, Store } from "../store/store.ts";
import { readEntries } from "./stored.ts";
import { ownTurn } from "./turn.ts";

type Step = Called | Searched | Scored;
type StepResult<Stored extends Step> = Omit<Stored, "key" | "inputHash" | "ms">;

export function nextEntry(previous: Entry | undefined, event: Event): Entry {
  // A reader of an export drops the fields that the schema lacks, so the hash must not cover any.
  const known = Event.safeParse(event).data ?? event;
  const entry = { seq: (previous?.seq ?? 0) + 1, at: new Date().toISOString(), event: known };
  return { ...entry, hash: hashEntry(previous?.hash, entry) };
}

/** What a list of runs shows of one that is over. A finished one is summed up by its protocol. */
export function endingOf(state: State, protocol?: Protocol): Ending {
  const summary = protocol?.summarise(state) ?? { outcome: null, confidence: null, answer: null };
  return {
    status: state.status === "running" ? "interrupted" : state.status,
    ...summary,
    costUsd: state.usage.costUsd,
  };
}

const nameOf = ({ key, inputHash }: Pick<Step, "key" | "inputHash">) => `${key} ${inputHash}`;

function succeeded(step: Step): boolean {
  return step.type === "searched" ? step.result.failures.length === 0 : step.error === null;
}

/** The steps that a resumed run need not pay for again. What failed before the run failed or was amended is tried afresh. */
function reusableSteps(entries: Entry[]): Step[] {
  let steps: Step[] = [];
  for (const { event } of entries) {
    if (event.type === "called" || event.type === "searched" || event.type === "scored") steps.push(event);
    if (event.type === "failed" || event.type === "amended") steps = steps.filter(succeeded);
  }
  return steps;
}

/** Takes a run's lease and reads its journal. If that cannot be read, the lease is given up again. */
export async function openJournal(store: Store, id: string, onEntry: (entry: Entry) => void) {
  const lease = await store.lease(id);
  try {
    const stored = await readEntries(store, id);
    return { lease, stored, journal: new Journal(stored, lease, onEntry) };
  } catch (error) {
    // As failed, so that no worker takes it again. If it is the store that is away, this rejects with that cause.
    await lease.release({ status: "failed", outcome: null, confidence: null, answer: null, costUsd: null });
    throw new UsageError(
      `Cannot read the journal of run ${id} (${messageOf(error)}). If it is damaged, \`colosseum delete ${id}\` removes it.`,
      { cause: error },
    );
  }
}

/** One run's events as they are written: chained, folded into the state, stored, and told to a listener. */
export class Journal {
  readonly state: State;
  readonly #lease: Lease;
  readonly #onEntry: (entry: Entry) => void;
  readonly #steps: Map<string, Step | Promise<Step>>;
  readonly #broken = new AbortController();
  #last: Entry | undefined;
  #closed = false;

  constructor(stored: Entry[], lease: Lease, onEntry: (entry: Entry) => void) {
    this.state = fold(stored);
    this.#lease = lease;
    this.#onEntry = onEntry;
    this.#last = stored.at(-1);
    this.#steps = new Map(reusableSteps(stored).map((step) => [nameOf(step), step]));
  }

  /** Aborts when the store cannot be written: nothing more may be spent that could not be kept. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  #add(event: Event): Entry {
    const entry = nextEntry(this.#last, event);
    this.#last = entry;
    apply(this.state, entry);
    return entry;
  }

  /** Changes the state at once, and resolves when the event is stored. */
  async write(event: Event): Promise<void> {
    if (this.#closed) return;
    const entry = this.#add(event);
    const stored = this.#lease.append(entry).catch((error) => this.#broken.abort(error));
    this.#onEntry(entry);
    await stored;
  }

  /** Does `work` once for each key and input, and stores its result before anything can act on it. */
  step<Stored extends Step>(key: string, input: unknown, work: () => Promise<StepResult<Stored>>): Promise<Stored> {
    const inputHash = hashOf(input);
    const perform = async () => {
      const started = Date.now();
      const step = { ...(await work()), key, inputHash, ms: Date.now() - started } as Stored;
      await this.write(step);
      await ownTurn();
      return step;
    };
    const name = nameOf({ key, inputHash });
    const step = this.#steps.get(name) ?? perform();
    this.#steps.set(name, step);
    return Promise.resolve(step) as Promise<Stored>;
  }

  /** Writes the last event together with the run's status, and gives the run up. */
  async close(event: Event, protocol?: Protocol): Promise<void> {
    this.#closed = true;
    const entry = this.#add(event);
    await this.#lease.release(endingOf(this.state, protocol), [entry]);
    this.#onEntry(entry);
  }
}

import { setMaxListeners } from "node:events";
import { loadProtocol } from "../protocols/registry.ts";
import { Interrupted, messageOf, RunError } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import type { State } from "../record/state.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import type { LeaseEnded, Store } from "../store/store.ts";
import { Budget, chargedUsd } from "./budget.ts";
import { openJournal } from "./journal.ts";
import { staleNotes } from "./staleness.ts";
import { type Backends, journalledDebate } from "./steps.ts";
import { readInputs } from "./stored.ts";
import { warmUp } from "./warm-up.ts";

const ROUNDING_USD = 1e-9;

/** The command that goes on with a failed run, with more of any limit that it ran into. */
export function howToResume({ setup, spentLimit, failure }: State): string {
  const { id, maxCostUsd, maxTimeMs } = setup;
  const needs = (limit: string) => spentLimit === `${limit}-limit` || failure?.includes(`the ${limit} limit allows`);
  const cost = needs("cost") ? ` --max-cost ${Math.max(2 * maxCostUsd, 1)}` : "";
  const time = needs("time") && maxTimeMs ? ` --max-time ${Math.ceil(maxTimeMs / 30_000)}m` : "";
  return `\`colosseum resume ${id}${cost}${time}\` tries again; add --model to go on with other models.`;
}

/** Plays a stored run to its end, new or half done: the protocol starts from the top, over the stored steps. */
export async function execute(
  store: Store,
  id: string,
  backends: Backends,
  signal: AbortSignal,
  onEntry: (entry: Entry) => void,
): Promise<State> {
  const written: Entry[] = [];
  const { lease, stored, journal } = await openJournal(store, id, (entry) => {
    written.push(entry);
    onEntry(entry);
  });
  const { state } = journal;
  const over = new AbortController();
  const stopped = AbortSignal.any([signal, lease.signal, journal.broken, over.signal]);
  setMaxListeners(0, stopped);

  const budget = new Budget(state.setup, chargedUsd(stored));

  try {
    stored.forEach(onEntry);
    if (stored.length > 1 || state.rulesVersion !== RULES_VERSION) {
      const stale = staleNotes(state.setup, state.startedAt, await readInputs(store, id), backends.evidence);
      await journal.write({ type: "resumed", rulesVersion: RULES_VERSION, ...(stale.length > 0 && { stale }) });
    }
    stopped.throwIfAborted();
    const protocol = await loadProtocol(state.setup.protocol);
    warmUp(backends.evidence, state.setup.question, stopped).catch(() => {});
    await journal.close(await protocol.play(journalledDebate(journal, backends, budget, stopped)), protocol);
    return state;
  } catch (error) {
    // A lease that was lost, as to a full disk, is a failure with a cause, and no interrupt.
    const isInterrupt = signal.aborted || (lease.signal.reason as LeaseEnded | undefined)?.why === "cancelled";
    const cause = messageOf(stopped.aborted ? stopped.reason : error);
    // Steps that were cut off leave no event of their own.
    const unsureUsd = budget.committedUsd - chargedUsd([...stored, ...written]);
    const unsure = unsureUsd > ROUNDING_USD && { unsureUsd };
    // If the store is what failed, the cause above is the one to report.
    await journal
      .close(isInterrupt ? { type: "interrupted", ...unsure } : { type: "failed", cause, ...unsure })
      .catch(() => {});
    if (isInterrupt) throw new Interrupted(`Stopped. \`colosseum resume ${id}\` goes on from here.`);
    throw new RunError(`${cause} ${howToResume(state)}`, { cause: error });
  } finally {
    // Ends any call that was started on a forecast and never needed.
    over.abort();
  }
}

import { setMaxListeners } from "node:events";
import { loadProtocol } from "../protocols/registry.ts";
import { Interrupted, messageOf, RunError } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import type { State } from "../record/state.ts";
import { RULES_VERSION } from "../referee/rules.ts";
import type { LeaseEnded, Store } from "../store/store.ts";
import { Budget, chargedUsd } from "./budget.ts";
import { openJournal } from "./journal.ts";
import { type Backends, journalledDebate } from "./steps.ts";

/** Plays a stored run to its end, new or half done: the protocol starts from the top, over the stored steps. */
export async function execute(
  store: Store,
  id: string,
  backends: Backends,
  signal: AbortSignal,
  onEntry: (entry: Entry) => void,
): Promise<State> {
  const { lease, stored, journal } = await openJournal(store, id, onEntry);
  const { state } = journal;
  const over = new AbortController();
  const stopped = AbortSignal.any([signal, lease.signal, journal.broken, over.signal]);
  setMaxListeners(0, stopped);

  try {
    stored.forEach(onEntry);
    if (stored.length > 1 || state.rulesVersion !== RULES_VERSION)
      await journal.write({ type: "resumed", rulesVersion: RULES_VERSION });
    stopped.throwIfAborted();
    const budget = new Budget(state.setup, chargedUsd(stored));
    const protocol = await loadProtocol(state.setup.protocol);
    backends.evidence.prepare?.();
    await journal.close(await protocol.play(journalledDebate(journal, backends, budget, stopped)), protocol);
    return state;
  } catch (error) {
    // A lease that was lost, as to a full disk, is a failure with a cause, and no interrupt.
    const isInterrupt = signal.aborted || (lease.signal.reason as LeaseEnded | undefined)?.why === "cancelled";
    const cause = messageOf(stopped.aborted ? stopped.reason : error);
    // If the store is what failed, the cause above is the one to report.
    await journal.close(isInterrupt ? { type: "interrupted" } : { type: "failed", cause }).catch(() => {});
    const cure = `\`colosseum resume ${id}\``;
    if (isInterrupt) throw new Interrupted(`Stopped. ${cure} goes on from here.`);
    // A resumed run keeps its cost limit, and would only fail again.
    const retry = state.spentLimit === "cost-limit" && !stopped.aborted ? "" : ` ${cure} tries again.`;
    throw new RunError(cause + retry, { cause: error });
  } finally {
    // Ends any call that was started on a forecast and never needed.
    over.abort();
  }
}

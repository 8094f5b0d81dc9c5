import { loadProtocol } from "../protocols/registry.ts";
import { RunError } from "../record/errors.ts";
import { endingOf } from "../run/journal.ts";
import type { Store } from "../store/store.ts";
import { verifyRun } from "../verify/verify.ts";
import type { LoadedRun } from "./portable.ts";

/** Stores a run that verifies, and returns its id. It gets no inputs, so it can name no model or path to open. */
export async function importRun(store: Store, run: LoadedRun): Promise<string> {
  const [problem] = (await verifyRun(run)).problems;
  if (problem)
    throw new RunError(`The run was not imported, as it does not verify. ${problem.place}: ${problem.fault}`);
  const { id, question } = run.state.setup;
  const protocol = run.state.setup.protocol;
  // Any other could pass for a path, or hide the stored runs that begin with it.
  if (!/^[0-9a-f]{12}$/.test(id)) throw new RunError("The run was not imported, as Colosseum did not make its id.");
  await store.create(
    { id, protocol, question, createdAt: run.state.startedAt },
    run.entries,
    endingOf(run.state, await loadProtocol(protocol)),
  );
  return id;
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Evidence } from "../evidence/evidence.ts";
import { figuresIn } from "../referee/text/figures.ts";
import { isAbstention, sameLabel } from "../referee/text/labels.ts";

/** Time for the run's first request to leave. */
const HEAD_START_MS = 50;

const warmed = new WeakSet<Evidence>();

/**
 * While the first model writes, loads the search and has the referee's patterns compiled, which would otherwise hold
 * up the next steps. It changes no result, and a failure shows when the run does the same in earnest.
 */
export async function warmUp(evidence: Evidence, question: string, signal: AbortSignal): Promise<void> {
  if (warmed.has(evidence)) return;
  warmed.add(evidence);
  await sleep(HEAD_START_MS, undefined, { signal });
  evidence.prepare?.(question);
  isAbstention("yes");
  sameLabel("yes", "no", question);
  figuresIn("On 1 May 2020 it rose by 2.5%, to about 30 km.", [question]);
}

import { PROFILES } from "../protocols/registry.ts";
import { styleOf } from "../protocols/styles/style.ts";
import { RunError, UsageError } from "../record/errors.ts";
import { faultsOf, gapsOf, gravityOf } from "../record/faults.ts";
import type { Severity } from "../record/parts.ts";
import { separateCode } from "../record/pasted-code.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import type { Plan } from "../run/plan.ts";

/** Refuses, before anything is spent, a run that could only pass for want of looking. */
export function requireReview(question: string, { setup }: Plan): void {
  if (setup.material.length + separateCode(question).pasted.length === 0)
    throw new UsageError(
      "--fail-on has nothing to review: the material is empty. Pipe a diff in, or name it with --context.",
    );
  if (!PROFILES[setup.protocol].searches)
    throw new UsageError(`The ${setup.protocol} checks no findings, so --fail-on cannot go by it. Drop --protocol.`);
  if (!styleOf({ setup }).ratesFaults)
    throw new UsageError(
      "A small model does not rate faults, so --fail-on cannot go by it. Name stronger ones with -m.",
    );
}

/** Fails the command on a fault that is at least this bad, and on a review that was not made in full. */
export function gateReview(least: Severity, verdict: Verdict): void {
  const faults = faultsOf(verdict).filter((fault) => gravityOf(fault) >= gravityOf({ severity: least }));
  if (faults.length > 0)
    throw new RunError(
      `Failed on: ${faults.map(({ severity, place }) => (place ? `${severity} at ${place}` : severity)).join(", ")}.`,
    );
  const gaps = gapsOf(verdict);
  if (gaps.length > 0) throw new RunError(`The review is incomplete, so it does not pass. ${gaps.join(" ")}`);
}

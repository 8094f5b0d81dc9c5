import type { CheckReport } from "../protocols/check/result-schema.ts";
import { type CheckState, ClaimStatus, type Finding } from "../record/check-setup.ts";
import { RunError, UsageError } from "../record/errors.ts";
import { readFinished } from "../run/stored.ts";
import type { Store } from "../store/store.ts";
import type { Screen } from "./screen.ts";

export function statusesIn(lists: string[]): ClaimStatus[] {
  const known = ClaimStatus.exclude(["supported"]);
  return lists
    .flatMap((list) => list.split(","))
    .map((name) => {
      const status = known.safeParse(name.trim().toLowerCase().replace(/[-_]/, " ")).data;
      if (status) return status;
      throw new UsageError(
        `--fail-on is wrong: "${name}" is no mark. List refuted, disputed, unverified or not-checked.`,
      );
    });
}

/** Why a check could not have found a false claim, or null if it could. */
export function whyVoid({ pieces, findings }: CheckState): string | null {
  const found = Object.values(findings);
  if (found.some(({ reason }) => reason.code === "claim-no-clerk"))
    return "No model could serve as clerk, so no claim could be refuted. Name a stronger one with --clerk.";
  const isLeft = found.some(({ status }) => status === "not checked") || pieces.some(({ claims }) => claims === null);
  const wasRead = ({ status, reason }: Finding) => status !== "not checked" && !reason.code.startsWith("claim-unfound");
  if (isLeft && !found.some(wasRead))
    return "No claim was checked against a source. Mend what the report warns of, and run it again.";
  return null;
}

/** Fails the command on any of these marks, and on a check that was never really made. */
export async function gate(marks: ClaimStatus[], report: CheckReport, store: Store, screen: Screen): Promise<void> {
  const failed = marks.filter(
    (mark) => report.counts[mark] > 0 || (mark === "not checked" && report.unread.length > 0),
  );
  if (failed.length > 0) {
    screen.notify(`Failed on: ${failed.join(", ")}.`);
    process.exitCode = 1;
    return;
  }
  const cause = whyVoid((await readFinished(store, report.id)).state.check);
  if (cause) throw new RunError(cause);
}

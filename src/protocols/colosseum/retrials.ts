import { note } from "../../record/notes.ts";
import { byId, copyState } from "../../record/state.ts";
import { dueRetrial, weakClaims } from "../../referee/retrials.ts";
import { switchRoles } from "../../referee/seating.ts";
import { besideClerk } from "../common/checking.ts";
import { lookUp } from "../common/passages.ts";
import type { Debate } from "../debate.ts";
import { styleOf } from "../styles/style.ts";

const MOST_RETRIED_CLAIMS = 6;

/** When the evidence is weak: one more search for the weak claims, which are then checked again. */
export async function retryEvidence(debate: Debate): Promise<void> {
  const retrial = dueRetrial(debate.state, "evidence");
  if (!retrial) return;
  debate.emit({ type: "retried", retrial });
  if (retrial.skipped) return;

  const weak = weakClaims(debate.state).slice(0, MOST_RETRIED_CLAIMS);
  const limit = styleOf(debate.state).passagesASearch;
  const found = await lookUp(
    debate,
    "retrial",
    weak.map(({ text, passages }) => ({ by: null, query: text, limit, skip: passages })),
  );
  const reopened = copyState(debate.state);
  weak.forEach(({ id, passages }, index) => {
    const widened = [...new Set([...passages, ...(found[index] ?? [])])];
    if (widened.length > passages.length)
      Object.assign(byId(reopened.claims, id), { passages: widened, markedBy: null });
  });
  await besideClerk(debate, "retrial", undefined, reopened);
}

/** When the debaters lean on the same sources: one more round, from the other side. Says whether it is granted. */
export function retryIndependence(debate: Debate): boolean {
  const retrial = dueRetrial(debate.state, "independence");
  if (retrial) debate.emit({ type: "retried", retrial });
  if (!retrial || retrial.skipped) return false;
  if (!debate.state.switched) debate.emit(switchRoles(debate.state, note("switch-retrial")));
  return true;
}

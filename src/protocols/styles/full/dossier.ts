import { data, lines } from "../../../prompts/text.ts";
import type { Claim } from "../../../record/parts.ts";
import { isStanding, type State } from "../../../record/state.ts";
import { findingsOf, passagesOf, standingOf } from "../../../referee/findings.ts";
import { isOpen, sameStance } from "../../../referee/stances.ts";
import { argued, claimsOf, distinct, liveConflicts } from "../../../referee/standing.ts";
import { describeContenders, describeMatters } from "../../common/conflicts.ts";
import { IT_DEPENDS } from "../spoken.ts";
import { describeFinding, liveFindings } from "./board.ts";

const isInPart = (claim: Claim) => claim.mark === "partial" && isStanding({ ...claim, mark: "supported" });
const alone = (claim: Claim) => ({ chief: claim, claims: [claim] });

/**
 * What the jury weighs: every standing claim, and never a head count. On a closed question nothing in it depends on
 * the pooling, so the judge can start while the clerk is at work.
 */
export function dossier(state: State) {
  // A fault that is partly borne out is reported all the same, so the judge must put it right.
  const isWeighed = (claim: Claim) =>
    state.parse?.selfContained ? !claim.withdrawn : isStanding(claim) || (claim.fault !== undefined && isInPart(claim));
  // Good advice often goes a little beyond its passage, and the judge can still give it as its own.
  const isShown = (claim: Claim) => isWeighed(claim) || isInPart(claim);
  const findings = isOpen(state) ? liveFindings(state) : distinct(argued(state).filter(isShown)).map(alone);
  const [checked, unchecked] = [true, false].map((is) => findings.filter(({ chief }) => isWeighed(chief) === is));
  const refuted = isOpen(state) ? findingsOf(state).filter((one) => standingOf(state, one) === "refuted") : [];
  const disputed = claimsOf(
    state,
    liveConflicts(state).flatMap(({ claim, target, reply }) => [claim, target, reply?.claim]),
  );
  const text = lines(
    describeContenders(state),
    data(state.parse?.selfContained ? "arguments" : "checked claims", (checked ?? []).map(describeFinding)),
    data("claims that their passages did not bear out", (unchecked ?? []).map(describeFinding)),
    data("refuted claims", refuted.map(describeFinding)),
    describeMatters(
      state,
      findings.map(({ chief }) => chief),
    ),
  );
  const passages = [...disputed.flatMap(({ passages }) => passages), ...findings.flatMap(passagesOf)];
  return { text, passages, claims: findings.map(({ chief }) => chief) };
}

/**
 * The seats' whole replies, for the judge to write from. While stances are rivals they would be a head count, and one
 * that holds a claim in doubt would argue for it unopposed.
 */
export function repliesFor(state: State, stances: string[]): string[] {
  const [only = null, ...rivals] = stances.filter((stance) => stance !== IT_DEPENDS);
  const disputed = liveConflicts(state).flatMap(({ claim, target }) => [claim, target]);
  const isInDoubt = ({ id, withdrawn, ruledAgainst, mark }: Claim) =>
    withdrawn || ruledAgainst || mark === "contradicted" || disputed.includes(id);
  return state.drafts.flatMap(({ reply, stance, claims }) => {
    const fits = isOpen(state) || (rivals.length === 0 && sameStance(state, stance, only));
    return reply && fits && !claimsOf(state, claims).some(isInDoubt) ? reply : [];
  });
}

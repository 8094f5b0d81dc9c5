import { choice, ids, optionalText, when } from "../../../prompts/fields.ts";
import type { SeatState, State } from "../../../record/state.ts";
import { declaredStance } from "../../../referee/stances.ts";
import { CANNOT_TELL } from "../../../referee/text/reserved.ts";
import { OWN_CLAIMS, stanceFields } from "../../common/ballot.ts";
import { board } from "../../common/briefing.ts";
import { styleOf } from "../style.ts";

/** How every debater's turn ends. The last vote of a debate has no turn after it, and no clerk to judge a new label. */
export function ballot(state: State, seat: SeatState, isLast = false) {
  const stance = stanceFields(state, !isLast);
  const { claims } = board(state);
  // A quotation cannot be wrong, and to withdraw one would only hide evidence.
  const mayWithdraw = !styleOf(state).quotes;
  const own = claims.filter((claim) => mayWithdraw && claim.speaker === seat.id).map(({ id }) => id);
  const byReason = state.parse?.selfContained === true;
  const cause = byReason
    ? `the "error" that you made`
    : `the id of the claim that moved you as "because"${isLast ? "" : ` ("${OWN_CLAIMS}" for one that you make now)`}`;
  return {
    fields: {
      ...when(seat.votes, () => stance.fields),
      ...when(seat.votes && byReason, () => ({ error: optionalText(240) })),
      ...when(seat.votes && !byReason, () => ({
        because: choice(["none", ...claims.map(({ id }) => id), ...(isLast ? [] : [OWN_CLAIMS])], "none"),
      })),
      ...when(own.length > 0, () => ({ withdraw: ids(own, own.length) })),
    },
    form: {
      ...(seat.votes && {
        ...stance.form,
        ...(byReason ? { error: "" } : { because: "none" }),
      }),
      ...(seat.votes && mayWithdraw && { withdraw: [] }),
    },
    /** The same for every seat that votes. */
    rule:
      seat.votes &&
      `${stance.rule} Change yours only if it is shown wrong, and then give ${cause}.${mayWithdraw ? ` List claims of yours that are wrong in "withdraw".` : ""}`,
    reminder: seat.votes && `Yours is now "${declaredStance(state, seat) ?? CANNOT_TELL}"; you may keep it.`,
  };
}

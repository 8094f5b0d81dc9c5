import type { SeatState, State } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { allStances, declaredStance } from "../../referee/stances.ts";
import { CANNOT_TELL, FALSE_PREMISE } from "../../referee/text/labels.ts";
import { board, lines } from "./briefing.ts";
import { choice, ids, label, optionalText, text, when } from "./fields.ts";

const OTHER = "other";
export const OWN_CLAIMS = "mine";

/** A stance out of those on the table, or a new one; any label at all while the table is empty. */
export function stanceFields(state: State, mayAdd = true) {
  const known = allStances(state);
  const offered = [...new Set([...known, FALSE_PREMISE, CANNOT_TELL])];
  const quoted = offered.map((stance) => JSON.stringify(stance)).join(", ");
  const open = known.length === 0 && mayAdd;
  const addable = !open && mayAdd;
  return {
    fields: {
      stance: open ? text(60) : label(addable ? [...offered, OTHER] : offered),
      ...when(addable, () => ({ newStance: optionalText(60) })),
    },
    rule: open
      ? `"stance": the answer itself in a few words or a number, or else one of ${quoted}.`
      : `"stance": one of ${quoted}${addable ? `; or "${OTHER}", with a short label in "newStance" (else empty)` : ""}.`,
  };
}

export interface SpokenBallot {
  stance?: string | undefined;
  newStance?: string | undefined;
  because?: string | undefined;
  error?: string | undefined;
  withdraw?: string[] | undefined;
  search?: string | undefined;
}

/** Undefined when the speaker picked "other" and named none. */
export function stanceIn({ stance, newStance }: SpokenBallot): string | undefined {
  return stance === OTHER ? newStance || undefined : stance;
}

export function searchField(state: State) {
  return {
    fields: when(canSearch(state), () => ({ search: optionalText(120) })),
    rule: canSearch(state) && `"search": a few keywords that you would look up next.`,
  };
}

/** How every debater's turn ends. The last vote of a debate has no turn after it, and no clerk to judge a new label. */
export function ballot(state: State, seat: SeatState, isLast = false) {
  const stance = stanceFields(state, !isLast);
  const search = searchField(state);
  const { claims } = board(state);
  const own = claims.filter((claim) => claim.speaker === seat.id).map(({ id }) => id);
  const byReason = state.parse?.selfContained === true;
  return {
    fields: {
      ...when(seat.votes, () => stance.fields),
      ...when(seat.votes && byReason, () => ({ error: optionalText(240) })),
      ...when(seat.votes && !byReason, () => ({
        because: choice(["none", ...claims.map(({ id }) => id), ...(isLast ? [] : [OWN_CLAIMS])], "none"),
      })),
      ...when(own.length > 0, () => ({ withdraw: ids(own, own.length) })),
      ...when(!isLast, () => search.fields),
    },
    rule: lines(
      seat.votes &&
        `${stance.rule} Yours is now "${declaredStance(state, seat) ?? CANNOT_TELL}"; change it only if it is shown wrong.`,
      seat.votes &&
        (byReason
          ? `"error": if you change it, the error that you made; else empty.`
          : `"because": if you change it, the id of the claim that moved you${isLast ? "" : ` ("${OWN_CLAIMS}" for one that you make now)`}; else "none".`),
      own.length > 0 && `"withdraw": ids of your own claims that are wrong; usually [].`,
      !isLast && search.rule,
    ),
  };
}

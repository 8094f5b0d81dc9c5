import { choice, ids, label, optionalText, text, when } from "../../prompts/fields.ts";
import type { SeatState, State } from "../../record/state.ts";
import { canSearch } from "../../referee/retrials.ts";
import { allStances, declaredStance } from "../../referee/stances.ts";
import { CANNOT_TELL, FALSE_PREMISE } from "../../referee/text/labels.ts";
import { styleOf } from "../styles/style.ts";
import { board } from "./briefing.ts";

const OTHER = "other";
export const OWN_CLAIMS = "mine";

/** Asked for a "stance", a guided model writes "correct", and seats with different answers would seem to agree. */
const SHORT_ANSWER = {
  fields: { shortAnswer: text(60) },
  form: { shortAnswer: "only the number, name or few words that answer it" },
  rule: `If you cannot answer, the short answer is "${CANNOT_TELL}".`,
};

/** A stance out of those on the table, or a new one; any label at all while the table is empty. */
export function stanceFields(state: State, mayAdd = true, mustAllowNew = false) {
  const { guided } = styleOf(state);
  const known = allStances(state);
  // A guided model would fill a second field for a new label with noise, so where it may need one it answers afresh.
  const open = mayAdd && (known.length === 0 || (guided && mustAllowNew));
  const addable = mayAdd && !open && !guided;
  const isShort = open && guided;
  // A guided model that sets out to write "the answer is…" would be steered into "the premise is false".
  const offered = [...new Set([...known, guided ? "mistaken premise" : FALSE_PREMISE, CANNOT_TELL])];
  const quoted = offered.map((stance) => JSON.stringify(stance)).join(", ");
  const fields = {
    ...when(isShort, () => SHORT_ANSWER.fields),
    ...when(!isShort, () => ({ stance: open ? text(60) : label(addable ? [...offered, OTHER] : offered) })),
    ...when(addable, () => ({ newStance: optionalText(60) })),
  };
  if (isShort) return { ...SHORT_ANSWER, fields };
  return {
    fields,
    form: {
      stance: open ? "the answer in one to four words" : state.parse?.options.join(" or ") || "…",
      ...(addable && { newStance: "" }),
    },
    rule: open
      ? `A stance is the answer itself, as a short label or a number, or else one of ${quoted}.`
      : `A stance is one of ${quoted}${addable ? `; or "${OTHER}", named in "newStance"` : ""}.`,
  };
}

export interface SpokenBallot {
  stance?: string | undefined;
  shortAnswer?: string | undefined;
  newStance?: string | undefined;
  because?: string | undefined;
  error?: string | undefined;
  withdraw?: string[] | undefined;
  search?: string | undefined;
}

/** Undefined when the speaker picked "other" and named none. */
export function stanceIn({ stance, shortAnswer, newStance }: SpokenBallot): string | undefined {
  return stance === OTHER ? newStance || undefined : (stance ?? shortAnswer);
}

export function searchField(state: State) {
  // On a CPU each further passage is seconds, and the claims under dispute are searched anyway.
  const asks = canSearch(state) && !styleOf(state).guided;
  return {
    fields: when(asks, () => ({ search: optionalText(80) })),
    form: asks && { search: "keywords to look up next" },
  };
}

/** How every debater's turn ends. The last vote of a debate has no turn after it, and no clerk to judge a new label. */
export function ballot(state: State, seat: SeatState, isLast = false) {
  const stance = stanceFields(state, !isLast);
  const search = searchField(state);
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
      ...when(!isLast, () => search.fields),
    },
    form: {
      ...(seat.votes && {
        ...stance.form,
        ...(byReason ? { error: "" } : { because: styleOf(state).guided ? "none" : 'usually "none"' }),
      }),
      ...(seat.votes && mayWithdraw && { withdraw: [] }),
      ...(!isLast && search.form),
    },
    /** The same for every seat that votes. */
    rule:
      seat.votes &&
      `${stance.rule} Change yours only if it is shown wrong, and then give ${cause}.${mayWithdraw ? ` List claims of yours that are wrong in "withdraw".` : ""}`,
    reminder: seat.votes && `Yours is now "${declaredStance(state, seat) ?? CANNOT_TELL}"; you may keep it.`,
  };
}

import { label, text, when } from "../../prompts/fields.ts";
import type { State } from "../../record/state.ts";
import { allStances } from "../../referee/stances.ts";
import { CANNOT_TELL, FALSE_PREMISE } from "../../referee/text/labels.ts";
import { styleOf } from "../styles/style.ts";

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
  const isShort = guided && mayAdd && (known.length === 0 || mustAllowNew);
  // A guided model that sets out to write "the answer is…" would be steered into "the premise is false".
  const offered = [...new Set([...known, guided ? "mistaken premise" : FALSE_PREMISE, CANNOT_TELL])];
  const quoted = offered.map((stance) => JSON.stringify(stance)).join(", ");
  const fields = {
    ...when(isShort, () => SHORT_ANSWER.fields),
    ...when(!isShort, () => ({ stance: guided ? label(offered) : text(60) })),
  };
  if (isShort) return { ...SHORT_ANSWER, fields };
  return {
    fields,
    form: { stance: state.parse?.options.join(" or ") || "…" },
    rule:
      guided || !mayAdd
        ? `A stance is one of ${quoted}.`
        : `"stance" is the answer itself, as a number or a label of one to four words. Use one of ${quoted} if it fits.`,
  };
}

export interface SpokenBallot {
  stance?: string | undefined;
  shortAnswer?: string | undefined;
  because?: string | undefined;
  error?: string | undefined;
  withdraw?: string[] | undefined;
  search?: string | undefined;
}

export function stanceIn({ stance, shortAnswer }: SpokenBallot): string | undefined {
  return stance || shortAnswer;
}

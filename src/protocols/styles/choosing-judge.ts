import { label, object, text, when } from "../../prompts/fields.ts";
import type { Task } from "../../prompts/task.ts";
import { lines } from "../../prompts/text.ts";
import type { State } from "../../record/state.ts";
import { survivors } from "../../referee/rulings.ts";
import { claimsOf } from "../../referee/standing.ts";
import { passagesFor } from "../../referee/weighing.ts";
import { form, morePassages, opening, reminder } from "../common/briefing.ts";
import { jurorData } from "../common/conflicts.ts";
import { juror, weighedClaims } from "./compact/juror.ts";
import type { Judgement } from "./spoken.ts";
import { IT_DEPENDS } from "./spoken.ts";

function unsettled(state: State): string {
  const answers = survivors(state).map((stance) => JSON.stringify(stance));
  return answers.length > 1 && !state.parse?.options.length
    ? `The sources give several answers: ${answers.join(", ")}. Give each, and say what it is true of.`
    : "No single stance stands, so say what is unsettled.";
}

/**
 * A judge among speakers who quote cannot tell "attack" from "defence", and picks passages badly. It reads the quotations that count and
 * chooses a stance, from which its rulings follow.
 */
export function choiceTask(state: State, stances: string[], shown: string[]): Task<Judgement> {
  const objection = claimsOf(state, [state.objection?.claim]);
  const passages = [...weighedClaims(state), ...objection].flatMap(({ basis }) => basis);
  passages.push(...stances.flatMap((stance) => passagesFor(state, stance)));
  const [only, ...rivals] = stances;
  const prompt = lines(
    opening(state, shown),
    morePassages(state, passages, shown),
    passages.length > 0 &&
      `You are the judge. Weigh ${[...new Set(passages)].join(", ")}; a newer source may replace an older one.`,
    rivals.length > 0 && `A stance is one of ${stances.map((stance) => JSON.stringify(stance)).join(", ")}.`,
    rivals.length === 0 && (only === IT_DEPENDS ? unsettled(state) : `The answer is "${only}".`),
    form({
      answer: "your answer, as one full sentence with no ids",
      ...(rivals.length > 0 && { stance: "…" }),
    }),
    reminder(state),
  );
  const stance = when(rivals.length > 0, () => ({ stance: label(stances) }));
  return juror("judge", prompt, jurorData(state, stances, shown), object({ answer: text(240), ...stance }), 300);
}

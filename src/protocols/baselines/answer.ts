import { z } from "zod";
import type { State } from "../../record/state.ts";
import type { Task } from "../debate.ts";
import { stanceFields } from "../roles/ballot.ts";
import { DATA_RULE, lines, opening } from "../roles/briefing.ts";
import { optionalText } from "../roles/fields.ts";
import { arguesByQuoting } from "../roles/sizes.ts";

/** An answer with no debate. It gets the choice of stances that a draft gets, and as much room to reason. */
export function answerTask(state: State, shown: string[], temperature: number) {
  const stance = stanceFields(state);
  const prompt = lines(
    opening(state, shown),
    "Answer the question. Give:",
    `"reasoning": ${shown.length > 0 ? "what the passages say that decides it" : "your working, step by step"}, in ${shown.length > 0 && arguesByQuoting(state) ? "one sentence" : "2 or 3 sentences"}.`,
    stance.rule,
  );
  return {
    name: "answer",
    system: `You are scored on factual accuracy. ${DATA_RULE} Be brief, and reply with one JSON object.`,
    prompt,
    shape: z.object({ reasoning: optionalText(900), ...stance.fields }),
    temperature,
    maxOutputTokens: 800,
    forVerdict: true,
  } satisfies Task<unknown>;
}

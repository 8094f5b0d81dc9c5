import { z } from "zod";
import { optionalText } from "../prompts/fields.ts";
import type { Task } from "../prompts/task.ts";
import { DATA_RULE, lines } from "../prompts/text.ts";
import { stanceFields } from "../protocols/common/ballot.ts";
import { opening, taskData } from "../protocols/common/briefing.ts";
import { styleOf } from "../protocols/styles/style.ts";
import type { State } from "../record/state.ts";

/** An answer with no debate. It gets the choice of stances that a draft gets, and as much room to reason. */
export function answerTask(state: State, shown: string[], temperature: number) {
  const stance = stanceFields(state);
  const prompt = lines(
    opening(state, shown),
    "Answer the question. Give:",
    `"working": ${shown.length > 0 ? "what the passages say that decides it" : "your working, step by step"}, in ${shown.length > 0 && styleOf(state).quotes ? "one sentence" : "2 or 3 sentences"}.`,
    stance.rule,
  );
  return {
    name: "answer",
    system: `You are scored on factual accuracy. ${DATA_RULE} Be brief, and reply with one JSON object.`,
    prompt,
    data: taskData(state, shown),
    shape: z.object({ working: optionalText(900), ...stance.fields }),
    temperature,
    maxOutputTokens: 800,
    forVerdict: true,
  } satisfies Task<unknown>;
}

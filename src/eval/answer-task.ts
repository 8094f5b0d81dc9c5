import { z } from "zod";
import { list, text } from "../prompts/fields.ts";
import type { Task } from "../prompts/task.ts";
import { DATA_RULE, lines } from "../prompts/text.ts";
import { opening, taskData } from "../protocols/common/briefing.ts";
import { styleOf } from "../protocols/styles/style.ts";
import type { State } from "../record/state.ts";
import { allStances } from "../referee/stances.ts";
import { CANNOT_TELL, FALSE_PREMISE } from "../referee/text/labels.ts";

const shapeOf = (sentences: number) => z.object({ answer: list(text(600), 1, sentences), shortAnswer: text(60) });
/** One schema for every call. A small model gets room for a few sentences, since it would fill any more with noise. */
const SIZES = {
  full: { shape: shapeOf(100), tokens: 6000 },
  guided: { shape: shapeOf(4), tokens: 800 },
};

/** An answer with no debate, as long as the question needs. It is told the options that a draft is told. */
export function answerTask(state: State, shown: string[], temperature: number, contextTokens: number) {
  const { shape, tokens } = SIZES[styleOf(state).guided ? "guided" : "full"];
  const options = allStances(state).map((stance) => JSON.stringify(stance));
  const prompt = lines(
    opening(state, shown),
    "Answer the question in full. Several answers may hold at once: then give each of them. Give:",
    `"answer": a list of sentences, one for each point or item, with ${shown.length > 0 ? "what the passages say that decides it" : "your working, step by step"}.`,
    `"shortAnswer": only the number, name or few words that answer it${options.length > 0 ? `, if it can be one of ${options.join(", ")}` : ""}; or else "${FALSE_PREMISE}" or "${CANNOT_TELL}".`,
  );
  return {
    name: "answer",
    system: `You are scored on factual accuracy and completeness. ${DATA_RULE} Reply with one JSON object.`,
    prompt,
    data: taskData(state, shown),
    shape,
    temperature,
    maxOutputTokens: Math.min(tokens, Math.floor(contextTokens / 5)),
    forVerdict: true,
  } satisfies Task<unknown>;
}

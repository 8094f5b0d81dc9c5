import { z } from "zod";
import { estimateTokens } from "../../models/tokens.ts";
import { choice, list, oneOf, optionalList, optionalText, text } from "../../prompts/fields.ts";
import type { Task } from "../../prompts/task.ts";
import { DATA_RULE, data, lines } from "../../prompts/text.ts";
import type { Piece } from "./rules/claims.ts";

const MOST_CLAIMS_A_SENTENCE = 4;

/** The model names each claim's sentence by its id; where that sentence is, only code knows. */
export function claimsTask({ before, sentences }: Piece, guided: boolean) {
  const ids = sentences.map((_, position) => `S${position + 1}`);
  const numbered = sentences.map((sentence, position) => `${ids[position]}: ${sentence.text}`);
  const claim = z.object({
    sentence: guided ? choice(ids) : oneOf(ids, "").refine(Boolean, "it names no sentence"),
    text: text(700),
    topic: optionalText(60),
  });
  const most = MOST_CLAIMS_A_SENTENCE * ids.length;
  const prompt = lines(
    "List the claims of fact in the numbered sentences, true or not. Skip opinions, advice and questions.",
    `For each give "sentence" (its id), "text" (the claim as one sentence that stands alone, with names for "he" or "it") and "topic" (the name of what it is about).`,
    `Keep the sentence's language, and all of its numbers, dates, time words and "not". Correct nothing.`,
    `Reply as in {"claims": [{"sentence": "S1", "text": "...", "topic": "..."}]}.`,
    data("what came before", before),
    data("sentences", numbered),
  );
  return {
    name: "claims",
    system: `You find the checkable claims in a document. ${DATA_RULE} Reply with one JSON object.`,
    prompt,
    data: { items: sentences.map(({ text }, position) => ({ id: `S${position + 1}`, text })) },
    shape: z.object({ claims: guided ? list(claim, 0, most) : optionalList(claim, most) }),
    temperature: 0,
    maxOutputTokens: 100 + 40 * ids.length + Math.ceil(2.5 * estimateTokens(numbered.join("\n"))),
  } satisfies Task<unknown>;
}

export function correctionTask(claim: string, passages: string[]) {
  const prompt = lines(
    data("passages", passages),
    data("wrong claim", [claim]),
    "Rewrite the claim so that it says what the passages say. Change as little as you can, and keep its language.",
    `Reply as in {"correction": "..."}.`,
  );
  return {
    name: "correction",
    system: `You correct a claim from its sources alone. ${DATA_RULE} Reply with one JSON object.`,
    prompt,
    data: { items: [{ id: "claim", text: claim, passages }] },
    shape: z.object({ correction: text(400) }),
    temperature: 0,
    maxOutputTokens: 100 + 2 * estimateTokens(claim),
    forVerdict: true,
  } satisfies Task<unknown>;
}

import { overlap } from "../../evidence/text/terms.ts";
import { object, text } from "../../prompts/fields.ts";
import type { Asker } from "../../prompts/task.ts";
import { DATA_RULE, data, lines } from "../../prompts/text.ts";
import type { Entailment } from "../../record/entailment.ts";
import { FALSE_PREMISE, sameLabel } from "../../referee/text/labels.ts";
import { drifts } from "../../referee/text/rewording.ts";
import { CONTROL_QUESTION } from "../controls.ts";

/** A stance as an encoder can read it. */
export interface Statement {
  text: string;
  /** The stance is "no" or "false", and so holds when the text does not. */
  denies: boolean;
}

const STATES_ITSELF = /^\W*true or false\W+(.+)/is;
/** A statement that still starts so is the question, garbled. */
const STARTS_WITH_VERB = /^(?:is|are|was|were|do|does|did|has|have|can|could|may|must|will|would|should) /i;
/** A statement keeps at least this share of the words of its question and its answer. */
const LEAST_KEPT = 0.7;
/** Both texts are from the same day, so any will do for their time words. */
const ANY_DAY = "2000-01-01";

function statementTask(question: string, answer: string) {
  return {
    name: "statement",
    system: `You turn a question and its answer into one statement. ${DATA_RULE} Reply with one JSON object.`,
    prompt: lines(
      `Keep its words and its language, and add nothing. "Is Ondra deep?" and "yes" give {"statement": "Ondra is deep."}.`,
      `"May guests swim?" and "yes" give {"statement": "Guests may swim."}.`,
      data("question and answer", [question, answer]),
    ),
    data: { question, stance: answer },
    shape: object({ statement: text(2 * question.length + 60) }),
    temperature: 0,
    maxOutputTokens: 100 + question.length,
    forVerdict: true,
  };
}

/** `writer` rewords the question. If it fails or drifts, the question and the answer are read as they stand. */
export async function statementOf(
  asker: Asker,
  writer: string,
  question: string,
  stance: string,
): Promise<Statement | null> {
  const isOneOf = (...labels: string[]) => labels.some((label) => sameLabel(stance, label, question));
  if (isOneOf(FALSE_PREMISE)) return null;
  const denies = isOneOf("no", "false");
  const isPolar = denies || isOneOf("yes", "true");
  const own = question === CONTROL_QUESTION.question ? CONTROL_QUESTION.statement : STATES_ITSELF.exec(question)?.[1];
  if (isPolar && own) return { text: own, denies };

  const asWritten = isPolar ? question : `${question} ${stance}`;
  const { value } = await asker.ask("statement", writer, statementTask(question, isPolar ? "yes" : stance));
  const worded = value?.statement.replace(/^(?:yes|네|예)[,.] */i, "") ?? "";
  const [verb] = STARTS_WITH_VERB.exec(question) ?? [];
  const isFaithful =
    !(verb && worded.startsWith(verb)) &&
    !drifts([worded], asWritten, [], ANY_DAY) &&
    overlap(worded, asWritten) >= LEAST_KEPT &&
    overlap(asWritten, worded) >= LEAST_KEPT &&
    (isPolar || overlap(worded, stance) >= LEAST_KEPT);
  return { text: isFaithful ? worded : asWritten, denies };
}

/** A reading of the statement, as one of the stance. */
export function forStance({ denies }: Statement, scores: Entailment): Entailment {
  return denies ? { ...scores, entailed: scores.contradicted, contradicted: scores.entailed } : scores;
}

import type { z } from "zod";
import { choice, flag, list, object, optionalText, text, when, wholeNumber } from "../../prompts/fields.ts";
import type { Task } from "../../prompts/task.ts";
import { lines } from "../../prompts/text.ts";
import { Parse, type Setup, Shape, Stakes } from "../../record/parts.ts";
import { styleOf } from "../styles/style.ts";

const OPTIONS = list(text(60), 0, 5).catch([]);

const LONGEST_PLAIN_QUESTION = 200;

/** A short question that stands alone is its own best first query, and that search need not wait for the parser. */
export function isOwnQuery({ question, follows, material }: Setup): boolean {
  return question.length <= LONGEST_PLAIN_QUESTION && /\?$/.test(question) && !follows && material.length === 0;
}

/** The user's documents may be in another language than the question. */
export function needsTranslation({ question, documentsLang }: Setup): boolean {
  if (!documentsLang) return false;
  if (/\p{Script=Hangul}/u.test(question)) return documentsLang !== "ko";
  return documentsLang !== "en" || /[^\P{L}\p{ASCII}]/u.test(question);
}

function fieldsOf(setup: Setup) {
  const hasMaterial = setup.material.length > 0;
  // In the full style the fields never change, and those that do not apply are ignored.
  const isFull = !styleOf({ setup }).guided;
  const fields = {
    type: choice(Parse.shape.type.options),
    stakes: choice(Stakes.options, "medium"),
    language: optionalText(8),
    keywords: list(text(40), 3, 5),
    axis: optionalText(100),
    options: OPTIONS,
    selfContained: flag,
    changesWithTime: flag,
    year: wholeNumber(9999),
    ...when(isFull, () => ({ shape: choice(Shape.options, "closed"), exhaustive: flag })),
    ...when(isFull || hasMaterial, () => ({ aboutMaterial: flag })),
    ...when(isFull || !isOwnQuery(setup), () => ({ searchFor: optionalText(100) })),
    searchAgainst: optionalText(100),
    ...when(isFull || needsTranslation(setup), () => ({ translation: optionalText(300) })),
  };
  const rules: Partial<Record<keyof typeof fields, string | false>> = {
    type: "factual, opinion, decision, technical or creative.",
    stakes: "low, medium, or high when health, safety, law or much money hangs on it.",
    language: "the question's language, as a code such as en or ko.",
    keywords: "3 to 5 search keywords.",
    axis: "in a few words, what people could disagree on.",
    options: `the possible answers of a closed question, such as ["yes","no"]; [] for an open one.`,
    selfContained:
      "true only for pure arithmetic, logic or invention, where no source could help. False for anything about the world.",
    changesWithTime: `true if the right answer may differ from year to year, as prices and office holders do.${isFull ? " How a given version of something works does not." : ""}`,
    year: "the year that it asks about, or 0 for now.",
    shape:
      isFull &&
      `"closed" if it wants one short answer or recommendation; "open" for a list, an explanation, a plan, or a review, even one that is put as yes or no.`,
    exhaustive: isFull && "true if it asks for every item of some kind.",
    aboutMaterial:
      hasMaterial &&
      "the user attached a document or code that you cannot see. True if the question is about that, false if it is about the world.",
    searchAgainst: "a short search query for evidence against the likeliest answer.",
    searchFor: !isOwnQuery(setup) && "one for evidence in its favour.",
    translation:
      needsTranslation(setup) &&
      `the question in the language with the code ${setup.documentsLang}; empty if it is in that already.`,
  };
  return { fields, rules, isFull };
}

export type Parsed = z.infer<z.ZodObject<ReturnType<typeof fieldsOf>["fields"]>>;

/** These are about half of the reply. */
const IN_WORDS = ["keywords", "axis", "searchFor", "searchAgainst", "translation"];

/**
 * The calls whose replies make up the parse. They see the question and nothing else of the user's, because their
 * queries may go to a search service. All else waits for them, so with `inHalves` two share the writing.
 */
export function parseTasks(setup: Setup, inHalves: boolean): Task<Partial<Parsed>>[] {
  const { question, today, follows } = setup;
  const { fields, rules, isFull } = fieldsOf(setup);
  const taskFor = (isAsked: (entry: [field: string, unknown]) => boolean) => ({
    name: "parse",
    system: "You prepare questions for a fact-checked debate, and never answer them. Reply with one JSON object.",
    prompt: lines(
      `Today is ${today}. Describe the question below with these fields:`,
      ...Object.entries(rules)
        .filter(isAsked)
        .map(([field, rule]) => rule && `"${field}": ${rule}`),
      isFull && "Leave any other field empty or false.",
      follows && `It follows up this earlier question: ${follows.question}`,
      `Question: ${question}`,
    ),
    data: { question },
    shape: object(Object.fromEntries(Object.entries(fields).filter(isAsked))),
    temperature: 0,
    maxOutputTokens: 500,
  });
  if (!inHalves) return [taskFor(() => true)];
  return [false, true].map((isInWords) => taskFor(([field]) => IN_WORDS.includes(field) === isInWords));
}

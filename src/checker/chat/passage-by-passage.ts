import { overlap } from "../../evidence/text/terms.ts";
import { choice, object } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeExcerpt, describeWording, lines } from "../../prompts/text.ts";
import type { Bearing } from "../../record/parts.ts";
import { groupLabels } from "../../referee/text/labels.ts";
import type { Checklist, Clerk, Support, SupportItem, Wording } from "../clerk.ts";
import type { ChatModel } from "./ask.ts";
import { allInOrder, type ClerkTask, hear } from "./ask.ts";
import { chatClerk } from "./clerk.ts";
import { ruleOnMaterial } from "./support.ts";

// A small model that gets a list of claims gives them all one mark. It does far better on one passage and one
// multiple-choice question, so that is all it is asked, and code works out the marks and the bearings.

const UNKNOWN = "unknown";
const SOMETHING_ELSE = "something else";
/**
 * Most passages on a question's subject do not bear on it, and a small model needs reminding. Offered "not mentioned"
 * it guesses less, but says that of plain contradictions too, which would hide a conflict.
 */
const MAY_BE_BESIDE = `If the passage does not mention this, the answer is "${UNKNOWN}".`;

/** More would suit the pairs of bench/clerk.ts, but would leave half of the paraphrases of bench/check.ts unread. */
const LEAST_SHARED_WORDS = 0.4;

const SCRIPTS = ["Latin", "Hangul", "Han", "Hiragana", "Cyrillic", "Greek", "Arabic", "Devanagari"].map(
  (name) => new RegExp(`\\p{Script=${name}}`, "gu"),
);

function mainScript(text: string): number {
  const letters = SCRIPTS.map((script) => text.match(script)?.length ?? 0);
  return letters.indexOf(Math.max(...letters));
}

const CONDITION = /\b(?:if|unless|provided that|as long as|only when)\b|[하되으다라]면[ ,]|경우/i;

/** Given a passage on some other matter, a small model answers from memory. Across scripts, words cannot tell. */
export function speaksOf(passage: string, claim: string): boolean {
  return overlap(passage, claim) >= LEAST_SHARED_WORDS || mainScript(passage) !== mainScript(claim);
}

/** A small model reads past an "if", so a claim that drops one from the sentence most like it is only partly supported. */
function mindingConditions({ claim, passages }: SupportItem, found: Support): Support {
  if (found.mark !== "supported" || CONDITION.test(claim)) return found;
  const sentences = found.basis.flatMap(
    (position) => passages.map(describeExcerpt)[position]?.split(/(?<=[.!?])\s+/) ?? [],
  );
  const [nearest = ""] = sentences.sort((a, b) => overlap(b, claim) - overlap(a, claim));
  return CONDITION.test(nearest) ? { ...found, mark: "partial" } : found;
}

function readingTask(passage: Wording, question: string, answers: string[], lastWord?: string): ClerkTask<string> {
  const offered = [...new Set([...answers, UNKNOWN])];
  return {
    name: "reading",
    system: `You answer from a passage alone, never from what you know. ${DATA_RULE} Reply with one JSON object.`,
    prompt: lines(
      `Going only by the passage, answer the question. If the passage does not say, the answer is "${UNKNOWN}". Reply as in {"answer": "..."}.`,
      typeof passage !== "string" && ruleOnMaterial([passage]),
      data("passage", [describeWording(passage)]),
      `Question: ${question}`,
      `Answers: ${offered.map((answer) => JSON.stringify(answer)).join(", ")}`,
      lastWord,
    ),
    data: { question, stances: offered, items: [{ id: "passage", text: describeWording(passage) }] },
    shape: object({ answer: choice(offered) }),
    read: ({ answer }) => String(answer),
    temperature: 0,
    maxOutputTokens: 200,
    forVerdict: true,
  };
}

async function supportOf(clerk: ChatModel, key: string, { claim, passages }: SupportItem): Promise<Support> {
  const answers = await allInOrder(
    passages.map(async (passage, index) =>
      speaksOf(describeExcerpt(passage), claim)
        ? hear(clerk, `${key}/${index}`, readingTask(passage, `True or false: ${claim}`, ["true", "false"]))
        : UNKNOWN,
    ),
  );
  const saying = (wanted: string) => answers.flatMap((answer, position) => (answer === wanted ? position : []));
  const [backing, denying] = [saying("true"), saying("false")];
  if (backing.length > 0) return { mark: denying.length > 0 ? "partial" : "supported", basis: backing };
  return { mark: denying.length > 0 ? "contradicted" : "unsupported", basis: denying };
}

/** A claim is for the answer that it points to, and against the others. `merges` are the labels that mean the same. */
function bearingsOf(
  clerk: ChatModel,
  key: string,
  { question, answers, stances, claims }: Checklist,
  merges: [string, string][],
): Promise<Bearing[][]> {
  const groups = groupLabels(answers, question, merges);
  const names = groups.flatMap(([name]) => name ?? []);
  const offered = names.length > 1 ? names : [...names, SOMETHING_ELSE];
  return allInOrder(
    claims.map(async (claim, index) => {
      const pointedTo = await hear(clerk, `${key}/${index}`, readingTask(claim, question, offered, MAY_BE_BESIDE));
      return stances.map((stance): Bearing => {
        const group = groups.find((labels) => labels.includes(stance));
        return pointedTo === UNKNOWN || !group ? "beside" : group.includes(pointedTo) ? "for" : "against";
      });
    }),
  );
}

export function passageByPassageClerk(chat: ChatModel): Clerk {
  return {
    fallible: true,
    correct: mindingConditions,
    async read(key, checklist) {
      const { same } = await chatClerk(chat).read(key, { ...checklist, support: [], claims: [] });
      const merges = checklist.pairs.filter((_, index) => same[index]);
      const [support, bearings] = await allInOrder([
        allInOrder(checklist.support.map((item, index) => supportOf(chat, `${key}/support/${index}`, item))),
        bearingsOf(chat, `${key}/bearing`, checklist, merges),
      ]);
      return { support, bearings, same };
    },
  };
}

import { z } from "zod";
import { choice, entries, numbers, object, oneOf, ordinal } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeWording, lines } from "../../prompts/text.ts";
import type { Bearing } from "../../record/parts.ts";
import type { Checklist } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const SYSTEM = `You sort the claims of a debate, and take no side. ${DATA_RULE} Reply with one JSON object.`;

/** A row for each answer is the shorter reply. A small model must be led through the claims one by one. */
const BY_ANSWER = {
  field: "answers",
  rule: `Under "answers", give for each answer on which any claim bears its number as "id", the numbers of all the claims that are "for" it (a real reason to think it right) and of all that are "against" it (a real reason to think it, or a premise that it needs, wrong or misleading).`,
  cell: (claim: number, answer: number) => ({ row: answer, column: claim }),
};
const ANSWER_ROWS = z.array(object({ id: ordinal, for: numbers, against: numbers }));
const BY_CLAIM = {
  field: "claims",
  rule: `Under "claims", give its "id", the numbers of the answers that it is "for" (a real reason to think it right) and those that it is "against" (a real reason to think it, or a premise that it needs, wrong or misleading).`,
  cell: (claim: number, answer: number) => ({ row: `claim${claim}`, column: answer }),
};

/** The clerk sees the question, the stances and the claims: not their passages, and not who spoke. */
export function bearingTask(
  { question, stances, claims, pairs }: Checklist,
  isStrong: boolean,
): ClerkTask<{ bearings: Bearing[][]; relations: string[] }> {
  const items = claims.map((claim, index) => ({ id: `claim${index + 1}`, text: describeWording(claim) }));
  const { field, rule, cell } = isStrong ? BY_ANSWER : BY_CLAIM;
  const cells = claims.map((_, claim) => stances.map((_, answer) => cell(claim + 1, answer + 1)));
  const pairKeys = pairs.map((_, index) => `pair${index + 1}`);
  const prompt = lines(
    `Question: ${question}`,
    claims.length > 0 &&
      lines(
        data(
          "answers",
          stances.map((stance, index) => `${index + 1}: ${stance}`),
        ),
        data(
          "claims",
          items.map(({ id, text }) => `${id}: ${text}`),
        ),
        `Suppose that each claim is true. ${rule} A claim that decides nothing is in neither list, even if it is on the same topic.`,
      ),
    pairs.length > 0 &&
      lines(
        data(
          "pairs",
          pairs.map(([a, b], index) => `${pairKeys[index]}: ${JSON.stringify(a)} / ${JSON.stringify(b)}`),
        ),
        `Under "pairs", give each pair's "id" and "relation": "same" if both give one answer in other words, "compatible" if both can be right at once, as when one only adds detail, else "different". In doubt, "different".`,
      ),
    (pairs.length === 0 || claims.length === 0) && `"${pairs.length === 0 ? "pairs" : field}" is [].`,
  );
  const claimKeys = items.map(({ id }) => id);
  const rows = isStrong
    ? ANSWER_ROWS
    : entries(claimKeys, object({ id: oneOf(claimKeys, ""), for: numbers, against: numbers }));
  const relations = entries(
    pairKeys,
    object({ id: oneOf(pairKeys, ""), relation: choice(["same", "compatible", "different"]) }),
  );
  return {
    name: "bearing",
    system: SYSTEM,
    prompt,
    data: { stances, pairs, items },
    shape: object({ [field]: rows, pairs: relations }),
    temperature: 0,
    maxOutputTokens: 60 + (20 + 3 * stances.length) * claims.length + 20 * pairs.length,
    forVerdict: true,
    read(given) {
      const [weighed, related] = [rows.parse(given[field]), relations.parse(given.pairs)];
      const bearingAt = ({ row, column }: ReturnType<typeof cell>): Bearing => {
        const found = weighed.find(({ id }) => id === row);
        return found?.against.includes(column) ? "against" : found?.for.includes(column) ? "for" : "beside";
      };
      return {
        bearings: cells.map((row) => row.map(bearingAt)),
        relations: pairKeys.map((key) => related.find(({ id }) => id === key)?.relation ?? "different"),
      };
    },
  };
}

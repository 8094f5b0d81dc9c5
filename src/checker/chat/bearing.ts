import { choice, entries, numbers, object, oneOf } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeWording, lines } from "../../prompts/text.ts";
import type { Bearing } from "../../record/parts.ts";
import type { Checklist } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const SYSTEM = `You sort the claims of a debate, and take no side. ${DATA_RULE} Reply with one JSON object.`;

/** The clerk sees the question, the stances and the claims: not their passages, and not who spoke. */
export function bearingTask({
  question,
  stances,
  claims,
  pairs,
}: Checklist): ClerkTask<{ bearings: Bearing[][]; relations: string[] }> {
  const items = claims.map((claim, index) => ({ id: `claim${index + 1}`, text: describeWording(claim) }));
  const [claimKeys, pairKeys] = [items.map(({ id }) => id), pairs.map((_, index) => `pair${index + 1}`)];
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
        `Suppose that each claim is true. Under "claims", give its "id", the numbers of the answers that it is "for" (a real reason to think it right) and those that it is "against" (a real reason to think it, or a premise that it needs, wrong or misleading). A claim that decides nothing is in neither list, even if it is on the same topic.`,
      ),
    pairs.length > 0 &&
      lines(
        data(
          "pairs",
          pairs.map(([a, b], index) => `${pairKeys[index]}: ${JSON.stringify(a)} / ${JSON.stringify(b)}`),
        ),
        `Under "pairs", give each pair's "id" and "relation": "same" if both give one answer in other words, "compatible" if both can be right at once, as when one only adds detail, else "different". In doubt, "different".`,
      ),
    (pairs.length === 0 || claims.length === 0) && `"${pairs.length === 0 ? "pairs" : "claims"}" is [].`,
  );
  const shape = object({
    claims: entries(claimKeys, object({ id: oneOf(claimKeys, ""), for: numbers, against: numbers })),
    pairs: entries(
      pairKeys,
      object({ id: oneOf(pairKeys, ""), relation: choice(["same", "compatible", "different"]) }),
    ),
  });
  return {
    name: "bearing",
    system: SYSTEM,
    prompt,
    data: { stances, pairs, items },
    shape,
    temperature: 0,
    maxOutputTokens: 60 + (20 + 3 * stances.length) * claims.length + 20 * pairs.length,
    forVerdict: true,
    read(given) {
      const reply = shape.parse(given);
      const bearings = claimKeys.map((key) => {
        const found = reply.claims.find(({ id }) => id === key);
        return stances.map(
          (_, at): Bearing =>
            found?.against.includes(at + 1) ? "against" : found?.for.includes(at + 1) ? "for" : "beside",
        );
      });
      return {
        bearings,
        relations: pairKeys.map((key) => reply.pairs.find(({ id }) => id === key)?.relation ?? "different"),
      };
    },
  };
}

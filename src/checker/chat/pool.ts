import { numbers, object, optionalList } from "../../prompts/fields.ts";
import { DATA_RULE, data, lines } from "../../prompts/text.ts";
import type { Pool, Pooling } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const MOST_GROUPS = 1000;
const SHAPE = object({ same: optionalList(numbers, MOST_GROUPS), conflicts: optionalList(numbers, MOST_GROUPS) });

/** The clerk sees the claims alone, and is not asked which are true. */
export function poolTask({ question, claims, known }: Pool): ClerkTask<Pooling> {
  const items = claims.map((text, index) => ({ id: `claim${index + 1}`, text }));
  const prompt = lines(
    `Question: ${question}`,
    data(
      "claims",
      claims.map((claim, index) => `${index + 1}: ${claim}`),
    ),
    `Under "same", give each group of claims that report one and the same fact, item or fault, in any words or detail, as in [[1, 7, 12], [2, 9]]. The effects of one fault, which one fix would mend, are one group. Claims that are only on the same topic stay apart.`,
    `Under "conflicts", give each pair that cannot both be true, as in [[3, 8]]; of a group, its first claim will do. Claims about namesakes or different times, studies with different results, and a claim and its exception can all be true.`,
    known > 0 &&
      `The claims before ${known + 1} have been compared with one another, so give only the groups and pairs that hold a later one.`,
  );
  const positions = (group: number[]) =>
    [...new Set(group)].filter((one) => one >= 1 && one <= claims.length).map((one) => one - 1);
  return {
    name: "pool",
    system: `You compare the claims of a debate, and take no side. ${DATA_RULE} Reply with one JSON object.`,
    prompt,
    data: { items, fresh: items.slice(known).map(({ id }) => id) },
    shape: SHAPE,
    temperature: 0,
    maxOutputTokens: 100 + 10 * claims.length,
    forVerdict: true,
    read(reply) {
      const { same, conflicts } = SHAPE.parse(reply);
      return { same: same.map(positions), conflicts: conflicts.map(positions) };
    },
  };
}

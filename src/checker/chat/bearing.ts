import { choice, keyed, object } from "../../prompts/fields.ts";
import { DATA_RULE, data, describeWording, lines } from "../../prompts/text.ts";
import { Bearing } from "../../record/parts.ts";
import type { Checklist, Readings } from "../clerk.ts";
import type { ClerkTask } from "./ask.ts";

const SYSTEM = `You sort the claims of a debate, and take no side. ${DATA_RULE} Reply with one JSON object.`;

const numbered = (prefix: string, items: unknown[]) => items.map((_, index) => `${prefix}${index + 1}`);

/** The clerk sees the question, the stances and the claims: not their passages, and not who spoke. */
export function bearingTask({ question, stances, claims, pairs }: Checklist): ClerkTask<Omit<Readings, "support">> {
  const [stanceKeys, claimKeys, pairKeys] = [
    numbered("answer", stances),
    numbered("claim", claims),
    numbered("pair", pairs),
  ];
  const prompt = lines(
    `Question: ${question}`,
    claims.length > 0 &&
      lines(
        data(
          "answers",
          stances.map((stance, index) => `${stanceKeys[index]}: ${stance}`),
        ),
        data(
          "claims",
          claims.map((claim, index) => `${claimKeys[index]}: ${describeWording(claim)}`),
        ),
        `Suppose that each claim is true. Is it then "for" each answer (a real reason to think it right), "against" it (a real reason to think it, or a premise that it needs, wrong) or "beside" it (it decides nothing, even if it is on the same topic)? Write it as in {"claim1": {"answer1": "..."}}.`,
      ),
    pairs.length > 0 &&
      lines(
        data(
          "pairs",
          pairs.map(([a, b], index) => `${pairKeys[index]}: ${JSON.stringify(a)} / ${JSON.stringify(b)}`),
        ),
        `For each pair of labels, say "same" if both give one and the same answer in other words, else "different". In doubt, "different". Write it as in {"pair1": "..."}.`,
      ),
  );
  const row = keyed(stanceKeys, () => choice(Bearing.options));
  const shape = object({
    ...keyed(claimKeys, () => row).shape,
    ...keyed(pairKeys, () => choice(["same", "different"])).shape,
  });
  return {
    name: "bearing",
    system: SYSTEM,
    prompt,
    data: {
      stances,
      pairs,
      items: claims.map((claim, index) => ({ id: `claim${index + 1}`, text: describeWording(claim) })),
    },
    shape,
    temperature: 0,
    maxOutputTokens: 60 + 10 * (claims.length * (stances.length + 1) + pairs.length),
    forVerdict: true,
    read: (reply) => ({
      bearings: claimKeys.map((key) => stanceKeys.map((stance) => row.parse(reply[key])[stance] ?? "beside")),
      same: pairKeys.map((key) => reply[key] === "same"),
    }),
  };
}

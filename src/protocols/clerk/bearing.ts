import { Bearing } from "../../record/parts.ts";
import { DATA_RULE, data, lines } from "../roles/briefing.ts";
import { choice, keyed, object } from "../roles/fields.ts";
import type { ClerkTask } from "./clerk-task.ts";

export interface BearingSheet {
  question: string;
  stances: string[];
  claims: string[];
  pairs: [string, string][];
}

export interface Bearings {
  /** For each claim, its bearing on each stance. */
  claims: Bearing[][];
  same: boolean[];
}

const SYSTEM = `You sort the claims of a debate, and take no side. ${DATA_RULE} Reply with one JSON object.`;

const numbered = (prefix: string, items: unknown[]) => items.map((_, index) => `${prefix}${index + 1}`);

/** The clerk sees the question, the stances and the claims: not their passages, and not who spoke. */
export function bearingTask({ question, stances, claims, pairs }: BearingSheet): ClerkTask<Bearings> {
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
          claims.map((claim, index) => `${claimKeys[index]}: ${claim}`),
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
    shape,
    temperature: 0,
    maxOutputTokens: 60 + 10 * (claims.length * (stances.length + 1) + pairs.length),
    forVerdict: true,
    read: (reply) => ({
      claims: claimKeys.map((key) => stanceKeys.map((stance) => row.parse(reply[key])[stance] ?? "beside")),
      same: pairKeys.map((key) => reply[key] === "same"),
    }),
  };
}

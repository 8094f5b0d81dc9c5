import { choice, ids, text, when } from "../../prompts/fields.ts";
import type { Statement } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { styleOf } from "../styles/style.ts";
import { quotationOf } from "./briefing.ts";

export interface SpokenClaim {
  text?: string | undefined;
  passages?: string[] | undefined;
  kind?: "fact" | "reasoning" | undefined;
  /** A passage that is put forward as it stands, in place of words of the speaker's own. */
  quote?: string | undefined;
  added?: boolean;
  fault?: Statement["fault"];
  covers?: string[] | undefined;
  /** Its words are kept as they are. */
  isCode?: boolean;
  /** Its text marks what is bold as Markdown does. */
  hasStress?: boolean;
}

/** How a speaker who is shown some passages makes a claim: its fields, how a form shows them, and the rule. */
export function claimsOver(state: State, shown: string[], quotable = shown) {
  const quotes = styleOf(state).quotes && quotable.length > 0;
  const cites = !quotes && shown.length > 0;
  const fields = {
    ...when(quotes, () => ({ quote: choice(quotable) })),
    ...when(cites, () => ({ passages: ids(shown, 3) })),
    ...when(!quotes, () => ({ text: text(320) })),
    ...when(cites, () => ({ kind: choice(["fact", "reasoning"], "fact") })),
  };
  const form = (hint: string) =>
    quotes
      ? { quote: "a passage's id" }
      : cites
        ? { passages: ["ids"], text: hint, kind: "fact or reasoning" }
        : { text: hint };
  const rule =
    cites &&
    `Cite passages by id, and keep to their words. A claim's kind is "fact", or "reasoning" for inference and arithmetic.`;
  return { quotes, fields, form, rule };
}

/** The claim with its words, wherever they come from. */
export function spelledOut(state: State, { quote, ...spoken }: SpokenClaim): SpokenClaim & { text: string } {
  if (!quote) return { ...spoken, text: spoken.text ?? "" };
  return { text: quotationOf(state, quote), passages: [quote], kind: "fact" };
}

/** The claims with their words, each once. */
export function eachOnce(state: State, claims: SpokenClaim[]): (SpokenClaim & { text: string })[] {
  const spelled = claims.map((claim) => spelledOut(state, claim));
  return [...new Map(spelled.map((claim) => [JSON.stringify([claim.text, claim.passages]), claim])).values()];
}

import { overlap } from "../../evidence/text/terms.ts";
import type { Claim } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { survivors } from "../../referee/rulings.ts";
import { backingOf, claimsOf } from "../../referee/standing.ts";
import { sameLabel } from "../../referee/text/labels.ts";
import { weighed } from "../../referee/weighing.ts";
import { inContext } from "../common/briefing.ts";
import type { SpokenClaim } from "../common/claims.ts";
import { styleOf } from "./style.ts";

/** With the "as" or "because" that ties it to a whole clause. */
const OPENING_WORD =
  /^([Yy]es|[Nn]o|[Tt]rue|[Ff]alse|YES|NO|TRUE|FALSE|네|예|아니[요오])(?:,\s+(?:as|because) (?=the |\p{Lu})|[,.:;!]\s+|[.!]?$)/u;

/** The question's option that a sentence opens with, as in "Yes, it is." */
export function openingOption({ parse, setup }: State, sentence: string): string | undefined {
  const word = OPENING_WORD.exec(sentence)?.[1];
  return parse?.options.find((option) => word && sameLabel(word, option, setup.question));
}

/** The passages that won: those of the surest readings or, failing those, the ones most like the judge's sentence. */
function groundsFor(state: State, stance: string | null, sentence: string): string[] {
  const likeness = (claim: Claim) => overlap(inContext(state, claim), sentence);
  const best = (side: string, count: number) =>
    (state.weighings ? weighed(state, "for", side) : backingOf(state, side).sort((a, b) => likeness(b) - likeness(a)))
      .slice(0, count)
      .flatMap(({ basis }) => basis);
  if (stance !== null) return best(stance, styleOf(state).answerSentences);
  const objection = claimsOf(state, [state.objection?.sustained ? state.objection.claim : null]);
  return [...survivors(state).flatMap((side) => best(side, 1)), ...objection.flatMap(({ basis }) => basis)];
}

/** A judge that only chooses picks passages badly, so code picks those that its sentence is checked against, and that follow it. */
export function withQuotations(state: State, stance: string | null, text: string): SpokenClaim[] {
  // "False." is said of the question. Apart, it does not muddle the check, and it stays if the rest is dropped.
  const [opening = "", lead] = OPENING_WORD.exec(text) ?? [];
  const rest = text.slice(opening.length);
  const sentence = lead ? rest.replace(/^\p{Ll}(?=\p{Ll}*\b)/u, (letter) => letter.toUpperCase()) : rest;
  const fitsStance = lead && stance !== null && sameLabel(lead, stance, state.setup.question);
  const quoted = [...new Set(groundsFor(state, stance, text))];
  // Each of several answers is named before its passage, since the judge's sentence often leaves one out.
  const named = stance === null && !state.parse?.options.length ? survivors(state) : [];
  const nameBefore = (quote: string) =>
    named
      .filter((side) => groundsFor(state, side, text)[0] === quote)
      .map((side) => ({ text: `${side}:`, kind: "reasoning" as const }));
  return [
    ...(fitsStance ? [{ text: `${lead}.`, kind: "reasoning" as const }] : []),
    ...(sentence ? [{ text: sentence, passages: quoted }] : []),
    ...quoted.flatMap((quote) => [...nameBefore(quote), { quote }]),
  ];
}

import { overlap, termsOf } from "../../evidence/text/terms.ts";
import type { Claim } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { survivors } from "../../referee/rulings.ts";
import { backingOf, claimsOf } from "../../referee/standing.ts";
import { sameLabel } from "../../referee/text/labels.ts";
import { describePassage, inContext } from "../common/briefing.ts";
import type { SpokenClaim } from "../common/claims.ts";
import { styleOf } from "./style.ts";

/** With the "as" or "because" that ties it to a whole clause. */
const OPENING_WORD =
  /^([Yy]es|[Nn]o|[Tt]rue|[Ff]alse|YES|NO|TRUE|FALSE|네|예|아니[요오])(?:,\s+(?:as|because) (?=the |\p{Lu})|[,.:!]\s+|[.!]?$)/u;

/** The claims that won, those most like the judge's sentence first. */
function groundsFor(state: State, stance: string | null, sentence: string): Claim[] {
  const likeness = (claim: Claim) => overlap(inContext(state, claim), sentence);
  const nearest = (side: string) => backingOf(state, side).sort((a, b) => likeness(b) - likeness(a));
  if (stance !== null) return nearest(stance).slice(0, styleOf(state).answerSentences);
  const objection = claimsOf(state, [state.objection?.sustained ? state.objection.claim : null]);
  return [...survivors(state).flatMap((side) => nearest(side)[0] ?? []), ...objection];
}

/**
 * The passage that has every word which the sentence adds to the question. A fallible clerk would pass a sentence that
 * only repeats the question against almost any passage on its subject.
 */
function likelySource(state: State, sentence: string): string[] {
  const asked = new Set(termsOf(state.setup.question));
  const added = termsOf(sentence).filter((term) => !asked.has(term));
  const holdsAll = (words: Set<string>) => added.length > 0 && added.every((term) => words.has(term));
  return state.passages
    .map(({ id }) => ({ id, text: describePassage(state, id) }))
    .filter(({ text }) => holdsAll(new Set(termsOf(text))))
    .sort((a, b) => overlap(b.text, sentence) - overlap(a.text, sentence))
    .slice(0, 1)
    .map(({ id }) => id);
}

/** A judge that only chooses picks passages badly, so code picks those that its sentence is checked against, and that follow it. */
export function withQuotations(state: State, stance: string | null, text: string): SpokenClaim[] {
  // "False." is said of the question. Apart, it does not muddle the check, and it stays if the rest is dropped.
  const [opening = "", lead] = OPENING_WORD.exec(text) ?? [];
  const rest = text.slice(opening.length);
  const sentence = lead ? rest.replace(/^\p{Ll}(?=\p{Ll}*\b)/u, (letter) => letter.toUpperCase()) : rest;
  const fitsStance = lead && stance !== null && sameLabel(lead, stance, state.setup.question);
  const quoted = groundsFor(state, stance, text).flatMap(({ basis }) => basis[0] ?? []);
  const passages = quoted.length > 0 || stance === null ? quoted : likelySource(state, sentence);
  return [
    ...(fitsStance ? [{ text: `${lead}.`, kind: "reasoning" as const }] : []),
    ...(sentence ? [{ text: sentence, passages }] : []),
    ...quoted.map((quote) => ({ quote })),
  ];
}

import type { Token } from "./tokens.ts";

export type Bound = "lower" | "upper";

const NEGATION =
  /^(?:no|not|never|none|neither|nor|cannot|without|nobody|nothing|안|못)$|n't$|않|없|아니(?!면)|아닌|아닙|아님|못[하한했합함해]|^안[되된돼됨됩함해]|^말[라아고]/;

export function isNegation(token: Token): boolean {
  return token.kind === "word" && NEGATION.test(token.text);
}

const BEFORE: Record<Bound, RegExp> = {
  lower:
    /(?:\b(?:at least|(?:more|greater|higher|larger|longer|older|bigger) than|over|above|exceed(?:s|ed|ing)?|in excess of|upwards of|minimum(?: of)?)|최소한?|적어도|>=?|≥) ?$/i,
  upper:
    /(?:\b(?:at most|(?:less|fewer|lower|smaller|shorter|younger) than|under|below|up to|maximum(?: of)?)|최대한?|많아야|<=?|≤) ?$/i,
};
// A Korean counter or particle may stand between the number and its bound: "5명을 초과".
const AFTER: Record<Bound, RegExp> = {
  lower:
    /^(?:\+(?!\d)|(?: [a-z]+)? (?:or|and) (?:more|over|above|older|higher|greater)\b(?! than)| ?[가-힣]{0,3} ?(?:이상|초과|넘)|여(?![가-힣])|여[명개만])/i,
  upper:
    /^(?:(?: [a-z]+)? (?:or|and) (?:less|fewer|under|below|younger|lower)\b(?! than)| ?[가-힣]{0,3} ?(?:이하|미만|이내))/i,
};
const ROUGH_BEFORE =
  /(?:\b(?:about|around|approximately|approx\.?|roughly|nearly|almost|some|circa|close to|estimated(?: at)?)|(?<![가-힣])약|대략|거의|[~≈]) ?$/i;
const ROUGH_AFTER = /^(?: or so\b| ?[가-힣]{0,2} ?(?:가량|정도|쯤|안팎|내외|가까))/;

const REACH = 24;
const textBefore = (text: string, token: Token) => text.slice(Math.max(0, token.start - REACH), token.start);
const textAfter = (text: string, token: Token) => text.slice(token.end, token.end + REACH);

/** "At least 5" and "5 이상" are lower bounds. Negation is not taken into account. */
export function boundOn(text: string, token: Token): Bound | undefined {
  const [before, after] = [textBefore(text, token), textAfter(text, token)];
  return (["lower", "upper"] as const).find((bound) => BEFORE[bound].test(before) || AFTER[bound].test(after));
}

export function isRough(text: string, token: Token): boolean {
  return ROUGH_BEFORE.test(textBefore(text, token)) || ROUGH_AFTER.test(textAfter(text, token));
}

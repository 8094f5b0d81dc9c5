import type { Bearing, Claim, Conflict } from "../record/parts.ts";
import { byId, isStanding, type State, sourceOf } from "../record/state.ts";
import { allStances, isOpen, sameStance, stanceName, voters } from "./stances.ts";
import { plainText } from "./text/quotes.ts";
import { quotesReplaced, weighedBearings } from "./weighing.ts";

export function bearingOn(state: State, claim: Claim, stance: string | null): Bearing {
  const found = (weighedBearings(state, claim) ?? claim.bearings)
    .filter((entry) => sameStance(state, entry.stance, stance))
    .map(({ bearing }) => bearing);
  // Labels that were merged after the clerk spoke can disagree; doubt then counts against the stance.
  return found.includes("against") ? "against" : found.includes("for") ? "for" : "beside";
}

/** Material under review proves nothing about the world, so it counts only when the question is about it. */
export function isAdmissible(state: State, passageIds: string[]): boolean {
  return state.parse?.aboutMaterial === true || passageIds.every((id) => sourceOf(state, id).kind !== "material");
}

/** Whether a claim tells for or against a stance, whatever the rulings made of it. */
export function tells(state: State, claim: Claim, bearing: Bearing, stance: string | null): boolean {
  return (
    claim.mark === "supported" &&
    !claim.withdrawn &&
    isAdmissible(state, claim.basis) &&
    bearingOn(state, claim, stance) === bearing
  );
}

function pullTogether(state: State, a: Claim, b: Claim): boolean {
  const pairs = allStances(state)
    .map((stance) => [bearingOn(state, a, stance), bearingOn(state, b, stance)])
    .filter((pair) => !pair.includes("beside"));
  return pairs.length > 0 && pairs.every(([first, second]) => first === second);
}

/**
 * Whether a claim was ruled against, or makes the same case from the same passages as one that was. Only a ruling on
 * real counter-evidence carries over, or a pointless attack could take a whole side's passage down with it.
 */
export function isDefeated(state: State, claim: Claim): boolean {
  const losers = state.conflicts
    .filter(({ ruling, claim, stance }) => ruling && tells(state, byId(state.claims, claim), "against", stance))
    .flatMap(({ claim, target, reply, stance }) => [
      byId(state.claims, claim),
      // A defence that tells against its own stance makes the attack's case, which must not fall with it.
      ...claimsOf(state, [target, reply?.claim]).filter((defence) => !tells(state, defence, "against", stance)),
    ])
    .filter(({ ruledAgainst }) => ruledAgainst);
  return (
    claim.ruledAgainst ||
    quotesReplaced(state, claim) ||
    losers.some((loser) => repeats(claim, loser) && pullTogether(state, claim, loser))
  );
}

/** The claims that the clerk found to say the same as this one, or to contradict it. */
export function relatedTo(state: State, { id }: Claim, wanted: "same" | "conflict"): Claim[] {
  return claimsOf(
    state,
    state.relations.map(({ a, b, relation }) => (relation !== wanted ? null : a === id ? b : b === id ? a : null)),
  );
}

/** The judge wrote the answer again with the objection's evidence, and kept its stance. */
function isTakenIn(state: State, objection: Claim): boolean {
  const [first, last] = [state.answers[0], state.answers.at(-1)];
  if (!state.objection?.sustained || !last?.author || first === last || first?.stance !== last.stance) return false;
  return claimsOf(state, last.sentences).some(
    (sentence) => isStanding(sentence) && sentence.basis.some((id) => objection.basis.includes(id)),
  );
}

/** Whether a claim tells against a stance, or only for a rival. */
function cutsAgainst(state: State, claim: Claim, stance: string | null): boolean {
  if (tells(state, claim, "for", stance)) return false;
  return tells(state, claim, "against", stance) || allStances(state).some((rival) => tells(state, claim, "for", rival));
}

/** Evidence against a stance that its own holder brings, or the judge takes in, and that contradicts nothing said for it. */
export function isCaveat(state: State, claim: Claim): boolean {
  const isObjection = claim.speaker === "advocate";
  const stance = isObjection ? (state.answers.at(-1)?.stance ?? null) : claim.side;
  if (!(isObjection ? isTakenIn(state, claim) : cutsAgainst(state, claim, stance)) || !state.pooled.includes(claim.id))
    return false;
  const contradicted = relatedTo(state, claim, "conflict");
  if (isOpen(state)) return !contradicted.some(isStanding);
  const isFor = (other: Claim) => tells(state, other, "for", stance);
  return argued(state).some(isFor) && !contradicted.some(isFor);
}

/** Whether other passages say otherwise. The seats may have given that version up, but the sources still disagree. */
export function isGainsaid(state: State, claim: Claim): boolean {
  return relatedTo(state, claim, "conflict").some(
    (other) =>
      other.mark === "supported" &&
      other.kind === "fact" &&
      isAdmissible(state, other.basis) &&
      !other.basis.some((id) => claim.basis.includes(id)),
  );
}

/** A checked objection that opposes nothing may still be the one thing that nobody had said. */
function isAside(state: State, claim: Claim): boolean {
  const { objection, pooled, relations } = state;
  const isNew = pooled.includes(claim.id) && !relations.some(({ a, b }) => a === claim.id || b === claim.id);
  return objection?.claim === claim.id && objection.reason.code === "objection-beside" && isNew;
}

export function caveatsOf(state: State): string[] {
  const qualifies = (claim: Claim) => isCaveat(state, claim) || isAside(state, claim);
  return distinct(
    state.claims.filter((claim) => claim.speaker !== "judge" && isStanding(claim) && qualifies(claim)),
  ).map(({ id }) => id);
}

export function backs(state: State, claim: Claim, stance: string | null): boolean {
  return tells(state, claim, "for", stance) && !isDefeated(state, claim) && !isCaveat(state, claim);
}

export function opposes(state: State, claim: Claim, stance: string | null): boolean {
  return tells(state, claim, "against", stance) && !isDefeated(state, claim) && !isCaveat(state, claim);
}

export function isRelevant(state: State, claim: Claim): boolean {
  return allStances(state).some((stance) => backs(state, claim, stance) || opposes(state, claim, stance));
}

/** The claims made in the debate itself, before the jury sat. */
export function argued(state: State): Claim[] {
  return state.claims.filter((claim) => state.seats.some((seat) => seat.id === claim.speaker));
}

export function debatersClaims(state: State): Claim[] {
  return state.claims.filter((claim) => voters(state).some((seat) => seat.id === claim.speaker));
}

export function liveConflicts(state: State): Conflict[] {
  // An attack on a stance has nothing to hit once the question proves open.
  return state.conflicts.filter(({ struck, target }) => !struck && (target !== null || !isOpen(state)));
}

/** A finding alone is in dispute, and no stance. */
export function isOnFinding(state: State, { stance }: Conflict): boolean {
  return stance === "" || isOpen(state);
}

export function claimsOf(state: State, ids: (string | null | undefined)[]): Claim[] {
  return ids.flatMap((id) => (id ? [byId(state.claims, id)] : []));
}

/** A standing claim that tells against a stance, directly or by backing a rival. */
export function hurts(state: State, claim: Claim, stance: string): boolean {
  const rivals = allStances(state).filter((rival) => rival !== stanceName(state, stance));
  return (
    opposes(state, claim, stance) ||
    (!backs(state, claim, stance) && rivals.some((rival) => backs(state, claim, rival)))
  );
}

function isAnswered(state: State, conflict: Conflict): boolean {
  if (conflict.reply?.answer === "concede") return true;
  return claimsOf(state, [conflict.reply?.claim]).some((reply) =>
    isOnFinding(state, conflict) ? isStanding(reply) : backs(state, reply, conflict.stance),
  );
}

export function openConflicts(state: State): Conflict[] {
  return liveConflicts(state).filter((conflict) => !conflict.ruling && !isAnswered(state, conflict));
}

/** A claim that brings no passage beyond another's shares its fate: the same evidence is not argued twice. */
export function repeats(claim: Claim, other: Claim): boolean {
  return claim.id === other.id || (claim.basis.length > 0 && claim.basis.every((id) => other.basis.includes(id)));
}

/** The claims against a stance that nobody has answered, and that have lost no ruling. */
export function unanswered(state: State, stance: string | null): Claim[] {
  const met = liveConflicts(state).flatMap((conflict) => {
    const attack = byId(state.claims, conflict.claim);
    const attackMet = sameStance(state, conflict.stance, stance) && isAnswered(state, conflict);
    const targetMet = backs(state, attack, stance);
    return claimsOf(state, [attackMet ? attack.id : null, targetMet ? conflict.target : null]);
  });
  const dealtWith = met.filter((claim) => bearingOn(state, claim, stance) === "against");
  return state.claims.filter(
    (claim) =>
      claim.speaker !== "judge" && opposes(state, claim, stance) && !dealtWith.some((other) => repeats(claim, other)),
  );
}

export function distinct(claims: Claim[]): Claim[] {
  const texts = claims.map(({ text }) => plainText(text));
  return claims.filter((_, index) => texts.indexOf(texts[index] ?? "") === index);
}

export function backingOf(state: State, stance: string): Claim[] {
  return distinct(argued(state).filter((claim) => backs(state, claim, stance)));
}

/** Standing claims that nobody attacked, and attacks that were conceded. */
export function agreedPoints(state: State): string[] {
  const conflicts = liveConflicts(state);
  const conceded = claimsOf(
    state,
    conflicts.map((conflict) => (conflict.reply?.answer === "concede" ? conflict.claim : null)),
  ).filter((claim) => isStanding(claim) || (claim.kind === "reasoning" && claim.cited.length === 0));
  const disputed = claimsOf(
    state,
    conflicts.flatMap((conflict) => [conflict.claim, conflict.target]),
  );
  const unattacked = argued(state).filter(
    (claim) => isRelevant(state, claim) && !disputed.some((other) => repeats(claim, other)),
  );
  return distinct([...unattacked, ...conceded]).map((claim) => claim.id);
}

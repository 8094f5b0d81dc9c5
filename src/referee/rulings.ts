import { note } from "../record/notes.ts";
import type { Attack, Claim, Conflict, Objection, Ruling, Winner } from "../record/parts.ts";
import { byId, DRAFT, type State } from "../record/state.ts";
import { findingOf, isHeld, standingOf } from "./findings.ts";
import { clashPoints, numbered } from "./raised.ts";
import { allStances, heldStances, isOpen, sameStance, stanceName, voters } from "./stances.ts";
import {
  argued,
  backs,
  claimsOf,
  hurts,
  isAdmissible,
  isDefeated,
  isOnFinding,
  liveConflicts,
  opposes,
  relatedTo,
  repeats,
  tells,
  unanswered,
} from "./standing.ts";
import { passagesFor } from "./weighing.ts";

/** The standing, relevant claims that each side of a conflict brought. */
export function sidesOf(state: State, conflict: Conflict): Record<"attack" | "defence", Claim[]> {
  if (isOnFinding(state, conflict)) {
    const held = (ids: (string | null | undefined)[]) => claimsOf(state, ids).filter(({ id }) => isHeld(state, id));
    return { attack: held([conflict.claim]), defence: held([conflict.target, conflict.reply?.claim]) };
  }
  const defending = conflict.target ? claimsOf(state, [conflict.target, conflict.reply?.claim]) : argued(state);
  return {
    attack: claimsOf(state, [conflict.claim]).filter((claim) => hurts(state, claim, conflict.stance)),
    defence: defending.filter((claim) => backs(state, claim, conflict.stance)),
  };
}

/** Stances with backing; failing any, those that seats hold. */
export function contenders(state: State): string[] {
  const heard = allStances(state).filter(
    (stance) => passagesFor(state, stance).length > 0 || argued(state).some((claim) => backs(state, claim, stance)),
  );
  return heard.length > 0 ? heard : heldStances(state);
}

/** Claims that oppose a contender but were never put to it. The jury rules on these too. */
export function referredConflicts(state: State): Attack[] {
  const referred = contenders(state).flatMap((stance) => {
    const heard = liveConflicts(state).filter((conflict) => sameStance(state, conflict.stance, stance));
    const seen = claimsOf(
      state,
      heard.map(({ claim }) => claim),
    );
    return unanswered(state, stance).flatMap((claim) => {
      if (seen.some((other) => repeats(claim, other))) return [];
      seen.push(claim);
      return [{ stance, claim: claim.id, attacker: claim.speaker }];
    });
  });
  const points = [
    ...referred.map((point) => ({ ...point, aim: "stance" as const, target: null })),
    ...clashPoints(state),
  ];
  return numbered(
    state,
    points.map((point) => ({ ...point, defender: null })),
  );
}

/** Whether the stance that conceded a point still has something to stand on. */
function outlastsConcession(state: State, { stance, target }: Conflict): boolean {
  if (state.parse?.selfContained) return heldStances(state).some((held) => sameStance(state, held, stance));
  const givenUp = claimsOf(state, [target]);
  return argued(state).some((claim) => backs(state, claim, stance) && !givenUp.some((other) => repeats(claim, other)));
}

/** A conceded point is settled: it is never a draw, and with standing evidence it cannot lose. */
function afterConcession(state: State, conflict: Conflict, said: Winner): Winner {
  const isArmed = sidesOf(state, conflict).attack.length > 0;
  // One seat's concession does not give up a finding that another still holds.
  if (isOnFinding(state, conflict)) return said;
  if (conflict.reply?.answer !== "concede" || said === "attack" || (!isArmed && said !== "draw")) return said;
  const canWin = isArmed || state.parse?.selfContained;
  return canWin && !outlastsConcession(state, conflict) ? "attack" : "both";
}

/** Turns the jurors' opinions into the ruling that holds. With no opinion, the evidence alone decides. */
export function settleRuling(state: State, conflict: Conflict, opinions: Winner[], reason: string): Ruling {
  const { attack, defence } = sidesOf(state, conflict);
  const onlyArmed = attack.length > 0 === defence.length > 0 ? null : attack.length > 0 ? "attack" : "defence";
  const allowed = opinions.map((winner) =>
    winner === "attack" || winner === "defence" ? (onlyArmed ?? winner) : winner,
  );
  const said = new Set(allowed).size > 1 ? "draw" : (allowed[0] ?? onlyArmed ?? "draw");
  const corrected = said === onlyArmed && opinions.some((winner) => winner !== said);
  const winner = afterConcession(state, conflict, said);
  return { conflict: conflict.id, opinions, winner, reason: corrected || winner !== said ? "" : reason, corrected };
}

/** The stance that a ruling knocks out: one that met the other side's case, and lost. */
function beaten(state: State, conflict: Conflict): string | null {
  if (isOnFinding(state, conflict)) return null;
  const attack = byId(state.claims, conflict.claim);
  const rival = sameStance(state, attack.side, conflict.stance) ? null : stanceName(state, attack.side);
  const byReasonAlone = state.parse?.selfContained === true;
  if (conflict.ruling?.winner === "attack")
    return byReasonAlone || opposes(state, attack, conflict.stance) ? stanceName(state, conflict.stance) : null;
  if (conflict.ruling?.winner !== "defence") return null;
  if (byReasonAlone) return rival;
  const refuted = sidesOf(state, conflict).defence.some((claim) => opposes(state, claim, rival));
  return refuted && tells(state, attack, "for", rival) ? rival : null;
}

/** The stances that the rulings leave. */
export function survivors(state: State): string[] {
  const standing = contenders(state);
  const out = liveConflicts(state).map((conflict) => beaten(state, conflict));
  const unbeaten = standing.filter((stance) => !out.includes(stance));
  // Rivals that beat each other are still rivals.
  const left = unbeaten.length === 0 && standing.length > 1 ? standing : unbeaten;
  // The seats have had their say in the weighing, and must not settle what the jury could not.
  if (state.weighings && state.conflicts.some(({ ruling }) => ruling?.winner === "draw")) return left;
  // A seat that failed never gave its stance up, so its failure must not hand its rival the verdict.
  const held = left.filter((stance) => voters(state).some((seat) => sameStance(state, seat.stance, stance)));
  return held.length > 0 ? held : left;
}

/** The one stance that the answer may take; null when it must be conditional. */
export function ruledStance(state: State): string | null {
  const [only, ...rivals] = survivors(state);
  return rivals.length === 0 ? (only ?? null) : null;
}

function restatesRefuted(state: State, claim: Claim): boolean {
  return relatedTo(state, claim, "same").some(({ id }) => {
    const finding = findingOf(state, id);
    return finding !== undefined && standingOf(state, finding) === "refuted";
  });
}

/** The fate of an objection that rests on evidence. */
export function weighObjection(state: State, claimId: string): Objection {
  const claim = byId(state.claims, claimId);
  const dismiss = (reason: Parameters<typeof note>[0]) => ({ claim: claimId, sustained: false, reason: note(reason) });
  if (claim.mark !== "supported" || !isAdmissible(state, claim.basis)) return dismiss("objection-unsupported");
  const isAgainst = (stance: string | null) => tells(state, claim, "against", stance);
  if (
    !(isOpen(state)
      ? claim.bearings.some(({ bearing }) => bearing === "against")
      : [DRAFT, state.answers.at(-1)?.stance ?? null].some(isAgainst))
  )
    return dismiss("objection-beside");
  if (isDefeated(state, claim) || restatesRefuted(state, claim)) return dismiss("objection-settled");
  return { claim: claimId, sustained: true, reason: note("objection-opposes") };
}

import type { Attack } from "../record/parts.ts";
import { byId, type State } from "../record/state.ts";
import { unheardClashes } from "./findings.ts";
import { currentTally, declaredStance, liveVoters, sameStance } from "./stances.ts";
import { liveConflicts, unanswered } from "./standing.ts";

const MOST_PUT = 4;

type Point = Omit<Attack, "id" | "round" | "struck">;

export function numbered(state: State, points: Point[]): Attack[] {
  return points.map((point, index) => ({
    id: `X${state.conflicts.length + index + 1}`,
    round: state.round,
    ...point,
    struck: false,
  }));
}

/** Findings that cannot both be true are a conflict though nobody attacks: a planted falsehood passes a citation check. */
export function clashPoints(state: State, clashes = unheardClashes(state)): Point[] {
  return clashes.map(([first, second]) => {
    const holders = liveVoters(state).filter(({ id }) =>
      first.claims.some(({ speaker, withdrawn }) => speaker === id && !withdrawn),
    );
    const defender = holders.find(({ id }) => id !== second.chief.speaker) ?? holders[0];
    const target =
      first.claims.find(({ speaker }) => speaker === defender?.id && first.chief.speaker !== speaker) ?? first.chief;
    return {
      attacker: second.chief.speaker,
      defender: defender?.id ?? null,
      aim: "claim",
      target: target.id,
      stance: "",
      claim: second.chief.id,
    };
  });
}

/** Checked claims against the leading stance, each put to a seat that holds it. */
function opposingPoints(state: State): Point[] {
  const { leader } = currentTally(state);
  const holders = liveVoters(state).filter((seat) => sameStance(state, declaredStance(state, seat), leader));
  const defender = holders.find(({ role }) => role === "defender") ?? holders[0];
  if (leader === null || !defender) return [];
  // This round's points are not checked yet, so they are told by what they cite.
  const heard = liveConflicts(state).flatMap(({ stance, claim }) =>
    sameStance(state, stance, leader) ? [byId(state.claims, claim).passages] : [],
  );
  const points = unanswered(state, leader).flatMap((claim): Point[] => {
    if (!state.pooled.includes(claim.id) || heard.some((cited) => claim.basis.every((id) => cited.includes(id))))
      return [];
    heard.push(claim.basis);
    return [
      { attacker: claim.speaker, defender: defender.id, aim: "stance", target: null, stance: leader, claim: claim.id },
    ];
  });
  return points.slice(0, MOST_PUT);
}

/** What the referee puts to the seats after the attack. */
export function raisedConflicts(state: State): Attack[] {
  const attacked = liveConflicts(state).flatMap(({ round, target }) => (round === state.round ? [target] : []));
  // A clash may end with the attack that was just made on one of its sides.
  const waiting = unheardClashes(state).filter(
    (pair) => !pair.some(({ claims }) => claims.some(({ id }) => attacked.includes(id))),
  );
  return numbered(state, [...opposingPoints(state), ...clashPoints(state, waiting)]);
}

import type { Tally } from "../record/parts.ts";
import type { State } from "../record/state.ts";

/** A seat's stance at the blind vote and at the close of each round. Null is an abstention. */
interface Course {
  seat: string;
  stances: (string | null)[];
}

/**
 * A tally names a stance as it was known at the time, and the clerk may merge labels later. A label that changes
 * with no earned move is therefore the same stance, and takes its latest name.
 */
export function coursesOf(ballots: Tally["ballots"], { rounds, moves }: Pick<State, "rounds" | "moves">): Course[] {
  const first = { ballots };
  const stages = [{ round: 0, tally: first }, ...rounds];
  const ballot = (stage: number, seat: string) =>
    stages[stage]?.tally.ballots.find((cast) => cast.seat === seat)?.stance ?? null;
  const latest = new Map<string | null, string | null>([[null, null]]);
  for (let stage = stages.length - 1; stage >= 0; stage--) {
    for (const { seat } of first.ballots) {
      const [now, next] = [ballot(stage, seat), latest.get(ballot(stage + 1, seat))];
      const moved = moves.some((move) => move.earned && move.seat === seat && move.round === stages[stage + 1]?.round);
      if (!latest.has(now) && next && !moved) latest.set(now, next);
    }
    for (const { stance } of stages[stage]?.tally.ballots ?? []) if (!latest.has(stance)) latest.set(stance, stance);
  }
  return first.ballots.map(({ seat }) => ({
    seat,
    stances: stages.map((_, stage) => latest.get(ballot(stage, seat)) ?? null),
  }));
}

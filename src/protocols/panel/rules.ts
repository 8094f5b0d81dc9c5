import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import type { Decision, Move, RoundClose, Seat, Setup } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { type Ceiling, lowest, readingCeilings, seatCeiling } from "../../referee/confidence.ts";
import { strongestDissent } from "../../referee/decision.ts";
import { redecideClerk } from "../../referee/marks.ts";
import { weighVotes } from "../../referee/rounds.ts";
import { seatModels } from "../../referee/seating.ts";
import { blindTally, currentTally, heldStances, liveVoters } from "../../referee/stances.ts";

export function seatPanel(setup: Setup): Seat[] {
  return seatModels(setup, ["cautious", "creative", "literal"]);
}

/** Any change of stance counts. */
export function countMoves(state: State): Move[] {
  return weighVotes(state, () => ({ earned: true, because: null }));
}

/** There is one round, and only its tally counts. */
export function closePanel(state: State): RoundClose {
  const tally = currentTally(state);
  const lists = { openConflicts: [], concessions: [], agreed: [] };
  const stop = tally.agreement === 100 ? "consensus" : (state.spentLimit ?? "exhausted");
  return {
    round: state.round,
    tally,
    independence: 0,
    ...lists,
    progress: state.moves.length > 0,
    roleSwitch: null,
    stop,
  };
}

export function decidePanel(state: State): Decision {
  const final = currentTally(state);
  const held = heldStances(state);
  const models = new Set(liveVoters(state).map((seat) => seat.model)).size;
  const vote: Ceiling =
    final.leader === null
      ? ["LOW", note(held.length > 0 ? "tie" : "no-stance")]
      : seatCeiling(state, final.leader, "LOW");
  return {
    outcome: final.leader !== null ? "decided" : held.length > 0 ? "conditional" : "unverified",
    stance: final.leader,
    stopReason: state.rounds.at(-1)?.stop ?? "exhausted",
    ...lowest([vote, ...readingCeilings(state), ["HIGH", note("agreement-only", models)]]),
    blind: blindTally(state),
    final,
    scores: null,
    sentences: state.answers.at(-1)?.sentences ?? [],
    agreed: [],
    dissent: strongestDissent(state, final.leader ?? held[0] ?? null),
  };
}

export function redecide(state: State, event: Event): Event | null {
  switch (event.type) {
    case "seated":
      return { ...event, seats: seatPanel(state.setup) };
    case "revealed":
      return { ...event, tally: blindTally(state) };
    case "settled":
      return { ...event, moves: countMoves(state) };
    case "round-closed":
      return { ...event, close: closePanel(state) };
    case "answered":
      return { ...event, answer: { ...event.answer, stance: currentTally(state).leader } };
    case "finished":
      return { ...event, decision: decidePanel(state) };
    default:
      return redecideClerk(event);
  }
}

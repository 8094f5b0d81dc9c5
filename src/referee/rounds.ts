import { type Note, note } from "../record/notes.ts";
import type { Conflict, Move, RoundClose, StopReason, Tally, Vote } from "../record/parts.ts";
import { byId, isStanding, type State } from "../record/state.ts";
import type { Finding } from "./findings.ts";
import { convergence, disputedFindings, isCritical, unheardClashes } from "./findings.ts";
import { SUBSTANTIAL_CONSENSUS, SWITCH_BELOW_INDEPENDENCE } from "./rules.ts";
import { independence } from "./scores.ts";
import { blindTally, currentTally, holdersOf, isOpen, liveVoters, stanceName } from "./stances.ts";
import {
  agreedPoints,
  backs,
  claimsOf,
  distinct,
  liveConflicts,
  openConflicts,
  opposes,
  unanswered,
} from "./standing.ts";

function weighMove(state: State, vote: Vote, from: string): Pick<Move, "earned" | "because"> {
  if (stanceName(state, vote.stance) === null) return { earned: true, because: null };
  if (state.parse?.selfContained) return { earned: vote.error !== "", because: vote.error || null };
  const cause = claimsOf(state, vote.because).find(
    (claim) => backs(state, claim, vote.stance) || opposes(state, claim, from),
  );
  return { earned: cause !== undefined, because: cause?.id ?? null };
}

/** Measures the mind changes in the votes cast since the last time, and whether each was earned. */
export function weighVotes(state: State, weigh = weighMove): Move[] {
  const ballots = new Map(state.seats.map((seat) => [seat.id, seat.stance]));
  const moves: Move[] = [];
  for (const vote of state.votes.slice(state.settledVotes)) {
    const from = ballots.get(vote.seat);
    if (from == null || stanceName(state, from) === stanceName(state, vote.stance)) continue;
    const move = { round: vote.round, seat: vote.seat, from, to: vote.stance, ...weigh(state, vote, from) };
    if (move.earned) ballots.set(vote.seat, vote.stance);
    if (move.earned || !moves.some(({ seat, to }) => seat === move.seat && to === move.to)) moves.push(move);
  }
  return moves;
}

export function roundConflicts(state: State): Conflict[] {
  return liveConflicts(state).filter((conflict) => conflict.round === state.round);
}

function consensus(state: State, tally: Tally): StopReason | null {
  const left = liveVoters(state).length;
  if (left < 2) return "too-few-seats";
  const touchesLead = (finding: Finding) => isCritical(finding) || backs(state, finding.chief, tally.leader);
  if (disputedFindings(state).some(touchesLead)) return null;
  if (isOpen(state)) {
    if (disputedFindings(state).length === 0) return "consensus";
    // A conflict that no seat has answered is worth a round, however many findings are not in doubt.
    return tally.agreement >= SUBSTANTIAL_CONSENSUS && unheardClashes(state).length === 0
      ? "substantial-consensus"
      : null;
  }
  if (tally.leader === null || unanswered(state, tally.leader).length > 0) return null;
  if (tally.agreement === 100) return "consensus";
  if (tally.agreement >= SUBSTANTIAL_CONSENSUS) return "substantial-consensus";
  return holdersOf(tally, tally.leader) === left ? "remaining-seats-agree" : null;
}

function switchReason(state: State, tally: Tally): Note | null {
  if (state.switched || state.round >= state.setup.maxRounds) return null;
  if (independence(state) < SWITCH_BELOW_INDEPENDENCE) return note("switch-overlap");
  if (state.rounds.at(-1)?.tally.agreement === tally.agreement) return note("switch-stalled");
  const landed = roundConflicts(state).some((conflict) => byId(state.claims, conflict.claim).mark === "supported");
  return landed ? null : note("switch-no-hit");
}

/** Whether the round brought a passage, a claim or a conflict that the record did not have. */
function bringsNews(state: State): boolean {
  const passagesIn = (isNow: boolean) =>
    state.searches.flatMap(({ round, passages }) => ((round === state.round) === isNow ? passages : []));
  const known = new Set(passagesIn(false));
  return (
    passagesIn(true).some((id) => !known.has(id)) ||
    distinct(state.claims).some(({ round }) => round === state.round) ||
    roundConflicts(state).length + unheardClashes(state).length > 0
  );
}

/** On an open question nobody holds a stance, and agreement is the share of findings with no open conflict. */
function withConvergence(state: State, tally: Tally): Tally {
  return isOpen(state) ? { ...tally, agreement: convergence(state) } : tally;
}

export function blindVote(state: State): Tally {
  return withConvergence(state, blindTally(state));
}

/** Decides how the current round ends. The first rule that applies wins. */
export function closeRound(state: State): RoundClose {
  const tally = withConvergence(state, currentTally(state));
  const conceded = roundConflicts(state).filter((conflict) => conflict.reply?.answer === "concede");
  const moved = state.moves.some((move) => move.round === state.round && move.earned);
  const progress = moved || conceded.some((conflict) => isStanding(byId(state.claims, conflict.claim)));

  const early = consensus(state, tally) ?? state.spentLimit;
  const roleSwitch = early ? null : switchReason(state, tally);
  const isStuck =
    !progress && (state.rounds.at(-1)?.progress === false || (state.pooled.length > 0 && !bringsNews(state)));
  const allAgree = holdersOf(tally, tally.leader) === liveVoters(state).length;
  const late = isStuck
    ? allAgree
      ? "nothing-new"
      : "deadlock"
    : state.round >= state.setup.maxRounds
      ? "exhausted"
      : null;
  return {
    round: state.round,
    tally,
    independence: independence(state),
    openConflicts: openConflicts(state).map(({ id }) => id),
    concessions: conceded.map(({ id }) => id),
    agreed: agreedPoints(state),
    progress,
    roleSwitch,
    stop: early ?? (roleSwitch ? null : late),
  };
}

import { LRUCache } from "lru-cache";
import type { Tally } from "../record/parts.ts";
import type { SeatState, State } from "../record/state.ts";
import { certainlyDifferent, groupLabels, isAbstention } from "./text/labels.ts";

interface Stances {
  /** One name for each stance that was ever held, or that the question offers. */
  all: string[];
  nameOf: Map<string, string>;
  isOpen: boolean;
}

// Grouping compares every pair of labels, and the referee asks for it many times between two events.
const grouped = new WeakMap<State, Stances & { inputs: unknown[] }>();

// Most votes bring no new label, and a copy of a state has the same ones.
const groupings = new LRUCache<string, string[][]>({
  max: 1000,
  memoMethod: (key) => groupLabels(...(JSON.parse(key) as Parameters<typeof groupLabels>)),
});

/** The parser guesses before any source is read. The drafts correct it, and so do answers that can all be true. */
function hasOpenShape({ parse, drafts, labels }: State, nameOf: Map<string, string>): boolean {
  if (!parse?.shape || parse.selfContained || parse.options.length > 0) return false;
  if (drafts.length === 0) return parse.shape === "open";
  if (2 * drafts.filter(({ shape }) => shape === "open").length >= drafts.length) return true;
  // Recommendations that agree, one in more detail than another, are still one recommendation.
  if (parse.type === "decision") return false;
  const names = new Set(drafts.flatMap(({ stance }) => nameOf.get(stance) ?? []));
  return (
    names.size === 1 &&
    labels.some(
      ({ a, b, compatible }) => compatible && [a, b].every((label) => drafts.some(({ stance }) => stance === label)),
    )
  );
}

function stancesOf(state: State): Stances {
  // Votes and labels are only ever added to.
  const inputs = [state.parse, state.drafts, state.votes, state.votes.length, state.labels, state.labels.length];
  const known = grouped.get(state);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known;

  const options = state.parse?.options ?? [];
  const labels = [...options, ...[...state.drafts, ...state.votes].map(({ stance }) => stance)];
  const merges = state.labels
    .filter(({ same, compatible }) => same || compatible)
    .map(({ a, b }): [string, string] => [a, b]);
  const nameOf = new Map<string, string>();
  const held = labels.filter((label) => !isAbstention(label));
  for (const group of groupings.memo(JSON.stringify([[...new Set(held)], state.setup.question, merges])))
    for (const label of group) nameOf.set(label, options.find((option) => group.includes(option)) ?? group[0] ?? label);
  const isOpen = hasOpenShape(state, nameOf);
  const stances = { all: isOpen ? [] : [...new Set(nameOf.values())].sort(), nameOf, isOpen, inputs };
  grouped.set(state, stances);
  return stances;
}

/** An open question has findings in dispute, and no stances. */
export function isOpen(state: State): boolean {
  return stancesOf(state).isOpen;
}

export function allStances(state: State): string[] {
  return stancesOf(state).all;
}

/** The name of the stance that a label stands for; null for an abstention. */
export function stanceName(state: State, label: string | null): string | null {
  if (!label || isOpen(state)) return null;
  return stancesOf(state).nameOf.get(label) ?? (isAbstention(label) ? null : label);
}

export function sameStance(state: State, a: string | null, b: string | null): boolean {
  const name = stanceName(state, a);
  return name !== null && name === stanceName(state, b);
}

/** The pairs of stances that code can neither merge nor tell apart, and that the clerk has not yet judged. */
export function doubtfulLabels(state: State): [string, string][] {
  const options = state.parse?.options ?? [];
  const names = allStances(state);
  return names
    .flatMap((a, index) => names.slice(index + 1).map((b): [string, string] => [a, b]))
    .filter(
      ([a, b]) => !(options.includes(a) && options.includes(b)) && !certainlyDifferent(a, b, state.setup.question),
    )
    .filter(([a, b]) => !state.labels.some((pair) => pair.a === a && pair.b === b));
}

export function voters(state: State): SeatState[] {
  return state.seats.filter((seat) => seat.votes);
}

export function liveVoters(state: State): SeatState[] {
  return voters(state).filter((seat) => !seat.lost);
}

/** What a seat last said, whether or not the referee has weighed it yet. */
export function declaredStance(state: State, seat: SeatState): string | null {
  const vote = state.votes.slice(state.settledVotes).findLast((vote) => vote.seat === seat.id);
  return stanceName(state, vote?.stance ?? seat.stance);
}

export function holdersOf({ ballots }: Pick<Tally, "ballots">, stance: string | null): number {
  return stance === null ? 0 : ballots.filter((ballot) => ballot.stance === stance).length;
}

function tally(state: State, labelOf: (seat: SeatState) => string | null): Tally {
  const ballots = voters(state).map((seat) => ({ seat: seat.id, stance: stanceName(state, labelOf(seat)) }));
  const top = Math.max(0, ...ballots.map(({ stance }) => holdersOf({ ballots }, stance)));
  const leaders = allStances(state).filter((stance) => top > 0 && holdersOf({ ballots }, stance) === top);
  return {
    ballots,
    leader: leaders.length === 1 ? (leaders[0] ?? null) : null,
    agreement: Math.round((100 * top) / ballots.length),
  };
}

export function blindTally(state: State): Tally {
  return tally(state, (seat) => state.drafts.find((draft) => draft.seat === seat.id)?.stance ?? null);
}

export function currentTally(state: State): Tally {
  return tally(state, (seat) => (seat.lost ? null : seat.stance));
}

export function heldStances(state: State): string[] {
  const now = currentTally(state);
  return allStances(state).filter((stance) => holdersOf(now, stance) > 0);
}

import { isEncoder } from "../record/entailment.ts";
import type { EventOf } from "../record/events.ts";
import { type Note, note } from "../record/notes.ts";
import type { Jury, Persona, Role, Seat, Setup } from "../record/parts.ts";
import type { SeatState, State } from "../record/state.ts";
import { EXPERT_BELOW_CONVERGENCE } from "./rules.ts";
import { shuffled } from "./shuffle.ts";
import { currentTally, holdersOf, liveVoters, stanceName } from "./stances.ts";

const PERSPECTIVES: Persona[] = ["pragmatist", "sceptic", "idealist", "realist"];

/** Seats are known to one another only by a letter, which the seed deals out. */
export function seatModels({ models, seed }: Setup, personas = models.length === 1 ? PERSPECTIVES : []): Seat[] {
  const debaters =
    personas.length > 0
      ? personas.map((persona, index) => ({ model: models[index % models.length] ?? "", persona }))
      : models.map((model) => ({ model, persona: null }));
  const seats = shuffled<Pick<Seat, "model" | "persona">>(
    debaters,
    seed,
    ({ model, persona }) => `${model}/${persona}`,
  ).map((seat, index) => ({ ...seat, id: String.fromCharCode(65 + index), votes: true }));
  if (seats.length > 2) return seats;
  return [...seats, { id: "W", model: models[0] ?? "", persona: null, votes: false }];
}

function hasCourtRoles(state: State): boolean {
  return state.setup.models.length > 1;
}

function holderOf(state: State, role: Role): SeatState | undefined {
  return state.seats.find((seat) => seat.role === role && !seat.lost);
}

/** Fills the defender's and the prosecutor's places from the live seats, keeping whoever is passed in. */
function cast(state: State, defending?: SeatState, prosecuting?: SeatState): EventOf<"cast">["roles"] {
  if (!hasCourtRoles(state)) return [];
  const tally = currentTally(state);
  const stanceOf = (seat?: SeatState) => stanceName(state, seat?.stance ?? null);
  const ranked = liveVoters(state).toSorted((a, b) => holdersOf(tally, stanceOf(b)) - holdersOf(tally, stanceOf(a)));
  const defender = defending ?? ranked.find((seat) => seat !== prosecuting);
  const others = ranked.filter((seat) => seat !== defender);
  const prosecutor =
    prosecuting ?? others.find((seat) => ![null, stanceOf(defender)].includes(stanceOf(seat))) ?? others[0];
  return state.seats
    .filter((seat) => !seat.lost)
    .map((seat) => ({
      seat: seat.id,
      role: seat === defender ? "defender" : seat === prosecutor ? "prosecutor" : "witness",
    }));
}

export function castRoles(state: State): EventOf<"cast"> {
  const { models } = state.setup;
  const host = models.length === 2 ? liveVoters(state).find((seat) => seat.model === models[0]) : undefined;
  return { type: "cast", roles: cast(state, undefined, host), switched: false, reason: null };
}

export function switchRoles(state: State, reason: Note): EventOf<"cast"> {
  const roles = cast(state, holderOf(state, "prosecutor"), holderOf(state, "defender"));
  return { type: "cast", roles, switched: true, reason };
}

/** A witness steps in for a prosecutor or a defender that was lost; null when nobody need. */
export function fillVacancy(state: State): EventOf<"cast"> | null {
  const [defender, prosecutor] = [holderOf(state, "defender"), holderOf(state, "prosecutor")];
  if (!hasCourtRoles(state) || (defender && prosecutor)) return null;
  return {
    type: "cast",
    roles: cast(state, defender, prosecutor),
    switched: state.switched,
    reason: note("seat-vacant"),
  };
}

/** Who attacks whom in this round. */
export function pairings(state: State): { attacker: SeatState; defender: SeatState }[] {
  const live = state.seats.filter((seat) => !seat.lost);
  if (liveVoters(state).length < 2) return [];
  if (hasCourtRoles(state)) {
    const defender = holderOf(state, "defender");
    return defender ? live.filter((seat) => seat !== defender).map((attacker) => ({ attacker, defender })) : [];
  }
  // A ring, with like stances set apart so that neighbours are rivals wherever they can be.
  const blind = (of: SeatState) => state.blind?.ballots.find((ballot) => ballot.seat === of.id)?.stance;
  const camps = [...new Set(live.map(blind))].map((stance) => live.filter((seat) => blind(seat) === stance));
  const byCamp = camps.toSorted((a, b) => b.length - a.length).flat();
  const placeOf = (seat: SeatState) => byCamp.indexOf(seat) % Math.ceil(live.length / 2);
  const ring = byCamp.toSorted((a, b) => placeOf(a) - placeOf(b));
  return live.map((attacker) => ({
    attacker,
    defender: ring.at((ring.indexOf(attacker) + (state.switched ? -1 : 1)) % ring.length) ?? attacker,
  }));
}

/** The models that can do one of the host's jobs, best first: the one named, the host, then the rest. */
export function understudies(state: State, named: string | null): string[] {
  const { models, judge, clerk } = state.setup;
  const all = [...new Set([named, ...models, judge, clerk].filter((model) => model !== null))].filter(
    (model) => !isEncoder(model),
  );
  const isLost = (model: string) =>
    state.seats.some((seat) => seat.model === model) && state.seats.every((seat) => seat.model !== model || seat.lost);
  return all.toSorted((a, b) => Number(isLost(a)) - Number(isLost(b)));
}

export function chooseJury(state: State): Jury {
  const [judge = "", advocate = judge, expert = judge] = understudies(state, state.setup.judge);
  const last = state.rounds.at(-1);
  const divided = last?.stop === "exhausted" && last.tally.agreement < EXPERT_BELOW_CONVERGENCE;
  // Among weighed passages both get one prompt, so the judge's own model would add only the luck of a second sample.
  const isEcho = state.weighings !== null && expert === judge;
  return { judge, advocate, expert: (state.parse?.stakes === "high" || divided) && !isEcho ? expert : null };
}

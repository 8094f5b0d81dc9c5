import type { Attack, Claim } from "../../record/parts.ts";
import { byId, type SeatState, type State, sourceOf } from "../../record/state.ts";
import { findingOf, findingStands, findingsOf } from "../../referee/findings.ts";
import { raisedConflicts } from "../../referee/raised.ts";
import { roundConflicts } from "../../referee/rounds.ts";
import { fillVacancy, pairings } from "../../referee/seating.ts";
import { declaredStance, isOpen, liveVoters, sameStance } from "../../referee/stances.ts";
import { hurts, liveConflicts } from "../../referee/standing.ts";
import { CANNOT_TELL } from "../../referee/text/labels.ts";
import { board } from "../common/briefing.ts";
import { besideClerk } from "../common/checking.ts";
import { type SpokenClaim, spelledOut } from "../common/claims.ts";
import { fitted, lookUp, positionsOf, quotedSoFar } from "../common/passages.ts";
import { endingStance, recordClaim, recordVote, takeTurns, withoutTypedCitations } from "../common/turns.ts";
import type { Debate } from "../debate.ts";
import { replyTo } from "../styles/spoken.ts";
import { styleOf } from "../styles/style.ts";
import { tasksOf } from "../styles/tasks.ts";
import { tellingAgainst, weighPassages } from "../styles/weighing.ts";
import { recordFound } from "./found.ts";
import { readingPlan } from "./reading.ts";

/** Before each turn: a fresh search for what is disputed, and for the speaker's own queries. */
async function research<Turn extends { seat: SeatState; disputed: string[] }>(
  debate: Debate,
  key: string,
  turns: Turn[],
) {
  const { state } = debate;
  const { claimsSearched, passagesASearch: limit, quotes } = styleOf(state);
  const skip = quotedSoFar(state);
  const read = readingPlan(debate).turn;
  // What an open answer lacks lies in what nobody has cited.
  const cited = positionsOf(state, isOpen(state) ? state.claims.flatMap(({ passages }) => passages) : []);
  const lookups = turns.flatMap(({ seat, disputed }) =>
    [...disputed.slice(-claimsSearched), ...seat.queries].map((query) => ({
      by: seat.id,
      query: quotes ? `${state.setup.question} ${query}` : query,
      limit,
      skip,
      ...(read > 0 && { reach: { read, skip: cited } }),
    })),
  );
  // Speakers who quote bring the clerk only what they are handed, so no two are handed the same.
  const found = await lookUp(debate, key, lookups, styleOf(state).quotes);
  await weighPassages(debate);
  return turns.map((turn) => ({
    ...turn,
    fresh: [...new Set(found.filter((_, index) => lookups[index]?.by === turn.seat.id).flat())],
  }));
}

/** A factual attack must rest on what this round's searches found, on the material, or on what its target cites. */
function isStruck(state: State, claim: Claim, target: Claim | undefined): boolean {
  const fresh = state.searches.filter((search) => search.round === state.round).flatMap((search) => search.passages);
  // The user's own documents cannot have changed since they were read.
  const isCurrent = (id: string) =>
    sourceOf(state, id).kind === "material" ||
    (styleOf(state).readsSections && (sourceOf(state, id).kind === "trusted" || target?.passages.includes(id)));
  return claim.kind === "fact" && !claim.cited.some((id) => fresh.includes(id) || isCurrent(id));
}

interface Attacker {
  seat: SeatState;
  rival: SeatState;
  /** The rival's. */
  stance: string;
}

/** Records the claims of an attacker's points, less those that say nothing new. */
function recordPoints(
  debate: Debate,
  { seat, rival, stance }: Attacker,
  side: string | null,
  points: (SpokenClaim & { target: string })[],
) {
  const { state } = debate;
  const made = liveConflicts(state)
    .filter(({ attacker, defender }) => attacker === seat.id && (isOpen(state) || defender === rival.id))
    .map(({ claim }) => byId(state.claims, claim).text);
  return points.flatMap((point) => {
    const text = withoutTypedCitations(state, spelledOut(state, point).text);
    // An ally that says again what their own side said has found nothing wrong.
    const isEcho =
      sameStance(state, side, stance) &&
      state.claims.some(
        (claim) => claim.text === text && claim.round === 0 && !claim.withdrawn && sameStance(state, claim.side, side),
      );
    if (made.includes(text) || isEcho) return [];
    made.push(text);
    // With no stance to attack, a point that is aimed at no finding is one more finding.
    const added = isOpen(state) && !state.claims.some(({ id }) => id === point.target);
    const claim = byId(state.claims, recordClaim(debate, seat.id, side, { ...point, added }));
    return added ? [] : { target: point.target, claim };
  });
}

interface Point {
  target: string;
  claim: Claim;
}

/** Of a finding, a claim that somebody still holds. Whoever attacks it in this round gives their own share in it up. */
function stillHeld(state: State, target: string, round: Point[]): Claim | undefined {
  const claims = findingOf(state, target)?.claims ?? state.claims.filter(({ id }) => id === target);
  const against = round
    .filter((point) => claims.some(({ id }) => id === point.target))
    .map(({ claim }) => claim.speaker);
  const held = claims.filter(({ speaker, withdrawn }) => !withdrawn && !against.includes(speaker));
  return held.find(({ id }) => id === target) ?? held[0];
}

function recordAttacks(debate: Debate, { seat, rival, stance }: Attacker, points: Point[], round = points) {
  const { state } = debate;
  const attacks = points.map(({ target, claim }, index): Attack => {
    const named = state.claims.find(({ id }) => id === target);
    const held = isOpen(state) ? stillHeld(state, target, round) : named;
    const aimedAt = held ?? named;
    // A point against a third seat's claim is for that seat to answer, and leaves the rival's stance alone.
    const isOnFinding = aimedAt && (isOpen(state) || aimedAt.speaker !== rival.id);
    return {
      id: `X${state.conflicts.length + index + 1}`,
      round: state.round,
      attacker: seat.id,
      defender: isOnFinding ? (held?.speaker ?? null) : rival.id,
      aim: aimedAt ? "claim" : target === "premise" ? "premise" : "stance",
      target: aimedAt?.id ?? null,
      stance: isOnFinding ? "" : stance,
      claim: claim.id,
      struck: isStruck(state, claim, aimedAt),
    };
  });
  debate.emit({ type: "attacked", seat: seat.id, attacks });
}

/** The finding that the fewest seats made, of those that this one did not. */
function leastAgreed(state: State, seat: SeatState): string[] {
  const others = findingsOf(state).filter(
    (finding) => findingStands(state, finding) && finding.claims.every(({ speaker }) => speaker !== seat.id),
  );
  return others
    .sort((a, b) => a.claims.length - b.claims.length)
    .slice(0, 1)
    .map(({ chief }) => chief.text);
}

/** Opens the next round. The prosecutor and the witnesses speak at once. */
export async function attack(debate: Debate): Promise<void> {
  const { state } = debate;
  debate.emit({ type: "round-opened", round: state.round + 1 });
  const recast = liveVoters(state).length > 1 && fillVacancy(state);
  if (recast) debate.emit(recast);

  const { claims } = board(state);
  const pairs = pairings(state).map(({ attacker, defender }) => ({
    seat: attacker,
    rival: defender,
    stance: declaredStance(state, defender) ?? CANNOT_TELL,
    // A quotation is not in doubt, and a search for it finds only more of the same.
    disputed: styleOf(state).quotes
      ? [defender.position]
      : isOpen(state)
        ? [state.setup.question, ...leastAgreed(state, attacker)]
        : claims.filter((claim) => claim.speaker === defender.id).map(({ text }) => text),
  }));
  const key = `round${state.round}/attack`;
  const researched = (await research(debate, key, pairs)).map((turn) => ({
    ...turn,
    fresh: tellingAgainst(state, turn.stance, turn.fresh),
  }));
  const armed = researched.filter(({ fresh }) => !state.weighings || fresh.length > 0);
  for (const turn of researched) if (!armed.includes(turn)) recordAttacks(debate, turn, []);
  const spoken = await takeTurns(debate, key, armed, ({ seat, rival, fresh }) =>
    fitted(debate, seat.model, [...fresh, ...tasksOf(state).debatePassages(state, rival)], (shown) =>
      tasksOf(state).attack(state, seat, rival, fresh, shown),
    ),
  );
  const turns = spoken.map((turn) => {
    const side = turn.seat.votes ? endingStance(state, turn.seat, turn.said) : null;
    return {
      ...turn,
      points: recordPoints(debate, turn, side, turn.said.points),
      added: recordFound(debate, turn.seat.id, side, turn.said),
    };
  });
  // A speaker who quotes does so whenever it may, so only a quotation that tells against the rival is an attack.
  const isSifted = styleOf(state).quotes && state.clerk !== null;
  if (isSifted) await besideClerk(debate, `${key}/points`);
  for (const { points, added, said, ...turn } of turns) {
    const idle = ({ claim }: { claim: Claim }) =>
      isSifted && claim.cited.length > 0 && !hurts(state, claim, turn.stance);
    recordAttacks(
      debate,
      turn,
      points.filter((point) => !idle(point)),
      turns.flatMap((one) => one.points),
    );
    const disowned = isOpen(state) ? points.map(({ target }) => target) : [];
    recordVote(
      debate,
      turn.seat,
      { ...said, withdraw: [...(said.withdraw ?? []), ...disowned] },
      { claims: [...points.map(({ claim }) => claim.id), ...added] },
    );
  }
}

/** Puts to the seats the conflicts that none of them raised. */
export function raise(debate: Debate): void {
  const attacks = raisedConflicts(debate.state);
  if (attacks.length > 0) debate.emit({ type: "raised", attacks });
}

export function isContested(state: State): boolean {
  return roundConflicts(state).length > 0;
}

export async function defend(debate: Debate): Promise<void> {
  const { state } = debate;
  const defenders = liveVoters(state)
    .map((seat) => ({ seat, points: roundConflicts(state).filter((conflict) => conflict.defender === seat.id) }))
    .filter(({ points }) => points.length > 0)
    .map((turn) => ({
      ...turn,
      disputed: turn.points.map(({ claim }) => byId(state.claims, claim).text),
    }));
  const key = `round${state.round}/defence`;
  const spoken = await takeTurns(debate, key, await research(debate, key, defenders), ({ seat, points, fresh }) =>
    fitted(debate, seat.model, [...fresh, ...tasksOf(state).debatePassages(state, seat)], (shown) =>
      tasksOf(state).defence(state, seat, points, fresh, shown),
    ),
  );
  for (const { seat, points, said } of spoken) {
    const side = endingStance(state, seat, said);
    for (const { id } of points) {
      const reply = replyTo(said.replies, id);
      if (!reply) continue;
      const claim =
        reply.answer !== "concede" && (reply.text || reply.quote) ? recordClaim(debate, seat.id, side, reply) : null;
      debate.emit({ type: "defended", conflict: id, reply: { answer: reply.answer, claim } });
    }
    recordVote(debate, seat, said, {
      claims: points.flatMap(({ reply }) => reply?.claim ?? []),
      conceded: points.filter(({ reply }) => reply?.answer === "concede").map(({ claim }) => claim),
      position: said.position,
    });
  }
}

/** Those who have not heard the defence vote once more. */
export async function voteOnceMore(debate: Debate): Promise<void> {
  const { state } = debate;
  const answered = roundConflicts(state).filter(({ reply }) => reply !== null);
  const unheard = liveVoters(state).filter((seat) => answered.some(({ defender }) => defender !== seat.id));
  const spoken = await takeTurns(
    debate,
    `round${state.round}/vote`,
    unheard.map((seat) => ({ seat })),
    ({ seat }) =>
      fitted(debate, seat.model, tasksOf(state).debatePassages(state), (shown) =>
        tasksOf(state).lastVote(state, seat, shown),
      ),
  );
  for (const { seat, said } of spoken) recordVote(debate, seat, said);
}

import { type Note, note } from "../record/notes.ts";
import type { Claim, Decision, Outcome } from "../record/parts.ts";
import { isStanding, type State } from "../record/state.ts";
import { debateCeilings, lowest } from "./confidence.ts";
import { pooledFindings } from "./coverage.ts";
import { decideOpen } from "./open-decision.ts";
import { survivors } from "./rulings.ts";
import { scores, strength } from "./scores.ts";
import { allStances, blindTally, currentTally, heldStances, isOpen, liveVoters, stanceName } from "./stances.ts";
import {
  agreedPoints,
  argued,
  backs,
  bearingOn,
  caveatsOf,
  claimsOf,
  isCaveat,
  isGainsaid,
  tells,
} from "./standing.ts";

export function strongestDissent(state: State, stance: string | null): Decision["dissent"] {
  const [claim] = state.claims
    .filter((claim) => claim.speaker !== "judge" && tells(state, claim, "against", stance) && !isCaveat(state, claim))
    .sort((a, b) => Number(a.ruledAgainst) - Number(b.ruledAgainst) || strength(state, b) - strength(state, a));
  if (claim) return { speaker: claim.speaker, text: claim.text, claim: claim.id };
  const seat = liveVoters(state).find((seat) => ![null, stance].includes(stanceName(state, seat.stance)));
  return seat && stance !== null ? { speaker: seat.id, text: seat.position, claim: null } : null;
}

/** The answer's sentences, less those that their passages contradict or that undercut it without evidence. */
function keptSentences(state: State): Claim[] {
  const answer = state.answers.at(-1);
  return claimsOf(state, answer?.sentences ?? []).filter(
    (claim) =>
      claim.mark !== "contradicted" &&
      (isStanding(claim) || bearingOn(state, claim, answer?.stance ?? null) !== "against"),
  );
}

function outcomeOf(state: State, stance: string | null, sentences: Claim[]): [Outcome, Note | null] {
  // A conditional answer sets out each side's evidence, whatever the rulings made of it.
  const bears = (claim: Claim) =>
    allStances(state).some((side) => tells(state, claim, "for", side) || tells(state, claim, "against", side));
  const isBacked = (claim: Claim) => (stance === null ? bears(claim) : backs(state, claim, stance));
  if (!state.parse?.selfContained && !sentences.some(isBacked)) {
    // The judge set out sources that disagree, and would not choose.
    const isTorn =
      sentences.some(isStanding) &&
      argued(state).some((claim) => backs(state, claim, stance) && isGainsaid(state, claim));
    return isTorn ? ["conditional", note("lead-disputed")] : ["unverified", note("unverified")];
  }
  if (stance !== null) return ["decided", null];
  const rivals = survivors(state);
  if (rivals.length > 1) return ["conditional", note("rivals", rivals.join(" / "))];
  return ["conditional", note(rivals.length === 1 ? "overturned" : "no-stance")];
}

/** The verdict, as a pure function of the record. */
export function decide(state: State): Decision {
  if (isOpen(state)) return decideOpen(state);
  const final = currentTally(state);
  const answer = state.answers.at(-1);
  const answered = stanceName(state, answer?.stance ?? null);
  const sentences = keptSentences(state);
  const [outcome, doubt] = outcomeOf(state, answered, sentences);
  // A head count that the evidence has set aside is not even a leaning.
  const leaning = survivors(state).find((left) => left === final.leader) ?? null;
  const stance = { decided: answered, conditional: null, unverified: leaning }[outcome];
  const ceilings = debateCeilings(state, outcome === "decided" ? answered : null);
  return {
    outcome,
    stance,
    stopReason: state.rounds.at(-1)?.stop ?? "exhausted",
    ...lowest(doubt ? [["LOW", doubt], ...ceilings] : ceilings),
    blind: blindTally(state),
    final,
    scores: scores(state),
    sentences: sentences.map(({ id }) => id),
    dropped: [
      ...(answer?.dropped ?? []),
      ...(answer?.sentences ?? []).filter((id) => !sentences.some((kept) => kept.id === id)),
    ],
    caveats: caveatsOf(state),
    findings: pooledFindings(state, sentences),
    agreed: agreedPoints(state),
    dissent: strongestDissent(state, stance ?? final.leader ?? heldStances(state)[0] ?? null),
  };
}

import { apply } from "../../src/record/fold.ts";
import { byId, DRAFT, initialState } from "../../src/record/state.ts";
import { decide } from "../../src/referee/decision.ts";
import { closeRound, weighVotes } from "../../src/referee/rounds.ts";
import { referredConflicts, ruledStance, settleRuling, weighObjection } from "../../src/referee/rulings.ts";
import { chooseJury } from "../../src/referee/seating.ts";
import { allStances, blindTally } from "../../src/referee/stances.ts";
import { liveConflicts } from "../../src/referee/standing.ts";

const AT = "2026-07-01T00:00:00.000Z";

const PARSE = {
  type: "factual",
  stakes: "medium",
  keywords: [],
  axis: "",
  lang: "en",
  options: ["yes", "no"],
  asOf: null,
  selfContained: false,
  aboutMaterial: false,
};

/**
 * A debate in its first round, written event by event with no models. Seats A, B, C… drafted `stances`, and the clerk
 * has passed its test.
 */
export function record(stances = ["yes", "yes", "yes"], { parse = {}, setup = {} } = {}) {
  const seats = stances.map((_, index) => String.fromCharCode(65 + index));
  const models = seats.map((seat) => `model-${seat}`);
  const started = {
    type: "started",
    setup: {
      question: "Is it so?",
      protocol: "colosseum",
      models,
      judge: null,
      clerk: null,
      maxRounds: 5,
      seed: 1,
      sources: [],
      attachments: [],
      recipients: { text: [], queries: ["a search"] },
      ...setup,
    },
  };
  const state = initialState({ event: started, at: AT });
  const emit = (event) => apply(state, { event, at: AT });
  emit({ type: "seated", seats: seats.map((id, index) => ({ id, model: models[index], persona: null, votes: true })) });
  emit({ type: "parsed", parse: { ...PARSE, ...parse } });
  emit({
    type: "drafted",
    drafts: seats.map((seat, index) => ({ seat, stance: stances[index], position: `It is ${stances[index]}.` })),
  });
  emit({ type: "revealed", tally: blindTally(state) });
  emit({ type: "clerk-tested", model: models[0], misses: 0, passed: true });
  emit({ type: "round-opened", round: 1 });

  /** A passage of a source of its own. */
  function passage({ text = undefined, snippet = false, ...origin } = {}) {
    const number = state.passages.length + 1;
    const source = { id: `S${number}`, location: `site${number}`, title: "", date: null, sketch: [] };
    emit({
      type: "admitted",
      sources: [{ ...source, reliability: "medium", kind: "web", ...origin }],
      passages: [{ id: `P${number}`, source: source.id, text: text ?? `Passage ${number}.`, lines: null, snippet }],
    });
    return `P${number}`;
  }

  /** A checked claim that is for `side` and against every other stance; with a null side, beside them all. */
  function claim(speaker, side, { on = [passage()], mark = "supported", kind = "fact", ...given } = {}) {
    const id = `C${state.claims.length + 1}`;
    const held = state.seats.find((seat) => seat.id === speaker)?.stance ?? null;
    const text = given.text ?? `Claim ${id}.`;
    const bearingOn = (stance) => (side === null ? "beside" : stance === side ? "for" : "against");
    const bearings = given.bearings ?? Object.fromEntries(allStances(state).map((one) => [one, bearingOn(one)]));
    emit({ type: "claimed", claim: { id, speaker, round: state.round, text, kind, cited: on, side: held } });
    emit({
      type: "checked",
      marks: [{ claim: id, passages: on, mark, by: "clerk", basis: ["supported", "partial"].includes(mark) ? on : [] }],
      bearings: Object.entries(bearings).map(([stance, bearing]) => ({ claim: id, stance, bearing })),
      labels: [],
    });
    return id;
  }

  const hunch = (speaker) => claim(speaker, null, { on: [], mark: "unchecked", kind: "reasoning" });

  function attack(claimId, defender, { target = null, struck = false } = {}) {
    const id = `X${state.conflicts.length + 1}`;
    const attacker = byId(state.claims, claimId).speaker;
    const { stance } = byId(state.seats, defender);
    const aim = target ? "claim" : "stance";
    emit({
      type: "attacked",
      seat: attacker,
      attacks: [{ id, round: state.round, attacker, defender, aim, target, stance, claim: claimId, struck }],
    });
    return id;
  }

  /** Casts a vote, and returns the moves that the referee sees in it. */
  function vote(seat, stance, { because = [], error = "", withdraws = [] } = {}) {
    const cast = { round: state.round, seat, stance, position: null, because, error, withdraws, queries: [] };
    emit({ type: "voted", vote: cast });
    const moves = weighVotes(state);
    emit({ type: "settled", moves });
    return moves;
  }

  /** Closes the round, and opens the next if there is one. */
  function close() {
    const closed = closeRound(state);
    emit({ type: "round-closed", close: closed });
    if (closed.roleSwitch) emit({ type: "cast", roles: [], switched: true, reason: closed.roleSwitch });
    if (closed.stop === null) emit({ type: "round-opened", round: state.round + 1 });
    return closed;
  }

  /** Seats the jury, whose `opinions` are the same on every conflict, or a function of the conflict. */
  function rule(opinions = []) {
    emit({ type: "impanelled", jury: chooseJury(state), referred: referredConflicts(state) });
    const rulings = liveConflicts(state).map((conflict) =>
      settleRuling(state, conflict, typeof opinions === "function" ? opinions(conflict) : opinions, "A reason."),
    );
    emit({ type: "ruled", rulings });
    return rulings;
  }

  /** By default the judge takes the stance that the rulings leave, and repeats the first supported claim. */
  function answer(sentences = undefined, stance = ruledStance(state)) {
    const repeated = state.claims
      .filter(({ mark }) => mark === "supported")
      .filter(({ bearings }) => bearings.some((one) => one.bearing === "for" && [null, one.stance].includes(stance)))
      .slice(0, 1)
      .map(({ basis, bearings }) => ({ on: basis, side: bearings.find(({ bearing }) => bearing === "for").stance }));
    const ids = sentences ?? repeated.map(({ on, side }) => claim("judge", side, { on }));
    emit({ type: "answered", answer: { stance, sentences: ids, wrongIf: "", author: models[0] } });
  }

  function object(claimId) {
    emit({ type: "objected", objection: weighObjection(state, claimId) });
    return state.objection;
  }

  /** The decision, after whatever is left of the jury's work, with its reasons as codes. */
  function verdict(opinions = []) {
    if (!state.jury) rule(opinions);
    if (state.answers.length === 0) answer();
    if (!state.objection) object(hunch("advocate"));
    const decision = decide(state);
    return { ...decision, reasons: decision.reasons.map(({ code }) => code) };
  }

  return {
    state,
    emit,
    passage,
    claim,
    hunch,
    attack,
    reply: (conflict, answer, claim = null) => emit({ type: "defended", conflict, reply: { answer, claim } }),
    vote,
    lose: (seat) => emit({ type: "seat-lost", seat }),
    spend: (limit) => emit({ type: "limit-reached", limit }),
    close,
    rule,
    answer,
    againstDraft: (options = {}) => claim("advocate", null, { bearings: { [DRAFT]: "against" }, ...options }),
    object,
    verdict,
  };
}

/** Each seat has one supported claim for its stance, from a source of its own: C1 on P1 for A, and so on. */
export function backed(stances = ["yes", "yes", "yes"], options = {}) {
  const run = record(stances, options);
  for (const seat of run.state.seats) run.claim(seat.id, seat.stance);
  return run;
}

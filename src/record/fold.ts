import type { Called, Entry, EventOf, Searched } from "./events.ts";
import type { Usage } from "./parts.ts";
import { blankDerivation, byId, initialState, type State } from "./state.ts";

export function fold(entries: Pick<Entry, "event" | "at">[]): State {
  const [first, ...rest] = entries;
  if (!first) throw new Error("The journal is empty.");
  const state = initialState(first);
  for (const entry of rest) apply(state, entry);
  return state;
}

/** Changes `state` in place, and never the event. */
export function apply(state: State, { event, at }: Pick<Entry, "event" | "at">): void {
  const endsPause = event.type === "resumed" || event.type === "amended";
  if (!endsPause && at !== state.lastAt) state.elapsedMs += Date.parse(at) - Date.parse(state.lastAt);
  state.lastAt = at;

  switch (event.type) {
    case "resumed":
      Object.assign(state, blankDerivation(state.setup, event.stale), { rulesVersion: event.rulesVersion });
      break;
    case "amended":
      state.setup = { ...state.setup, ...event.changes };
      break;
    case "silent":
      state.silent.push({ model: event.model, since: Date.parse(at) - event.ms });
      break;
    case "called":
      countStep(state.usage, event);
      state.silent = state.silent.filter(({ model }) => model !== event.model);
      break;
    case "searched":
      countStep(state.usage, event);
      break;
    case "warned":
      state.warnings.push(event.note);
      break;
    case "limit-reached":
      state.spentLimit ??= `${event.limit}-limit`;
      break;
    case "material-cut":
      state.isMaterialCut = true;
      break;
    case "seated":
      state.seats = event.seats.map((seat) => ({
        ...seat,
        role: null,
        lost: false,
        stance: null,
        position: "",
        queries: [],
      }));
      break;
    case "seat-lost":
      byId(state.seats, event.seat).lost = true;
      break;
    case "parsed":
      state.parse = event.parse;
      break;
    case "admitted":
      state.sources.push(...event.sources);
      state.passages.push(...event.passages);
      break;
    case "found":
      state.searches.push(event.search);
      break;
    case "grounded":
      state.facts = event.facts;
      state.reading = event.reading ?? [];
      break;
    case "surveyed":
      state.sections = event.sections;
      state.isAllRead ||= event.isWhole === true;
      break;
    case "claimed":
      state.claims.push({
        ...event.claim,
        passages: event.claim.cited,
        mark: "unchecked",
        markedBy: null,
        basis: [],
        bearings: [],
        withdrawn: false,
        ruledAgainst: false,
      });
      break;
    case "drafted":
      state.drafts = event.drafts;
      for (const { seat, stance, position, queries } of event.drafts)
        Object.assign(byId(state.seats, seat), { stance, position, queries });
      break;
    case "revealed":
      state.blind = event.tally;
      break;
    case "cast":
      state.switched = event.switched;
      for (const seat of state.seats) seat.role = event.roles.find((cast) => cast.seat === seat.id)?.role ?? null;
      break;
    case "round-opened":
      state.round = event.round;
      break;
    case "attacked":
    case "raised":
      state.conflicts.push(...event.attacks.map((attack) => ({ ...attack, reply: null, ruling: null })));
      break;
    case "defended": {
      const conflict = byId(state.conflicts, event.conflict);
      conflict.reply = event.reply;
      if (event.reply.answer === "concede" && conflict.target) byId(state.claims, conflict.target).withdrawn = true;
      break;
    }
    case "voted":
      state.votes.push(event.vote);
      byId(state.seats, event.vote.seat).queries = event.vote.queries;
      for (const id of event.vote.withdraws) byId(state.claims, id).withdrawn = true;
      break;
    case "settled":
      settle(state, event);
      break;
    case "clerk-tested":
      if (event.passed) state.clerk = event.model;
      else state.formerClerks.push(event.model);
      break;
    case "clerk-lost":
      state.clerk = null;
      state.weighings = null;
      state.formerClerks.push(event.model);
      break;
    case "checked":
      for (const { claim, by, scores: _, ...marked } of event.marks)
        Object.assign(byId(state.claims, claim), marked, { markedBy: by });
      for (const { claim, ...bearing } of event.bearings) byId(state.claims, claim).bearings.push(bearing);
      state.labels.push(...event.labels);
      state.pooled.push(...(event.pooled ?? []));
      state.relations.push(...(event.relations ?? []));
      break;
    case "weighed":
      state.weighings = [...(state.weighings ?? []), ...event.weighings];
      break;
    case "critiqued":
      state.critiques = event.critiques;
      break;
    case "round-closed":
      state.rounds.push(event.close);
      break;
    case "retried":
      state.retrials.push(event.retrial);
      break;
    case "impanelled":
      state.jury = event.jury;
      state.conflicts.push(...event.referred.map((attack) => ({ ...attack, reply: null, ruling: null })));
      break;
    case "ruled":
      rule(state, event);
      break;
    case "answered":
      state.answers.push(event.answer);
      break;
    case "objected":
      state.objection = event.objection;
      break;
    case "finished":
      state.decision = event.decision;
      state.status = "finished";
      break;
    case "piece-read":
      state.check.pieces.push(event);
      break;
    case "claim-judged":
      state.check.findings[event.claim.id] = event.finding;
      break;
    case "check-finished":
      state.status = "finished";
      break;
    case "failed":
      state.failure = event.cause;
      state.status = "failed";
      break;
    case "interrupted":
      state.status = "interrupted";
      break;
  }
}

export function countStep(usage: Usage, step: Called | Searched): void {
  if (step.type === "called") countReplies(usage, step);
  else {
    usage.searches++;
    usage.knownCostUsd += step.result.costUsd ?? 0;
  }
  const onlySubscriptions = usage.subscriptionCalls > 0 && usage.knownCostUsd === 0;
  usage.costUsd = usage.unpricedCalls > 0 || onlySubscriptions ? null : usage.knownCostUsd;
}

function countReplies(usage: Usage, call: Called): void {
  for (const reply of call.replies) {
    usage.calls++;
    usage.inputTokens += reply.inputTokens;
    usage.outputTokens += reply.outputTokens;
    if (reply.costUsd !== null) usage.knownCostUsd += reply.costUsd;
    else if (call.billing === "subscription") usage.subscriptionCalls++;
    else usage.unpricedCalls++;
  }
}

function settle(state: State, { moves }: EventOf<"settled">): void {
  for (const move of moves)
    if (move.earned) Object.assign(byId(state.seats, move.seat), { stance: move.to, position: move.to });
  for (const vote of state.votes.slice(state.settledVotes)) {
    const conformed = moves.some((move) => move.seat === vote.seat && move.to === vote.stance && !move.earned);
    if (vote.position && !conformed) byId(state.seats, vote.seat).position = vote.position;
  }
  state.moves.push(...moves);
  state.settledVotes = state.votes.length;
}

function rule(state: State, { rulings }: EventOf<"ruled">): void {
  for (const ruling of rulings) {
    const conflict = byId(state.conflicts, ruling.conflict);
    conflict.ruling = ruling;
    const losers = { attack: [conflict.target, conflict.reply?.claim], defence: [conflict.claim], draw: [], both: [] };
    for (const id of losers[ruling.winner]) if (id) byId(state.claims, id).ruledAgainst = true;
  }
}

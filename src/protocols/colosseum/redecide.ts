import type { Event, EventOf } from "../../record/events.ts";
import { byId, type State } from "../../record/state.ts";
import { decide } from "../../referee/decision.ts";
import { bearingOf, markOf } from "../../referee/entailment.ts";
import { capMark, markByCode, markWithoutClerk, redecideClerk } from "../../referee/marks.ts";
import { raisedConflicts } from "../../referee/raised.ts";
import { dueRetrial } from "../../referee/retrials.ts";
import { blindVote, closeRound, weighVotes } from "../../referee/rounds.ts";
import { referredConflicts, ruledStance, settleRuling, weighObjection } from "../../referee/rulings.ts";
import { castRoles, chooseJury, fillVacancy, seatModels, switchRoles } from "../../referee/seating.ts";
import { liveConflicts } from "../../referee/standing.ts";

function cast(state: State, { reason }: EventOf<"cast">): EventOf<"cast"> {
  if (reason?.code === "seat-vacant") return fillVacancy(state) ?? castRoles(state);
  return reason ? switchRoles(state, reason) : castRoles(state);
}

/** A chat clerk's word, or an encoder's scores, are taken as given, within what code allows it. */
function mark(state: State, marked: EventOf<"checked">["marks"][number]): typeof marked {
  const claim = { ...byId(state.claims, marked.claim), passages: marked.passages };
  const own = markByCode(state, claim) ?? (marked.by === "code" ? markWithoutClerk(state, claim) : null);
  if (own) return { ...marked, ...own, by: "code" };
  const basis = marked.basis.filter((id) => marked.passages.includes(id));
  return {
    ...marked,
    ...capMark(state, claim, { ...marked, mark: marked.scores ? markOf(marked.scores) : marked.mark, basis }),
  };
}

/** The rulings pick the first draft's stance. A revision keeps it or gives it up. */
function answeredStance(state: State, { answer }: EventOf<"answered">): string | null {
  const draft = state.answers.at(-1);
  return draft ? answer.stance && draft.stance : ruledStance(state);
}

export function redecide(state: State, event: Event): Event | null {
  switch (event.type) {
    case "seated":
      return { ...event, seats: seatModels(state.setup) };
    case "revealed":
      return { ...event, tally: blindVote(state) };
    case "cast":
      return cast(state, event);
    case "checked":
      return {
        ...event,
        marks: event.marks.map((marked) => mark(state, marked)),
        bearings: event.bearings.map((cell) => (cell.scores ? { ...cell, bearing: bearingOf(cell.scores) } : cell)),
      };
    case "raised":
      return { ...event, attacks: raisedConflicts(state) };
    case "settled":
      return { ...event, moves: weighVotes(state) };
    case "round-closed":
      return { ...event, close: closeRound(state) };
    case "retried": {
      const retrial = dueRetrial(state, event.retrial.kind);
      if (!retrial) throw new Error("No such retrial was due.");
      return { ...event, retrial };
    }
    case "impanelled":
      return { ...event, jury: chooseJury(state), referred: referredConflicts(state) };
    case "ruled": {
      const rulings = liveConflicts(state).map((conflict) => {
        const given = event.rulings.find((ruling) => ruling.conflict === conflict.id);
        return settleRuling(state, conflict, given?.opinions ?? [], given?.reason ?? "");
      });
      return { ...event, rulings };
    }
    case "answered":
      return { ...event, answer: { ...event.answer, stance: answeredStance(state, event) } };
    case "objected":
      // On a self-contained question it is the judge who accepts or dismisses it.
      return state.parse?.selfContained ? null : { ...event, objection: weighObjection(state, event.objection.claim) };
    case "finished":
      return { ...event, decision: decide(state) };
    default:
      return redecideClerk(event);
  }
}

import { choice, entries, idList, object, oneOf, optionalList, optionalText } from "../../../prompts/fields.ts";
import { lines } from "../../../prompts/text.ts";
import { byId, type SeatState, type State } from "../../../record/state.ts";
import { findingsOf } from "../../../referee/findings.ts";
import { declaredStance, isOpen } from "../../../referee/stances.ts";
import { CANNOT_TELL } from "../../../referee/text/labels.ts";
import { OWN_CLAIMS, stanceFields } from "../../common/ballot.ts";
import { commonPassages, itemsOf, personaOf, reminder, taskData } from "../../common/briefing.ts";
import { type Tasks, TEMPERATURES } from "../spoken.ts";
import { debateSoFar } from "./board.ts";
import { listBySource, withPassages } from "./listing.ts";
import { CLAIM_RULE, claimFields, claimList, FAULT_RULE, faultList, speech } from "./wording.ts";

const MOST_POINTS = 20;

/** How a turn ends. The fields are the same for every seat and question, and code ignores those that do not apply. */
function ballot(state: State, seat: SeatState, isLast = false) {
  const hasStance = seat.votes && !isOpen(state);
  const own = state.claims.filter(({ speaker, withdrawn }) => speaker === seat.id && !withdrawn);
  const held = findingsOf(state)
    .filter(({ claims }) => claims.some((claim) => own.includes(claim)))
    .map(({ chief }) => chief.id);
  const cause = state.parse?.selfContained
    ? `the "error" that you made`
    : `the id of the claim that moved you as "because"${isLast ? "" : ` ("${OWN_CLAIMS}" for one that you make now)`}, leaving "error" empty`;
  return {
    fields: {
      stance: optionalText(60),
      because: oneOf([...state.claims.map(({ id }) => id), ...(isLast ? [] : [OWN_CLAIMS])], "none"),
      error: optionalText(400),
      withdraw: idList([...own.map(({ id }) => id), ...(isOpen(state) ? held : [])]),
      search: optionalText(80),
    },
    rule: [
      hasStance
        ? `${stanceFields(state, !isLast).rule} Yours is now "${declaredStance(state, seat) ?? CANNOT_TELL}". Change it only if it is shown wrong, and then give ${cause}.`
        : `Leave "stance", "because" and "error" empty.`,
      isOpen(state) && held.length > 0 && `You found ${held.join(", ")}.`,
      `List claims of yours that are wrong in "withdraw".${isLast ? "" : ` "search" is keywords to look up next.`}`,
    ],
  };
}

/** What this seat's searches found comes after what every seat is shown. */
function withSearch(state: State, shown: string[], fresh: string[], board: string) {
  const common = commonPassages(state);
  const own = fresh.filter((id) => !common.includes(id));
  const others = shown.filter((id) => !own.includes(id));
  const found = fresh.length > 0 && `This round's searches found ${fresh.join(", ")}.`;
  return {
    shared: [withPassages(state, others, board)],
    results: lines(listBySource(state, "search results", own), found),
  };
}

export const attack: Tasks["attack"] = (state, seat, rival, found, shown) => {
  const { claims, text } = debateSoFar(state, rival);
  const fresh = found.filter((id) => shown.includes(id));
  const vote = ballot(state, seat);
  const open = isOpen(state);
  const hasMaterial = state.setup.material.length > 0;
  const role = open
    ? "Test every finding against its passages and the others."
    : seat.role === "witness"
      ? `You are a witness, and take no side. Test the premises that the debaters share, or that ${rival.id} left unproven.`
      : `Check the claims of ${rival.id}, and refute those that are wrong.`;
  const point = object({ target: oneOf([...claims.map(({ id }) => id), "premise"], "stance"), ...claimFields(shown) });
  const { shared, results } = withSearch(state, shown, fresh, text);
  return speech("attack", {
    shared,
    own: [
      results,
      `You are ${seat.id}. ${role}`,
      `Say what is wrong under "points": each is a claim that shows it, with a "target", which is the id of the claim that it refutes${open ? "" : `, or "premise" or "stance"`}. Attack only what is really false, not its wording; "points": [] is a good turn. A factual point that cites nothing is struck out.`,
      `Say what is missing under "claims": only what matters to the asker and nobody has said yet, qualifications included.`,
      CLAIM_RULE,
      hasMaterial
        ? `${FAULT_RULE} Give under "faults" any that nobody has found. A further effect of a known fault is not one.`
        : `"faults" is [].`,
      ...vote.rule,
      personaOf(seat),
    ],
    data: {
      ...taskData(state, shown, seat),
      fresh,
      rivalStance: declaredStance(state, rival),
      items: itemsOf(claims),
      shape: open ? "open" : "closed",
    },
    shape: object({
      points: optionalList(point, MOST_POINTS),
      claims: claimList(shown),
      faults: faultList(shown),
      ...vote.fields,
    }),
    temperature: TEMPERATURES[seat.role ?? "none"],
    maxOutputTokens: open ? 2500 : 1000,
  });
};

export const defence: Tasks["defence"] = (state, seat, points, found, shown) => {
  const keys = points.map(({ id }) => id);
  const fresh = found.filter((id) => shown.includes(id));
  const vote = ballot(state, seat);
  const reply = { answer: choice(["rebut", "partly", "concede"]), ...claimFields(shown), text: optionalText(600) };
  const { shared, results } = withSearch(state, shown, fresh, debateSoFar(state, seat).text);
  return speech("defence", {
    shared,
    own: [
      results,
      `You are ${seat.id}. Under "replies", answer ${keys.join(", ")}: each has that "id", an "answer" of "concede", "partly" or "rebut", and a claim that gives your grounds. To concede gives up what was attacked, so concede only what is proven false. A mere doubt, or a qualification, is "partly" or "rebut".`,
      CLAIM_RULE,
      `"position" is your answer now, in a sentence or two.`,
      ...vote.rule,
      personaOf(seat),
      reminder(state),
    ],
    data: {
      ...taskData(state, shown, seat),
      items: points.map(({ id, claim }) => ({ id, text: byId(state.claims, claim).text })),
      shape: isOpen(state) ? "open" : "closed",
    },
    shape: object({
      replies: entries(keys, object({ id: oneOf(keys, ""), ...reply })),
      position: optionalText(600),
      ...vote.fields,
    }),
    temperature: TEMPERATURES[seat.role ?? "none"],
    maxOutputTokens: 400 + 250 * points.length,
  });
};

export const lastVote: Tasks["lastVote"] = (state, seat, shown) => {
  const vote = ballot(state, seat, true);
  return speech("vote", {
    shared: [withPassages(state, shown, debateSoFar(state).text), "You have heard the defence. Cast your last vote."],
    own: [`You are ${seat.id}.`, ...vote.rule, reminder(state)],
    data: taskData(state, shown, seat),
    shape: object(vote.fields),
    temperature: TEMPERATURES[seat.role ?? "none"],
    maxOutputTokens: 300,
  });
};

import type { z } from "zod";
import type { Conflict } from "../../record/parts.ts";
import type { SeatState, State } from "../../record/state.ts";
import type { Task } from "../debate.ts";
import { ballot, searchField, stanceFields } from "./ballot.ts";
import { board, claimRule, lines, morePassages, opening, PRIME_DIRECTIVE, personaOf } from "./briefing.ts";
import { choice, claimFields, keyed, list, object, optionalText, text, wholeNumber } from "./fields.ts";

const TEMPERATURES = { prosecutor: 0.8, defender: 0.7, witness: 0.6, none: 0.7 };

function turn<T>(name: string, seat: SeatState, prompt: string, shape: z.ZodType<T>, maxOutputTokens: number): Task<T> {
  return {
    name,
    system: PRIME_DIRECTIVE,
    prompt,
    shape,
    temperature: TEMPERATURES[seat.role ?? "none"],
    maxOutputTokens,
  };
}

// In each prompt, what all seats share comes before what is one seat's own.

export function draftTask(state: State, seat: SeatState, own: string[], shown: string[]) {
  const stance = stanceFields(state);
  const search = searchField(state);
  const prompt = lines(
    opening(state, shown),
    "Answer the question by yourself. Give:",
    `"claims": 2 or 3 ${state.parse?.selfContained ? "steps of your working" : "claims that decide it"}, each with ${claimRule(shown)}.`,
    `"position": your answer, in one sentence.`,
    stance.rule,
    `"counter": the strongest argument against you, in one short sentence.`,
    `"confidence": 0 to 100.`,
    search.rule,
    morePassages(state, own, shown),
    personaOf(seat),
  );
  const shape = object({
    claims: list(object(claimFields(shown)), 2, 3),
    position: text(240),
    ...stance.fields,
    counter: optionalText(200),
    confidence: wholeNumber(100),
    ...search.fields,
  });
  return turn("draft", seat, prompt, shape, 800);
}

function freshResults(state: State, fresh: string[], shown: string[]): string | false {
  const ids = fresh.filter((id) => shown.includes(id));
  const { passages } = board(state);
  const unseen = ids.filter((id) => !passages.includes(id));
  return ids.length > 0 && lines(morePassages(state, unseen, shown), `This round's searches found ${ids.join(", ")}.`);
}

export function attackTask(state: State, seat: SeatState, rival: SeatState, fresh: string[], shown: string[]) {
  const { claims, describe } = board(state);
  const targets = claims.filter((claim) => claim.speaker === rival.id).map(({ id }) => id);
  const vote = ballot(state, seat);
  const prompt = lines(
    opening(state, shown),
    describe(shown),
    "Find what is really wrong. If nothing is, say so with no points: that is a good turn. Give:",
    `"points": at most 2, each with "target" (a claim's id, "premise" or "stance"), then ${claimRule(shown)}.`,
    fresh.length > 0 && "A factual point is struck out unless it cites a passage that this round's searches found.",
    freshResults(state, fresh, shown),
    vote.rule,
    personaOf(seat),
    seat.role === "witness"
      ? `You are ${seat.id}, a witness, and take no side. Test the premises that the debaters share, or that ${rival.id} left unproven.`
      : `You are ${seat.id}. Check the claims of ${rival.id}, and refute those that are wrong.`,
  );
  const point = object({ target: choice([...targets, "premise", "stance"], "stance"), ...claimFields(shown) });
  return turn("attack", seat, prompt, object({ points: list(point, 0, 2), ...vote.fields }), 700);
}

export function defenceTask(state: State, seat: SeatState, points: Conflict[], fresh: string[], shown: string[]) {
  const keys = points.map(({ id }) => id);
  const vote = ballot(state, seat);
  const prompt = lines(
    opening(state, shown),
    board(state).describe(shown),
    "Answer each attack on you. Concede what is proven, and rebut only with grounds. Give:",
    `"replies": under each attack's id, "answer" ("concede", "partly" or "rebut"), then your grounds or the scope, as ${claimRule(shown)}.`,
    `"position": your answer now, in one sentence.`,
    freshResults(state, fresh, shown),
    vote.rule,
    personaOf(seat),
    `You are ${seat.id}. Answer ${keys.join(", ")}.`,
  );
  const reply = object({
    answer: choice(["rebut", "partly", "concede"]),
    ...claimFields(shown),
    text: optionalText(320),
  });
  const shape = object({ replies: keyed(keys, () => reply), position: optionalText(240), ...vote.fields });
  return turn("defence", seat, prompt, shape, 400 + 200 * points.length);
}

export function lastVoteTask(state: State, seat: SeatState, shown: string[]) {
  const vote = ballot(state, seat, true);
  const prompt = lines(
    opening(state, shown),
    board(state).describe(shown),
    "You have heard the defence. Cast your last vote. Give:",
    vote.rule,
    `You are ${seat.id}.`,
  );
  return turn("vote", seat, prompt, object(vote.fields), 250);
}

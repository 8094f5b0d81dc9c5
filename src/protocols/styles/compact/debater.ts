import type { z } from "zod";
import { choice, keyed, list, object, optionalText, text, wholeNumber } from "../../../prompts/fields.ts";
import type { Task } from "../../../prompts/task.ts";
import type { TaskData } from "../../../prompts/task-data.ts";
import { lines } from "../../../prompts/text.ts";
import type { Conflict } from "../../../record/parts.ts";
import type { SeatState, State } from "../../../record/state.ts";
import { byId } from "../../../record/state.ts";
import { declaredStance } from "../../../referee/stances.ts";
import { stanceFields } from "../../common/ballot.ts";
import {
  board,
  form,
  morePassages,
  opening,
  PRIME_DIRECTIVE,
  personaOf,
  reminder,
  taskData,
} from "../../common/briefing.ts";
import { claimsOver } from "../../common/claims.ts";
import { TEMPERATURES } from "../spoken.ts";
import { ballot } from "./ballot.ts";

export function turn<T>(
  name: string,
  seat: SeatState,
  prompt: string,
  data: TaskData,
  shape: z.ZodType<T>,
  maxOutputTokens: number,
): Task<T> {
  return {
    name,
    system: PRIME_DIRECTIVE,
    prompt,
    data,
    shape,
    temperature: TEMPERATURES[seat.role ?? "none"],
    maxOutputTokens,
  };
}

// In each prompt, what all seats share comes before what is one seat's own.

export function draftTask(state: State, seat: SeatState, shown: string[]) {
  const claim = claimsOver(state, shown);
  const stance = stanceFields(state);
  const byReason = state.parse?.selfContained;
  const prompt = lines(
    opening(state, shown),
    `Answer the question by yourself, with 2 ${byReason ? "steps of working" : "claims that decide it"}.`,
    claim.rule,
    stance.rule,
    form({
      claims: [claim.form(byReason ? "one step" : "one sentence that they support")],
      position: "your answer, as one full sentence",
      ...stance.form,
      counter: "the best argument against you, briefly",
      confidence: "0 to 100",
    }),
    personaOf(seat),
    reminder(state),
  );
  const shape = object({
    claims: list(object(claim.fields), 2, 2),
    position: text(240),
    ...stance.fields,
    counter: optionalText(200),
    confidence: wholeNumber(100),
  });
  return turn("draft", seat, prompt, taskData(state, shown), shape, 800);
}

function freshResults(state: State, fresh: string[], onBoard: string[], shown: string[]): string | false {
  const unseen = fresh.filter((id) => !onBoard.includes(id));
  return (
    fresh.length > 0 && lines(morePassages(state, unseen, shown), `This round's searches found ${fresh.join(", ")}.`)
  );
}

export function attackTask(state: State, seat: SeatState, rival: SeatState, found: string[], shown: string[]) {
  const { claims, passages, describe } = board(state, rival);
  const fresh = found.filter((id) => shown.includes(id));
  const claim = claimsOver(state, shown, fresh.length > 0 ? fresh : shown);
  const targets = claims.filter(({ speaker }) => speaker === rival.id).map(({ id }) => id);
  const vote = ballot(state, seat);
  const prompt = lines(
    opening(state, shown),
    describe(shown),
    `Make at most 1 point against what is really wrong. If nothing is, give "points": [], which is a good turn.`,
    `A point's target is a claim's id, "premise" or "stance".`,
    claim.rule,
    claim.rule && "A factual point is struck out unless it cites this round's searches or the material under review.",
    vote.rule,
    form({ points: [{ target: "…", ...claim.form("what shows it wrong") }], ...vote.form }),
    freshResults(state, fresh, passages, shown),
    personaOf(seat),
    seat.role === "witness"
      ? `You are ${seat.id}, a witness, and take no side. Test the premises that the debaters share, or that ${rival.id} left unproven.`
      : `You are ${seat.id}. Check the claims of ${rival.id}, and refute those that are wrong.`,
    vote.reminder,
  );
  const point = object({ target: choice([...targets, "premise", "stance"], "stance"), ...claim.fields });
  const data = { ...taskData(state, shown, seat), fresh, rivalStance: declaredStance(state, rival) };
  return turn("attack", seat, prompt, data, object({ points: list(point, 0, 1), ...vote.fields }), 700);
}

export function defenceTask(state: State, seat: SeatState, points: Conflict[], found: string[], shown: string[]) {
  const keys = points.map(({ id }) => id);
  const { passages, describe } = board(state, seat);
  const fresh = found.filter((id) => shown.includes(id));
  const claim = claimsOver(state, shown);
  const vote = ballot(state, seat);
  const prompt = lines(
    opening(state, shown),
    describe(shown),
    `Answer each attack on you with "concede", "partly" or "rebut". Concede what is proven, and rebut only with grounds.`,
    claim.rule,
    vote.rule,
    form({
      replies: { "the attack's id": { answer: "…", ...claim.form("your grounds, or the scope") } },
      position: "your answer now, as one full sentence",
      ...vote.form,
    }),
    freshResults(state, fresh, passages, shown),
    personaOf(seat),
    `You are ${seat.id}. Answer ${keys.join(", ")}.`,
    vote.reminder,
    reminder(state),
  );
  const reply = object({
    answer: choice(["rebut", "partly", "concede"]),
    ...claim.fields,
    text: optionalText(320),
  });
  const shape = object({ replies: keyed(keys, () => reply), position: optionalText(240), ...vote.fields });
  const items = points.map(({ id, claim }) => ({ id, text: byId(state.claims, claim).text }));
  return turn("defence", seat, prompt, { ...taskData(state, shown, seat), items }, shape, 400 + 200 * points.length);
}

export function lastVoteTask(state: State, seat: SeatState, shown: string[]) {
  const vote = ballot(state, seat, true);
  const prompt = lines(
    opening(state, shown),
    board(state).describe(shown),
    "You have heard the defence. Cast your last vote.",
    vote.rule,
    form(vote.form),
    `You are ${seat.id}.`,
    vote.reminder,
    reminder(state),
  );
  return turn("vote", seat, prompt, taskData(state, shown, seat), object(vote.fields), 250);
}

import type { z } from "zod";
import { choice, keyed, object, optionalText, text } from "../../prompts/fields.ts";
import type { Task } from "../../prompts/task.ts";
import type { TaskData } from "../../prompts/task-data.ts";
import { DATA_RULE, data, lines } from "../../prompts/text.ts";
import { Critique } from "../../record/parts.ts";
import type { SeatState, State } from "../../record/state.ts";
import { currentTally, liveVoters, stanceName } from "../../referee/stances.ts";
import { CANNOT_TELL } from "../../referee/text/labels.ts";
import { stanceFields } from "../common/ballot.ts";
import { form, opening, personaOf, reminder, taskData } from "../common/briefing.ts";

const SYSTEM = `You sit on a panel that is scored on being right, not on agreeing. ${DATA_RULE} Be brief, and reply with one JSON object.`;

const PERSONAS = {
  cautious: "You are the cautious panellist: prefer what is proven and has little downside.",
  creative: "You are the creative panellist: think laterally and look for high upside.",
  literal: "You are the literal panellist: answer exactly what was asked, step by step.",
};

function task<T>(name: string, prompt: string, data: TaskData, shape: z.ZodType<T>, temperature: number): Task<T> {
  return { name, system: SYSTEM, prompt, data, shape, temperature, maxOutputTokens: 800 };
}

function proposal(state: State) {
  const stance = stanceFields(state, true, true);
  return {
    shape: object({ reasoning: text(900), position: text(240), ...stance.fields }),
    rule: lines(
      stance.rule,
      form(state, {
        reasoning: "your working, in a few short steps",
        position: "your answer, as one full sentence",
        ...stance.form,
      }),
    ),
  };
}

function proposals(state: State): string | false {
  return data(
    "proposals",
    liveVoters(state).map((seat) => {
      const reasoning = state.claims.findLast((claim) => claim.speaker === seat.id)?.text;
      return `${seat.id} answers "${stanceName(state, seat.stance) ?? CANNOT_TELL}": ${seat.position} Reasoning: ${reasoning}`;
    }),
  );
}

/** Only a critique that finds fault is news, so the judge can start before a clean one is in. */
function faults(state: State): string | false {
  return data(
    "the critic, on the first proposals",
    state.critiques.flatMap(({ seat, verdict, flaw }) => (verdict === "sound" ? [] : `${seat} is ${verdict}: ${flaw}`)),
  );
}

export function proposeTask(state: State, seat: SeatState, shown: string[]) {
  const { shape, rule } = proposal(state);
  return task(
    "propose",
    lines(opening(state, shown), "Answer the question by yourself.", rule, personaOf(seat, PERSONAS), reminder(state)),
    taskData(state, shown),
    shape,
    0.7,
  );
}

export function critiqueTask(state: State, shown: string[]) {
  const seats = liveVoters(state).map(({ id }) => id);
  const prompt = lines(
    opening(state, shown),
    proposals(state),
    `You are the critic, and never answer the question. Under each of ${seats.join(", ")}, give that proposal's single main "flaw" (empty if it has none) and a "verdict": "sound", "flawed" or "unsupported".`,
  );
  const critique = object({ flaw: optionalText(240), verdict: choice(Critique.shape.verdict.options) });
  return task(
    "critique",
    prompt,
    { items: liveVoters(state).map(({ id, position }) => ({ id, text: position })) },
    keyed(seats, () => critique),
    0.2,
  );
}

export function reviseTask(state: State, seat: SeatState, shown: string[]) {
  const { shape, rule } = proposal(state);
  const prompt = lines(
    opening(state, shown),
    proposals(state),
    faults(state),
    "Answer again. Change your stance only if the critic or another proposal persuades you.",
    rule,
    personaOf(seat, PERSONAS),
    `You are ${seat.id}.`,
    reminder(state),
  );
  return task("revise", prompt, { ...taskData(state, shown), seat: seat.id }, shape, 0.7);
}

export function summaryTask(state: State, shown: string[]) {
  const { leader } = currentTally(state);
  const prompt = lines(
    opening(state, shown),
    proposals(state),
    faults(state),
    `You are the judge. ${leader === null ? "No stance won: say that the panel is split, and when each stance would be right." : `The panel's answer is "${leader}".`}`,
    `Give "answer": two to four sentences for the user, the answer first. Never state a confidence.`,
  );
  return { ...task("summary", prompt, { stance: leader }, object({ answer: text(900) }), 0.2), forVerdict: true };
}

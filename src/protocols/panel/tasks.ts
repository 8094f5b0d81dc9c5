import type { z } from "zod";
import { choice, entries, list, longText, object, oneOf, optionalText, text } from "../../prompts/fields.ts";
import type { Task } from "../../prompts/task.ts";
import type { TaskData } from "../../prompts/task-data.ts";
import { DATA_RULE, data, lines } from "../../prompts/text.ts";
import { Critique } from "../../record/parts.ts";
import type { SeatState, State } from "../../record/state.ts";
import { currentTally, liveVoters, stanceName } from "../../referee/stances.ts";
import { CANNOT_TELL } from "../../referee/text/labels.ts";
import { stanceFields } from "../common/ballot.ts";
import { form, opening, personaOf, reminder, taskData } from "../common/briefing.ts";
import { MARKDOWN_RULE } from "../common/written.ts";
import { styleOf } from "../styles/style.ts";

const SYSTEM = `You sit on a panel that is scored on being right, not on agreeing. ${DATA_RULE} Reply with one JSON object.`;

const PERSONAS = {
  cautious: "You are the cautious panellist: prefer what is proven and has little downside.",
  creative: "You are the creative panellist: think laterally and look for high upside.",
  literal: "You are the literal panellist: answer exactly what was asked, step by step.",
};

function task<T>(
  name: string,
  prompt: string,
  data: TaskData,
  shape: z.ZodType<T>,
  temperature: number,
  maxOutputTokens = 800,
): Task<T> {
  return { name, system: SYSTEM, prompt, data, shape, temperature, maxOutputTokens };
}

const replyTokens = (state: State) => (styleOf(state).guided ? 800 : 2500);

function proposal(state: State) {
  const stance = stanceFields(state, true, true);
  const { guided } = styleOf(state);
  const sample = {
    working: "your working, in a few short steps",
    position: "your answer, as one full sentence",
    ...stance.form,
  };
  return {
    shape: object({
      working: guided ? text(900) : longText(8000),
      position: text(guided ? 240 : 600),
      ...stance.fields,
    }),
    rule: lines(
      guided
        ? stance.rule
        : `"working" is your whole answer with its reasons, as long as the question needs. "position" sums it up in a sentence or two.`,
      guided ? form(sample) : stance.rule,
    ),
  };
}

function proposals(state: State): string | false {
  return data(
    "proposals",
    liveVoters(state).map((seat) => {
      const reasoning = state.claims.findLast((claim) => claim.speaker === seat.id)?.text;
      return `${seat.id} answers "${stanceName(state, seat.stance) ?? CANNOT_TELL}": ${seat.position} Working: ${reasoning}`;
    }),
  );
}

/** Every criticism, also of a proposal that is called sound. A clean one is no news, so the judge need not wait for it. */
function faults(state: State): string | false {
  return data(
    "the critic, on the first proposals",
    state.critiques.flatMap(({ seat, verdict, flaw }) =>
      verdict === "sound" && !flaw ? [] : `${seat} is ${verdict}: ${flaw}`,
    ),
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
    replyTokens(state),
  );
}

export function critiqueTask(state: State, shown: string[]) {
  const items = liveVoters(state).map(({ id, position }) => ({ id, text: position }));
  const seats = items.map(({ id }) => id);
  const prompt = lines(
    opening(state, shown),
    proposals(state),
    `You are the critic, and never answer the question. Under "critiques", give for each of ${seats.join(", ")} that "id", the proposal's "flaw" (what is wrong or missing, the worst first; empty if nothing is) and a "verdict": "sound", "flawed" or "unsupported".`,
  );
  const { guided } = styleOf(state);
  const critique = object({
    id: guided ? choice(seats) : oneOf(seats, ""),
    flaw: optionalText(guided ? 240 : 1000),
    verdict: choice(Critique.shape.verdict.options),
  });
  const critiques = guided ? list(critique, seats.length, seats.length) : entries(seats, critique);
  return task("critique", prompt, { items }, object({ critiques }), 0.2, replyTokens(state) / 2 + 400);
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
  return task("revise", prompt, { ...taskData(state, shown), seat: seat.id }, shape, 0.7, replyTokens(state));
}

export function summaryTask(state: State, shown: string[]) {
  const { guided } = styleOf(state);
  const { leader } = currentTally(state);
  const prompt = lines(
    opening(state, shown),
    proposals(state),
    faults(state),
    `You are the judge. ${leader === null ? "No stance won: say that the panel is split, and when each stance would be right." : `The panel's answer is "${leader}".`}`,
    guided
      ? `Give "answer": two to four sentences for the user, the answer first. Never state a confidence.`
      : `Give "answer" in Markdown: a first paragraph of one to three sentences that answers directly, then as much as the question needs, with the best of every proposal. ${MARKDOWN_RULE} Never state a confidence.`,
  );
  const shape = object({ answer: guided ? text(900) : longText(12_000).refine(Boolean, "it is empty") });
  return { ...task("summary", prompt, { stance: leader }, shape, 0.2, replyTokens(state)), forVerdict: true };
}

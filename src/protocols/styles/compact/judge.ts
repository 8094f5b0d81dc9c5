import { choice, flag, keyed, label, list, object, optionalText, text, when } from "../../../prompts/fields.ts";
import type { Task } from "../../../prompts/task.ts";
import { data, lines } from "../../../prompts/text.ts";
import { Winner } from "../../../record/parts.ts";
import { byId, type State } from "../../../record/state.ts";
import { describeClaim, form, morePassages, opening, reminder, taskData } from "../../common/briefing.ts";
import { claimsOver } from "../../common/claims.ts";
import { describeContenders, describeMatters, jurorData, mattersOf } from "../../common/conflicts.ts";
import { choiceTask } from "../choosing-judge.ts";
import type { Judgement } from "../spoken.ts";
import { IT_DEPENDS } from "../spoken.ts";
import { styleOf } from "../style.ts";
import { juror, juryPassages, weighedClaims } from "./juror.ts";

/** The record as the jury sees it: the cases, never the head count. */
function dossier(state: State, shown: string[]): string {
  const weighed = weighedClaims(state);
  return lines(
    opening(state, shown),
    describeContenders(state),
    data(
      state.parse?.selfContained ? "arguments" : "checked claims",
      weighed.map((claim) => describeClaim(claim)),
    ),
    describeMatters(state, weighed),
    morePassages(state, juryPassages(state), shown),
  );
}

function rulings(state: State) {
  const keys = mattersOf(state).map(([{ id }]) => id);
  const ruling = object({ reason: optionalText(240), winner: choice(Winner.options) });
  return {
    keys,
    field: () => ({ rulings: keyed(keys, () => ruling) }),
    form: { rulings: { "the conflict's id": { reason: "one sentence", winner: "…" } } },
    rule: `Rule on ${keys.join(", ")}. The winner is "attack" (what it attacked cannot stand), "defence", "both" (each is partly right) or "draw". The reason for a draw reads "If X, then A; if Y, then B".`,
    room: 150 * keys.length,
  };
}

function answer(state: State, stances: string[], shown: string[]) {
  const claim = claimsOver(state, shown);
  const most = styleOf(state).answerSentences;
  const isDecision = state.parse?.type === "decision";
  return {
    fields: {
      ...when(stances.length > 1, () => ({ stance: label(stances) })),
      sentences: list(object(claim.fields), 1, most),
      wrongIf: optionalText(240),
    },
    form: {
      ...(stances.length > 1 && { stance: "…" }),
      sentences: [claim.form("one sentence")],
      wrongIf: "This is wrong if …",
    },
    rule: lines(
      `Write the answer for the user, in at most ${most} sentences. Answer directly, then say why.`,
      claim.rule,
      stances.length > 1 && `Its stance is one of ${stances.map((stance) => JSON.stringify(stance)).join(", ")}.`,
      stances.length === 1 && stances[0] !== IT_DEPENDS && `The answer is "${stances[0]}".`,
      stances.includes(IT_DEPENDS) &&
        `${stances.length > 1 ? `With "${IT_DEPENDS}"` : "No single stance stands, so"} say plainly what is unsettled, as "if X, then A; if Y, then B". Never present a split as agreement.`,
      isDecision &&
        "Lead with the recommendation or the rule for choosing, and name the missing fact that would settle it.",
      "Build on what was agreed, conceded or won. Do not mention the debate, the debaters or any confidence.",
    ),
  };
}

const judgesByChoosing = (state: State, shown: string[]) => claimsOver(state, shown).quotes;

export function judgeTask(state: State, stances: string[], shown: string[]): Task<Judgement> {
  if (judgesByChoosing(state, shown)) return choiceTask(state, stances, shown);
  const ruled = rulings(state);
  const answered = answer(state, stances, shown);
  const contested = ruled.keys.length > 0;
  const prompt = lines(
    dossier(state, shown),
    "You are the judge. Evidence decides.",
    contested && ruled.rule,
    answered.rule,
    form({ ...(contested && ruled.form), ...answered.form }),
    reminder(state),
  );
  return juror(
    "judge",
    prompt,
    jurorData(state, stances, shown),
    object({ ...when(contested, ruled.field), ...answered.fields }),
    900 + ruled.room,
  );
}

export function expertTask(state: State, stances: string[], shown: string[]): Task<Judgement> {
  if (judgesByChoosing(state, shown)) return { ...choiceTask(state, stances, shown), name: "expert" };
  const ruled = rulings(state);
  const prompt = lines(
    dossier(state, shown),
    "You are an expert in this field, sitting on the jury.",
    ruled.rule,
    form(ruled.form),
  );
  return juror("expert", prompt, jurorData(state, stances, shown), object(ruled.field()), 100 + ruled.room);
}

function describeDraft(state: State): string | false {
  const sentences = (state.answers.at(-1)?.sentences ?? []).map((id) => byId(state.claims, id));
  return data(
    "draft answer",
    sentences.map((claim) => describeClaim(claim)),
  );
}

function objectionTo(state: State, claimId: string, shown: string[]): string {
  const claim = byId(state.claims, claimId);
  const unseen = claim.passages.filter((id) => !juryPassages(state).includes(id));
  return lines(describeDraft(state), data("objection", [describeClaim(claim)]), morePassages(state, unseen, shown));
}

/** Writes the answer again: to fit the rulings that hold, or to meet a sustained objection. */
export function redraftTask(state: State, stances: string[], shown: string[]): Task<Judgement> {
  if (judgesByChoosing(state, shown)) return { ...choiceTask(state, stances, shown), name: "redraft" };
  const answered = answer(state, stances, shown);
  const objection = state.objection?.claim;
  const prompt = lines(
    dossier(state, shown),
    objection && objectionTo(state, objection, shown),
    `You are the judge. ${objection ? "The objection was sustained, so revise the draft to meet it" : "The rulings are final"}.`,
    answered.rule,
    form(answered.form),
    reminder(state),
  );
  return juror("redraft", prompt, jurorData(state, stances, shown), object(answered.fields), 900);
}

/** On a self-contained question no passage can test an objection, so the judge does. */
export function reviewTask(state: State, objection: string, shown: string[]) {
  const prompt = lines(
    dossier(state, shown),
    objectionTo(state, objection, shown),
    "You are the judge. Work through the objection yourself, and accept it only if it finds a real error in the draft.",
    form({ reason: "one sentence", accepted: "true or false" }),
  );
  return juror("review", prompt, taskData(state, shown), object({ reason: text(240), accepted: flag }), 300);
}

export function advocateTask(state: State, found: string[], passages: string[], shown: string[]) {
  const fresh = found.filter((id) => shown.includes(id));
  const claim = claimsOver(state, shown, fresh.length > 0 ? fresh : shown);
  const prompt = lines(
    opening(state, shown),
    describeDraft(state),
    morePassages(state, claim.quotes ? found : passages, shown),
    `You are the devil's advocate, and must object to the draft. Make the strongest honest objection${shown.length > 0 ? "" : ", naming the error"}.`,
    claim.rule,
    form(claim.form("why the draft may be wrong")),
  );
  return { ...juror("objection", prompt, taskData(state, shown), object(claim.fields), 300), temperature: 0.7 };
}

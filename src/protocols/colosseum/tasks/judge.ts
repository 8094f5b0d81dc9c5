import { choice, flag, keyed, label, list, object, optionalText, text, when } from "../../../prompts/fields.ts";
import type { Task } from "../../../prompts/task.ts";
import { data, lines } from "../../../prompts/text.ts";
import { type Claim, type Conflict, Winner } from "../../../record/parts.ts";
import { byId, type State } from "../../../record/state.ts";
import { contenders, sidesOf } from "../../../referee/rulings.ts";
import { liveVoters, sameStance } from "../../../referee/stances.ts";
import { liveConflicts } from "../../../referee/standing.ts";
import {
  describeClaim,
  describeConflict,
  form,
  morePassages,
  opening,
  reminder,
  taskData,
} from "../../common/briefing.ts";
import { claimsOver } from "../../common/claims.ts";
import { choiceTask } from "../../styles/choosing-judge.ts";
import { styleOf } from "../../styles/style.ts";
import { IT_DEPENDS, type Judgement, juror, jurorData, juryPassages, weighedClaims } from "./juror.ts";

/** A conflict, or all the unanswered claims against one stance: they share one ruling, under the first one's id. */
type Matter = [Conflict, ...Conflict[]];

function mattersOf(state: State): Matter[] {
  const matters = new Map<string, Matter>();
  for (const conflict of liveConflicts(state)) {
    const key = conflict.defender === null ? `against ${conflict.stance}` : conflict.id;
    matters.set(key, [...(matters.get(key) ?? []), conflict] as Matter);
  }
  return [...matters.values()];
}

function tabulate(state: State, matter: Matter, listed: Claim[]): string {
  const [conflict] = matter;
  const { attack, defence } = sidesOf(state, conflict);
  const armed = [attack.length > 0 && "attack", defence.length > 0 && "defence"].filter(Boolean).join(" and ");
  const mention = (id: string) => {
    const claim = byId(state.claims, id);
    return listed.includes(claim) ? `[${id}]` : describeClaim(claim, true);
  };
  return lines(
    conflict.defender === null
      ? `${conflict.id}: unanswered claims attack the stance "${conflict.stance}": ${matter.map(({ claim }) => mention(claim)).join(" ")}`
      : describeConflict(conflict, mention),
    conflict.target && `  The claim attacked, made for "${conflict.stance}": ${mention(conflict.target)}`,
    conflict.ruling
      ? `  Ruling: ${conflict.ruling.winner}. ${conflict.ruling.reason}`
      : !state.parse?.selfContained && `  Checked evidence that bears on the question: ${armed || "neither side"}.`,
  );
}

/** The record as the jury sees it: the cases, never the head count. */
function dossier(state: State, shown: string[]): string {
  const weighed = weighedClaims(state);
  const stances = contenders(state).map((stance) => {
    const position = liveVoters(state).find((seat) => sameStance(state, seat.stance, stance))?.position;
    return `"${stance}"${position ? `: ${position}` : ""}`;
  });
  return lines(
    opening(state, shown),
    data("stances", stances),
    data(
      state.parse?.selfContained ? "arguments" : "checked claims",
      weighed.map((claim) => describeClaim(claim)),
    ),
    data(
      "conflicts",
      mattersOf(state).map((matter) => tabulate(state, matter, weighed)),
    ),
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

/** A juror's opinion on one conflict: its ruling, or what follows from the stance that it chose. */
export function opinionOn(state: State, conflict: Conflict, { rulings, stance, answer }: Judgement) {
  if (answer === undefined) {
    const [{ id }] = mattersOf(state).find((matter) => matter.includes(conflict)) ?? [conflict];
    return rulings?.[id];
  }
  const winner =
    stance === IT_DEPENDS ? "draw" : sameStance(state, stance ?? null, conflict.stance) ? "defence" : "attack";
  return { winner, reason: answer } as const;
}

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
    form(state, { ...(contested && ruled.form), ...answered.form }),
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
    form(state, ruled.form),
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
    form(state, answered.form),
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
    form(state, { reason: "one sentence", accepted: "true or false" }),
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
    form(state, claim.form("why the draft may be wrong")),
  );
  return { ...juror("objection", prompt, taskData(state, shown), object(claim.fields), 300), temperature: 0.7 };
}

import type { TaskData } from "../../prompts/task-data.ts";
import { data, lines } from "../../prompts/text.ts";
import type { Claim, Conflict } from "../../record/parts.ts";
import type { State } from "../../record/state.ts";
import { byId } from "../../record/state.ts";
import { contenders, sidesOf } from "../../referee/rulings.ts";
import { liveVoters, sameStance } from "../../referee/stances.ts";
import { liveConflicts } from "../../referee/standing.ts";
import type { Judgement } from "../styles/spoken.ts";
import { IT_DEPENDS, replyTo } from "../styles/spoken.ts";
import { describeClaim, describeConflict, taskData } from "./briefing.ts";

/** A conflict, or all the unanswered claims against one stance: they share one ruling, under the first one's id. */
type Matter = [Conflict, ...Conflict[]];

export function mattersOf(state: State): Matter[] {
  const matters = new Map<string, Matter>();
  for (const conflict of liveConflicts(state)) {
    const key = conflict.defender === null && conflict.target === null ? `against ${conflict.stance}` : conflict.id;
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
    conflict.defender === null && conflict.target === null
      ? `${conflict.id}: unanswered claims attack the stance "${conflict.stance}": ${matter.map(({ claim }) => mention(claim)).join(" ")}`
      : describeConflict(conflict, mention),
    conflict.target &&
      `  The claim attacked${conflict.stance && `, made for "${conflict.stance}"`}: ${mention(conflict.target)}`,
    conflict.ruling
      ? `  Ruling: ${conflict.ruling.winner}. ${conflict.ruling.reason}`
      : !state.parse?.selfContained && `  Checked evidence that bears on the question: ${armed || "neither side"}.`,
  );
}

export function describeMatters(state: State, listed: Claim[]): string | false {
  return data(
    "conflicts",
    mattersOf(state).map((matter) => tabulate(state, matter, listed)),
  );
}

/** The cases, never the head count. */
export function describeContenders(state: State): string | false {
  const stances = contenders(state).map((stance) => {
    const position = liveVoters(state).find((seat) => sameStance(state, seat.stance, stance))?.position;
    return `"${stance}"${position ? `: ${position}` : ""}`;
  });
  return data("stances", stances);
}

/** A juror's opinion on one conflict: its ruling, or what follows from the stance that it chose. */
export function opinionOn(state: State, conflict: Conflict, { rulings, stance, answer }: Judgement) {
  if (answer === undefined) {
    const [{ id }] = mattersOf(state).find((matter) => matter.includes(conflict)) ?? [conflict];
    return replyTo(rulings, id);
  }
  const winner =
    stance === IT_DEPENDS ? "draw" : sameStance(state, stance ?? null, conflict.stance) ? "defence" : "attack";
  return { winner, reason: answer } as const;
}

/** `stances` are those that the juror may write for. */
export function jurorData(state: State, stances: string[], shown: string[]): TaskData {
  const items = liveConflicts(state).map(({ id, claim }) => ({ id, text: byId(state.claims, claim).text }));
  return {
    ...taskData(state, shown),
    items,
    stances: contenders(state),
    stance: stances.length === 1 ? (stances[0] ?? null) : null,
  };
}

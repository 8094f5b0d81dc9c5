import { type Asked, type Asker, failureEvents, stopForOutage } from "../prompts/task.ts";
import { describeExcerpt, describeWording } from "../prompts/text.ts";
import { isEncoder } from "../record/entailment.ts";
import type { Event } from "../record/events.ts";
import { note } from "../record/notes.ts";
import type { State } from "../record/state.ts";
import { passesAsClerk } from "../referee/marks.ts";
import { understudies } from "../referee/seating.ts";
import { shuffled } from "../referee/shuffle.ts";
import { type Checklist, type Clerk, ClerkFailure, type Readings } from "./clerk.ts";
import { CONTROL_QUESTION, type Controls, countControls, NO_CONTROLS } from "./controls.ts";
import { openClerk } from "./registry.ts";

/** Has a clerk go through a checklist, with the controls hidden in it, and counts those that it got wrong. */
export async function examine(clerk: Clerk, key: string, list: Checklist, seed: number, controls = NO_CONTROLS) {
  const support = shuffled([...list.support, ...controls.support], seed, ({ passages }) =>
    String(passages.map(describeExcerpt)),
  );
  const claims = shuffled([...list.claims, ...controls.irrelevant], seed, describeWording);
  const pairs = [...controls.labels.map(({ pair }) => pair), ...list.pairs];
  const { question, answers } = list.answers.length + list.stances.length + pairs.length > 0 ? list : CONTROL_QUESTION;
  const stances = list.stances.length > 0 ? list.stances : answers;
  const { givens, pool } = list;
  const read = await clerk.read(key, { question, answers, stances, support, claims, pairs, givens, pool });

  const bearingsOf = (claim: (typeof claims)[number]) => read.bearings[claims.indexOf(claim)] ?? [];
  const mislabelled = controls.labels.filter(({ same }, index) => read.same[index] !== same);
  const missed = [
    ...controls.support.filter(
      (item) => !item.right.some((mark) => mark === read.support[support.indexOf(item)]?.mark),
    ),
    ...controls.irrelevant.filter((claim) => bearingsOf(claim).some((bearing) => bearing !== "beside")),
    ...mislabelled,
  ];
  const readings: Readings = {
    support: list.support.map((item) => read.support[support.indexOf(item)] ?? { mark: "unsupported", basis: [] }),
    bearings: list.claims.map(bearingsOf),
    ...(read.scores && { scores: list.claims.map((claim) => read.scores?.[claims.indexOf(claim)] ?? []) }),
    same: read.same.slice(controls.labels.length),
    compatible: read.compatible?.slice(controls.labels.length),
    pooling: read.pooling,
  };
  return { readings, misses: missed.length, wrongMerges: mislabelled.filter(({ same }) => !same).length };
}

/** The clerk in office, then whoever has not yet failed as one. */
export function possibleClerks(state: State): string[] {
  const named = state.setup.clerk;
  const waiting = [...(named && isEncoder(named) ? [named] : []), ...understudies(state, named)].filter(
    (model) => !state.formerClerks.includes(model),
  );
  return [...new Set([...(state.clerk ? [state.clerk] : []), ...waiting])];
}

/**
 * Gets a checklist read by the clerk in office, or by the next model that passes the controls. With no readings,
 * `isLimited` says whether it was the budget that ran out, and not the clerks.
 */
export async function consultClerk(asker: Asker, key: string, state: State, list: Checklist, controls: Controls) {
  const events: Event[] = [];
  const failures: Asked<unknown>[] = [];
  for (const model of possibleClerks(state)) {
    const clerk = openClerk(asker, model, understudies(state, null)[0] ?? model);
    const test = model === state.clerk ? NO_CONTROLS : controls;
    try {
      const { readings, ...score } = await examine(clerk, key, list, state.setup.seed, test);
      const passed = passesAsClerk(score);
      if (test === controls) events.push({ type: "clerk-tested", model, ...score, passed });
      if (passed) return { readings, events, isLimited: false };
      events.push({ type: "warned", note: note("clerk-failed", model, score.misses, countControls(controls)) });
    } catch (error) {
      if (!(error instanceof ClerkFailure)) throw error;
      events.push(...failureEvents("clerk", error.asked));
      if (error.asked.limit) return { readings: null, events, isLimited: true };
      events.push({ type: "clerk-lost", model });
      failures.push(error.asked);
    }
  }
  stopForOutage(failures);
  return { readings: null, events, isLimited: false };
}

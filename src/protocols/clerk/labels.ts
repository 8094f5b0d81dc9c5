import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import { CLERK_FAILS_AT_MISSES } from "../../referee/rules.ts";
import { understudies } from "../../referee/seating.ts";
import { doubtfulLabels } from "../../referee/stances.ts";
import { type Debate, failureNote } from "../debate.ts";
import { ClerkFailure } from "./clerk-task.ts";
import { LABEL_CONTROLS } from "./controls.ts";
import { examine } from "./examine.ts";

/** Which pairs of labels give the same answer. `same` is null when the model got the controls wrong; `said` never is. */
export async function judgeLabels(
  debate: Pick<Debate, "ask" | "traits">,
  key: string,
  model: string,
  question: string,
  pairs: [string, string][],
): Promise<{ same: boolean[] | null; said: boolean[]; misses: number }> {
  const docket = {
    question,
    support: [],
    answers: [],
    stances: [],
    claims: [],
    pairs: [...LABEL_CONTROLS.map(({ pair }) => pair), ...pairs],
  };
  const { same } = await examine({ debate, model }, key, docket, { seed: 0, controls: null });
  const missed = LABEL_CONTROLS.filter((control, index) => same[index] !== control.same);
  // One wrong merge is enough to fail: it would fake agreement.
  const passed = missed.length < CLERK_FAILS_AT_MISSES && missed.every((control) => control.same);
  const said = same.slice(LABEL_CONTROLS.length);
  return { same: passed ? said : null, said, misses: missed.length };
}

/** The panel's clerk: it judges the labels that code could not. With no fit clerk they stay apart. */
export async function mergeLabels(debate: Debate, key: string): Promise<Event[]> {
  const { state } = debate;
  const pairs = doubtfulLabels(state);
  if (pairs.length === 0) return [];
  const events: Event[] = [];
  const checked = (same: boolean[]): Event[] => [
    ...events,
    {
      type: "checked",
      marks: [],
      bearings: [],
      labels: pairs.map(([a, b], index) => ({ a, b, same: same[index] ?? false })),
    },
  ];
  const clerks = understudies(state, state.clerk ?? state.setup.clerk);
  for (const model of clerks.filter((model) => !state.formerClerks.includes(model))) {
    try {
      const { same, misses } = await judgeLabels(debate, `clerk/${key}`, model, state.setup.question, pairs);
      // The controls ride on every call, but a clerk that has passed is only reported on again if it slips.
      if (model !== state.clerk) events.push({ type: "clerk-tested", model, misses, passed: same !== null });
      else if (!same) events.push({ type: "clerk-lost", model });
      if (same) return checked(same);
      events.push({ type: "warned", note: note("clerk-failed", model, misses, LABEL_CONTROLS.length) });
    } catch (error) {
      if (!(error instanceof ClerkFailure)) throw error;
      events.push({ type: "warned", note: failureNote("clerk", error.asked) }, { type: "clerk-lost", model });
    }
  }
  return checked([]);
}

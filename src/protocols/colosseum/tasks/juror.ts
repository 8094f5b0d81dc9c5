import type { z } from "zod";
import type { Task } from "../../../prompts/task.ts";
import type { TaskData } from "../../../prompts/task-data.ts";
import type { Winner } from "../../../record/parts.ts";
import { byId, isStanding, type State } from "../../../record/state.ts";
import { contenders } from "../../../referee/rulings.ts";
import { argued, distinct, isRelevant, liveConflicts } from "../../../referee/standing.ts";
import { PRIME_DIRECTIVE, taskData } from "../../common/briefing.ts";
import type { SpokenClaim } from "../../common/claims.ts";

export const IT_DEPENDS = "it depends";

/** What a juror may reply. One that only chooses a stance gives `answer` in place of `rulings` and `sentences`. */
export interface Judgement {
  rulings?: Record<string, { winner: Winner; reason: string }> | undefined;
  stance?: string | undefined;
  answer?: string | undefined;
  sentences?: SpokenClaim[] | undefined;
  wrongIf?: string | undefined;
}

export function juror<T>(
  name: string,
  prompt: string,
  data: TaskData,
  shape: z.ZodType<T>,
  maxOutputTokens: number,
): Task<T> {
  return { name, system: PRIME_DIRECTIVE, prompt, data, shape, temperature: 0.2, maxOutputTokens, forVerdict: true };
}

export function weighedClaims(state: State) {
  const counts = argued(state).filter((claim) =>
    state.parse?.selfContained ? !claim.withdrawn : isRelevant(state, claim),
  );
  return distinct(counts);
}

/** The passages that the jury needs beyond the common ones. */
export function juryPassages(state: State): string[] {
  const disputed = state.claims.filter(({ id }) =>
    liveConflicts(state).some(({ claim, target, reply }) => [claim, target, reply?.claim].includes(id)),
  );
  return [...weighedClaims(state), ...disputed.filter(isStanding)].flatMap((claim) => claim.basis);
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

import type { z } from "zod";
import type { Task } from "../../../prompts/task.ts";
import type { TaskData } from "../../../prompts/task-data.ts";
import { isStanding, type State } from "../../../record/state.ts";
import { argued, distinct, isRelevant, liveConflicts } from "../../../referee/standing.ts";
import { PRIME_DIRECTIVE } from "../../common/briefing.ts";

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

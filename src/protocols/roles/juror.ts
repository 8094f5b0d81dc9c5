import type { z } from "zod";
import type { Winner } from "../../record/parts.ts";
import { isStanding, type State } from "../../record/state.ts";
import { argued, distinct, isRelevant, liveConflicts } from "../../referee/standing.ts";
import type { Task } from "../debate.ts";
import { PRIME_DIRECTIVE } from "./briefing.ts";
import type { SpokenClaim } from "./claims.ts";

export const IT_DEPENDS = "it depends";

/** What a juror may reply. A small one gives `answer` in place of `rulings` and `sentences`. */
export interface Judgement {
  rulings?: Record<string, { winner: Winner; reason: string }> | undefined;
  stance?: string | undefined;
  answer?: string | undefined;
  sentences?: SpokenClaim[] | undefined;
  wrongIf?: string | undefined;
}

export function juror<T>(name: string, prompt: string, shape: z.ZodType<T>, maxOutputTokens: number): Task<T> {
  return { name, system: PRIME_DIRECTIVE, prompt, shape, temperature: 0.2, maxOutputTokens, forVerdict: true };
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

import { isSmall, type Model } from "../models/model.ts";
import type { Asker } from "../prompts/task.ts";
import { DEFAULT_ENCODER, isEncoder } from "../record/entailment.ts";
import { chatClerk } from "./chat/clerk.ts";
import type { Clerk } from "./clerk.ts";
import { encoderClerk } from "./encoder/clerk.ts";

/** The kind of clerk that a model makes. An encoder cannot write, so `writer` does that for it. */
export function openClerk(asker: Asker, model: string, writer = model): Clerk {
  return isEncoder(model)
    ? encoderClerk({ asker, model }, writer)
    : chatClerk({ asker, model }, !isSmall(asker.traits(model)));
}

/** The clerk to seat when none is named. Null leaves the job to the debaters. */
export function usualClerk(speakers: Model[]): string | null {
  return speakers.every(isSmall) ? DEFAULT_ENCODER : null;
}

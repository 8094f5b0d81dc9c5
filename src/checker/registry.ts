import { isSmall } from "../models/model.ts";
import type { Asker } from "../prompts/task.ts";
import { isEncoder } from "../record/entailment.ts";
import { chatClerk } from "./chat/clerk.ts";
import type { Clerk } from "./clerk.ts";
import { encoderClerk } from "./encoder/clerk.ts";

/** The kind of clerk that a model makes. An encoder cannot write, so `writer` does that for it. */
export function openClerk(asker: Asker, model: string, writer = model): Clerk {
  return isEncoder(model)
    ? encoderClerk({ asker, model }, writer)
    : chatClerk({ asker, model }, !isSmall(asker.traits(model)));
}

import { isSmall } from "../models/model.ts";
import type { Asker } from "../prompts/task.ts";
import { chatClerk } from "./chat/clerk.ts";
import { passageByPassageClerk } from "./chat/passage-by-passage.ts";
import type { Clerk } from "./clerk.ts";

/** The kind of clerk that a model makes. */
export function openClerk(asker: Asker, model: string): Clerk {
  return (isSmall(asker.traits(model)) ? passageByPassageClerk : chatClerk)({ asker, model });
}

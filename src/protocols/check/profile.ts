import { colosseum } from "../colosseum/profile.ts";
import type { Profile } from "../profile.ts";

/** Its limits are those of the debates that it holds on contested claims. */
export const check = { ...colosseum, subject: "document", summary: "checks a document" } satisfies Profile;

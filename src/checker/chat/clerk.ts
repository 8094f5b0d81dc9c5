import type { Clerk } from "../clerk.ts";
import type { ChatModel } from "./ask.ts";
import { allInOrder, askAbout } from "./ask.ts";
import { bearingTask } from "./bearing.ts";
import { supportTask } from "./support.ts";

/** A chat model that reads a whole checklist in two calls, side by side. */
export function chatClerk(chat: ChatModel): Clerk {
  return {
    async read(key, checklist) {
      const [support, sheets] = await allInOrder([
        askAbout(chat, `${key}/support`, checklist.support, supportTask),
        askAbout(chat, `${key}/bearing`, [...checklist.claims, ...checklist.pairs], (part) =>
          bearingTask({
            ...checklist,
            claims: checklist.claims.filter((claim) => part.includes(claim)),
            pairs: checklist.pairs.filter((pair) => part.includes(pair)),
          }),
        ),
      ]);
      const bearings = sheets.flatMap((sheet) => sheet.bearings);
      return { support: support.flat(), bearings, same: sheets.flatMap((sheet) => sheet.same) };
    },
  };
}

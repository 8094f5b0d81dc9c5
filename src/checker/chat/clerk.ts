import type { Clerk } from "../clerk.ts";
import { allInOrder, askAbout, type ChatModel, fits, hear } from "./ask.ts";
import { bearingTask } from "./bearing.ts";
import { poolTask } from "./pool.ts";
import { supportTask } from "./support.ts";

/** A chat model that reads a whole checklist in three calls, side by side. Only a strong one may vouch for a figure. */
export function chatClerk(chat: ChatModel, isStrong: boolean): Clerk {
  return {
    async read(key, checklist) {
      const { givens = [], claims, pairs, pool } = checklist;
      const items = isStrong ? checklist.support : checklist.support.map((item) => ({ ...item, figures: [] }));
      const pooling = pool && pool.claims.length > 0 && poolTask(pool);
      const [support, sheets, pooled] = await allInOrder([
        askAbout(chat, `${key}/support`, items, (part) => supportTask(givens, part, isStrong)),
        askAbout(chat, `${key}/bearing`, [...claims, ...pairs], (part) =>
          bearingTask(
            {
              ...checklist,
              claims: claims.filter((claim) => part.includes(claim)),
              pairs: pairs.filter((pair) => part.includes(pair)),
            },
            isStrong,
          ),
        ),
        isStrong && pooling && fits(chat, pooling) ? hear(chat, `${key}/pool`, pooling) : Promise.resolve(undefined),
      ]);
      const relations = sheets.flatMap((sheet) => sheet.relations);
      return {
        support: support.flat(),
        bearings: sheets.flatMap((sheet) => sheet.bearings),
        same: relations.map((relation) => relation === "same"),
        compatible: relations.map((relation) => relation === "compatible"),
        pooling: pooled,
      };
    },
  };
}

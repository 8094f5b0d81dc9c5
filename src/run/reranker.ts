import { untilAborted } from "../common/abort.ts";
import type { Reranker } from "../evidence/evidence.ts";
import { isStored, openReranker, RERANKER } from "../models/encoder/encoders.ts";
import type { HubSettings } from "../models/local/hub.ts";
import { messageOf } from "../record/errors.ts";

/** A download that failed is not tried again for each search. */
const RETRY_MS = 10 * 60_000;

/** The model that ranks by meaning, which is fetched when it is first used. */
export function lazyReranker(settings: HubSettings, closing: AbortSignal): Reranker {
  let opening: ReturnType<typeof openReranker> | undefined;
  return {
    isStored: () => isStored(RERANKER, settings),
    async score(query, passages, signal) {
      opening ??= openReranker(settings, closing).catch((error) => {
        if (!closing.aborted) settings.notify(`Searching by words alone. ${messageOf(error)}`);
        setTimeout(() => (opening = undefined), RETRY_MS).unref();
        throw error;
      });
      return (await untilAborted(opening, signal)).score(query, passages, signal);
    },
  };
}

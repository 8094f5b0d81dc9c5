// A program of its own, started by parent.ts. It opens one `Evidence` and answers its searches.

import { messageOf, UsageError } from "../../record/errors.ts";
import type { Evidence, Reranker } from "../evidence.ts";
import { openEvidence } from "../open.ts";
import type { Answer, Opened, Request, Scores, Scoring } from "./parent.ts";

const say = (message: Answer | Scoring | string) => void process.send?.(message);
let evidence: Evidence;
let isStored = false;
let scorings = 0;
const waiting = new Map<number, (scores: Scores) => void>();

const reranker: Reranker = {
  isStored: () => isStored,
  async score(query, passages) {
    const scoring = scorings++;
    say({ scoring, query, passages });
    const { logits } = await new Promise<Scores>((resolve) => waiting.set(scoring, resolve));
    waiting.delete(scoring);
    if (!logits) throw new Error("The reranker failed.");
    return logits;
  },
};

async function serve(request: Request) {
  if ("search" in request) {
    isStored = request.isStored;
    return evidence.search(request.search, new AbortController().signal);
  }
  evidence = await openEvidence({ ...request.open, reranker, notify: say });
  const { services, documents, digests, withheld, languages, worstCostUsd } = evidence;
  return { services, documents, digests, withheld, languages, worstCostUsd } satisfies Opened;
}

process.on("message", (message: (Request & { id: number }) | Scores) => {
  if ("scoring" in message) return waiting.get(message.scoring)?.(message);
  const { id } = message;
  serve(message).then(
    (value) => say({ id, value }),
    (error) => say({ id, cause: messageOf(error), isUsage: error instanceof UsageError }),
  );
});
// Ctrl-C reaches this process too, but the run must end as stopped, not as failed.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

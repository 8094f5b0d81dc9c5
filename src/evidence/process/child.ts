// A program of its own, started by parent.ts. It opens one `Evidence` and answers its searches.

import { messageOf, UsageError } from "../../record/errors.ts";
import type { Evidence } from "../evidence.ts";
import { openEvidence } from "../open.ts";
import type { Answer, Opened, Request } from "./parent.ts";

const say = (message: Answer | string) => void process.send?.(message);
let evidence: Evidence;

async function serve(request: Request) {
  if ("search" in request) return evidence.search(request.search, new AbortController().signal);
  evidence = await openEvidence({ ...request.open, notify: say });
  return {
    services: evidence.services,
    documents: evidence.documents,
    worstCostUsd: evidence.worstCostUsd,
  } satisfies Opened;
}

process.on("message", ({ id, ...request }: Request & { id: number }) =>
  serve(request).then(
    (value) => say({ id, value }),
    (error) => say({ id, cause: messageOf(error), isUsage: error instanceof UsageError }),
  ),
);
// Ctrl-C reaches this process too, but the run must end as stopped, not as failed.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

import { z } from "zod";
import { CheckSetup, ClaimStatus, Place, Quote } from "../../record/check-setup.ts";
import { Origin } from "../../record/evidence.ts";
import { Masked, Skipped } from "../../record/intake.ts";
import { Usage } from "../../record/parts.ts";

const CheckedClaim = Place.extend({
  id: z.string(),
  /** The document's own sentence. */
  wording: z.string(),
  /** The claim as it was checked: self-contained, with its time words spelt out. */
  text: z.string(),
  status: ClaimStatus,
  reason: z.string(),
  /** Word for word from the record, those that contradict first. */
  quotes: z.array(Quote.omit({ origin: true }).extend({ source: Origin.omit({ sketch: true }) })),
  correction: z.string().nullable(),
  debate: z.object({ answer: z.string(), rounds: z.number(), reasons: z.array(z.string()) }).nullable(),
  /** The run that checked it: this one, or an earlier check of the same document. */
  run: z.string(),
});
export type CheckedClaim = z.infer<typeof CheckedClaim>;

/** What `check --json` prints, and what the library, the HTTP API and the MCP server return for a check. */
export const CheckReport = z.object({
  formatVersion: z.number(),
  id: z.string(),
  protocol: z.literal("check"),
  lang: z.string(),
  createdAt: z.string(),
  document: CheckSetup.shape.document,
  counts: z.record(ClaimStatus, z.number()),
  /** In the document's order. */
  claims: z.array(CheckedClaim),
  /** Stretches that no model read, so their claims are unknown. */
  unread: z.array(Place),
  skipped: z.array(Skipped),
  masked: z.array(Masked),
  warnings: z.array(z.string()),
  models: z.array(z.string()),
  clerk: z.string().nullable(),
  /** The search services, and the trusted documents. */
  searched: z.array(z.string()),
  usage: Usage,
  elapsedMs: z.number(),
});
export type CheckReport = z.infer<typeof CheckReport>;

import { z } from "zod";
import { Excerpt } from "./evidence.ts";
import { NoteSchema } from "./note-schema.ts";

/** Worst first, which is the order of a report. */
export const ClaimStatus = z.enum(["refuted", "disputed", "unverified", "not checked", "supported"]);
export type ClaimStatus = z.infer<typeof ClaimStatus>;

/** A stretch of the document: offsets into its text in UTF-16 units, and lines from 1. */
export const Place = z.object({ start: z.number(), end: z.number(), line: z.number(), lastLine: z.number() });
export type Place = z.infer<typeof Place>;

/** A claim as it was drawn from one piece of a document. */
export const Drawn = z.object({
  /** The position of its sentence in the piece. */
  sentence: z.number(),
  text: z.string(),
  topic: z.string(),
  /** The model's rewording drifted, so this is the sentence itself. */
  asWritten: z.boolean(),
});
export type Drawn = z.infer<typeof Drawn>;

export const DocumentClaim = Drawn.extend({
  id: z.string(),
  place: Place,
  /** What the clerk is asked: the text, with its time words spelt out. Equal statements share one finding. */
  statement: z.string(),
  /** The earliest day on which a source could know of it. */
  since: z.string().nullable(),
});
export type DocumentClaim = z.infer<typeof DocumentClaim>;

export const Quote = Excerpt.extend({ says: z.enum(["contradicts", "supports", "partly"]) });
export type Quote = z.infer<typeof Quote>;

export const Finding = z.object({
  status: ClaimStatus,
  reason: NoteSchema,
  quotes: z.array(Quote),
  /** Only one that the clerk found supported by the passages that refute the claim. */
  correction: z.string().nullable(),
  debate: z.object({ answer: z.string(), rounds: z.number(), reasons: z.array(NoteSchema) }).nullable(),
  /** The run that made it, and its day. */
  run: z.string(),
  day: z.string(),
});
export type Finding = z.infer<typeof Finding>;

/** What makes a run a check of a document. */
export const CheckSetup = z.object({
  document: z.object({ name: z.string(), title: z.string(), date: z.string().nullable(), text: z.string() }),
  /** Every location under which a search could return the document itself. */
  locations: z.array(z.string()),
  /** What earlier checks of this document found that still holds. */
  known: z.object({
    pieces: z.array(z.object({ hash: z.string(), claims: z.array(Drawn) })),
    findings: z.array(z.object({ statement: z.string(), finding: Finding })),
  }),
});
export type CheckSetup = z.infer<typeof CheckSetup>;

export const checkEvents = [
  /** `claims` is null for a piece that no model read. */
  z.object({
    type: z.literal("piece-read"),
    hash: z.string(),
    place: Place,
    pieces: z.number(),
    claims: z.array(DocumentClaim).nullable(),
  }),
  /** A contested claim is judged again after its debate. */
  z.object({ type: z.literal("claim-judged"), claim: DocumentClaim, finding: Finding }),
  z.object({ type: z.literal("check-finished") }),
] as const;

/** A check as its events have left it. */
export interface CheckState {
  pieces: { hash: string; place: Place; claims: DocumentClaim[] | null }[];
  /** By claim id. */
  findings: Record<string, Finding>;
}

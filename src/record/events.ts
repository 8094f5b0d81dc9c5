import { z } from "zod";
import { checkEvents } from "./check-setup.ts";
import { Entailment, Weighing } from "./entailment.ts";
import { Matched, Retrieval } from "./evidence.ts";
import * as part from "./parts.ts";

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const step = { key: z.string(), inputHash: z.string(), ms: z.number() };

/** The most that tries which brought no reply may have cost. It counts against the limit, but is not shown as cost. */
const unsure = { unsureUsd: z.number().optional() };

const Called = event("called", {
  ...step,
  role: z.string(),
  model: z.string(),
  billing: z.enum(["metered", "unpriced", "subscription", "free"]),
  system: z.string(),
  prompt: z.string(),
  /** Every attempt that was paid for. */
  replies: z.array(
    z.object({
      text: z.string(),
      inputTokens: z.number(),
      outputTokens: z.number(),
      costUsd: z.number().nullable(),
      temperature: z.number().nullable(),
      cutOff: z.boolean(),
    }),
  ),
  value: z.unknown(),
  error: z.string().nullable(),
  /** The limit that refused or ended the call. */
  limit: z.enum(["cost", "time"]).nullable(),
  /** It failed because the model was away, silent or out of credit. */
  outage: z.boolean().optional(),
  ...unsure,
});
export type Called = z.infer<typeof Called>;

const Searched = event("searched", { ...step, query: z.string(), outward: z.string(), result: Retrieval });
export type Searched = z.infer<typeof Searched>;

const Scored = event("scored", {
  ...step,
  model: z.string(),
  statement: z.string(),
  value: Entailment.nullable(),
  error: z.string().nullable(),
  limit: z.enum(["cost", "time"]).nullable(),
});
export type Scored = z.infer<typeof Scored>;

export const Event = z.discriminatedUnion("type", [
  event("started", { formatVersion: z.number(), rulesVersion: z.number(), setup: part.Setup }),
  /** The protocol runs again from the top over the stored steps, so all that was derived starts afresh. */
  event("resumed", { rulesVersion: z.number(), stale: z.array(part.NoteSchema).optional() }),
  /** Before a resume: other models or limits from here on. */
  event("amended", { changes: part.Amendment }),
  /** A model has had a call for `ms`, and has answered none. It may be thinking. */
  event("silent", { model: z.string(), ms: z.number() }),
  Called,
  Searched,
  Scored,
  event("warned", { note: part.NoteSchema }),
  event("limit-reached", { limit: z.enum(["cost", "time"]) }),
  event("material-cut", {}),
  event("seated", { seats: z.array(part.Seat) }),
  event("seat-lost", { seat: z.string() }),
  event("parsed", { parse: part.Parse }),
  event("admitted", { sources: z.array(part.Source), passages: z.array(part.Passage) }),
  event("found", { search: part.Search }),
  event("grounded", { facts: z.array(part.Fact), reading: z.array(z.string()).optional() }),
  /** The sections that match the question, and whether each has been read. */
  event("surveyed", { sections: z.array(Matched), isWhole: z.boolean().optional() }),
  event("claimed", { claim: part.Statement }),
  event("drafted", { drafts: z.array(part.Draft) }),
  /** The blind vote, as a provisional answer. */
  event("revealed", { tally: part.Tally }),
  event("cast", {
    roles: z.array(z.object({ seat: z.string(), role: part.Role })),
    switched: z.boolean(),
    reason: part.NoteSchema.nullable(),
  }),
  event("round-opened", { round: z.number() }),
  /** No attacks means that the seat found nothing wrong. */
  event("attacked", { seat: z.string(), attacks: z.array(part.Attack) }),
  /** Conflicts that nobody raised, which the referee puts to a seat. */
  event("raised", { attacks: z.array(part.Attack) }),
  event("defended", { conflict: z.string(), reply: part.Reply }),
  event("voted", { vote: part.Vote }),
  event("settled", { moves: z.array(part.Move) }),
  event("clerk-tested", {
    model: z.string(),
    misses: z.number(),
    wrongMerges: z.number().optional(),
    passed: z.boolean(),
    /** Only in format 1. */
    small: z.boolean().optional(),
  }),
  event("clerk-lost", { model: z.string() }),
  event("checked", {
    marks: z.array(
      z.object({
        claim: z.string(),
        passages: z.array(z.string()),
        mark: part.Mark,
        by: z.enum(["code", "clerk"]),
        basis: z.array(z.string()),
        flaw: z.string().optional(),
        figuresConfirmed: z.boolean().optional(),
        /** An encoder's, for each source. */
        scores: z.array(Entailment).optional(),
      }),
    ),
    bearings: z.array(
      z.object({ claim: z.string(), stance: z.string(), bearing: part.Bearing, scores: Entailment.optional() }),
    ),
    labels: z.array(z.object({ a: z.string(), b: z.string(), same: z.boolean(), compatible: z.boolean().optional() })),
    /** The claims that were compared with all the others, and the pairs that say the same or cannot both be true. */
    pooled: z.array(z.string()).optional(),
    relations: z.array(z.object({ a: z.string(), b: z.string(), relation: z.enum(["same", "conflict"]) })).optional(),
  }),
  event("weighed", { weighings: z.array(Weighing) }),
  event("critiqued", { critiques: z.array(part.Critique) }),
  event("round-closed", { close: part.RoundClose }),
  event("retried", { retrial: part.Retrial }),
  event("impanelled", { jury: part.Jury, referred: z.array(part.Attack) }),
  event("ruled", { rulings: z.array(part.Ruling) }),
  event("answered", { answer: part.Answer }),
  event("objected", { objection: part.Objection }),
  event("finished", { decision: part.Decision }),
  ...checkEvents,
  event("failed", { cause: z.string(), ...unsure }),
  event("interrupted", unsure),
]);
export type Event = z.infer<typeof Event>;
export type EventOf<Type extends Event["type"]> = Extract<Event, { type: Type }>;

/** One line of a journal. Its hash covers the line before, so an edit anywhere shows. */
export const Entry = z.object({ seq: z.number(), at: z.string(), hash: z.string(), event: Event });
export type Entry = z.infer<typeof Entry>;

import { z } from "zod";
import { DocumentToCheck } from "../protocols/check/start/start.ts";
import { GivenDocument, PlainOptions } from "../run/options.ts";
import type { RunSummary as StoredSummary } from "../store/store.ts";
import { LONGEST_NAME, MOST_DOCUMENTS, MOST_LISTED } from "./limits.ts";

const name = z.string("give a name").min(1, "give a name").max(LONGEST_NAME);
const names = z.array(name).max(20);
const documents = z.array(z.strictObject({ ...GivenDocument.shape, name })).max(MOST_DOCUMENTS);
const count = z.coerce.number("give a whole number").int("give a whole number").min(0);

/** Strict, so that no field can name a path, a command or an address. */
export const RunOptions = z.strictObject({
  ...PlainOptions.shape,
  models: names.optional().describe("Ids from /api/setup. The first is the host."),
  search: names
    .optional()
    .describe('Names from /api/setup, or "none". A service named here may get queries drawn from the documents.'),
  attachments: documents.optional().describe("References that you trust."),
  material: documents.optional().describe("Material under review. It proves nothing about the world."),
});
export type RunOptions = z.infer<typeof RunOptions>;

export const RunRequest = RunOptions.extend({ question: z.string("give the question as text") });

export const ResumeRequest = RunOptions.pick({ models: true, maxCost: true, maxTime: true });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const CheckRequest = RunOptions.omit({ protocol: true, follow: true, material: true }).extend({
  document: z
    .strictObject(DocumentToCheck.shape, "give it as { name, text }, with a date and a title if you like")
    .refine(({ text }) => text.trim() !== "", "give some text to check")
    .describe("Its claims are sent as search queries. Its name is never opened."),
  fresh: z.boolean().optional().describe("Reuses nothing from an earlier check of the document."),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

export const Started = z.object({ id: z.string() });

export const RunSummary: z.ZodType<StoredSummary> = z.object({
  id: z.string(),
  question: z.string(),
  protocol: z.string(),
  createdAt: z.string(),
  status: z.enum(["queued", "running", "interrupted", "failed", "finished"]),
  outcome: z.string().nullable(),
  confidence: z.string().nullable(),
  answer: z.string().nullable(),
  costUsd: z.number().nullable(),
});

const Seated = z.object({ id: z.string(), destination: z.string() });

export const ServerSetup = z.object({
  version: z.string(),
  models: z.array(Seated.extend({ default: z.boolean() })),
  judge: Seated.nullable().describe("Gets the text of every run. Null when one of the run's models does the job."),
  clerk: Seated.nullable().describe("Like the judge."),
  lineups: z.record(z.string(), z.array(z.string())),
  search: z.array(z.object({ name: z.string(), label: z.string(), default: z.boolean() })),
  sources: z.array(z.string()),
  maxCostUsd: z.number(),
  maxTimeMs: z.number().nullable(),
  notices: z.array(z.string()),
});
export type ServerSetup = z.infer<typeof ServerSetup>;

export const Activity = z.object({ task: z.string(), doneBytes: z.number(), totalBytes: z.number() }).nullable();
export type Activity = z.infer<typeof Activity>;

export const Failure = z.object({ error: z.string() });

export const UploadQuery = z.object({ name: name.describe("The file's name, which tells its format.") });
export const EventsQuery = z.object({ after: count.default(0).describe("The last `seq` already seen.") });
export const ExportQuery = z.object({
  format: z.enum(["json", "md", "html", "sarif"], "choose json, md, html or sarif").default("json"),
});
export const HistoryQuery = z.object({
  search: z.string().optional().describe("Words of the question or the answer."),
  before: z.string().optional().describe("The id of the last run of the page before."),
  limit: count.max(MOST_LISTED).optional(),
});

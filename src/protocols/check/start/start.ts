import { z } from "zod";
import { readTextDocument } from "../../../evidence/documents/read.ts";
import { dayOf } from "../../../evidence/parse/date.ts";
import { maskDocument } from "../../../evidence/secrets/mask.ts";
import { digestOf } from "../../../evidence/text/digest.ts";
import { tidy, webUrl } from "../../../evidence/web/url.ts";
import type { CheckSetup } from "../../../record/check-setup.ts";
import { UsageError } from "../../../record/errors.ts";
import { partsOf, Unread } from "../../../record/intake.ts";
import { MOST_MATERIAL } from "../../../referee/rules.ts";
import type { ResumeOptions } from "../../../run/amend.ts";
import type { Engine } from "../../../run/engine.ts";
import { underReview } from "../../../run/intake.ts";
import { validated } from "../../../run/options.ts";
import { type Options, type Plan, splitSearch } from "../../../run/plan.ts";
import type { Run } from "../../../run/run.ts";
import type { Backends } from "../../../run/steps.ts";
import { toCheckReport } from "../result.ts";
import type { CheckReport } from "../result-schema.ts";
import { findItself } from "./itself.ts";
import { knownFrom, NOTHING_KNOWN, seriesKey } from "./known.ts";

const LONGEST_NAME = 2000;
const LONGEST_TITLE = 200;
/** A text with this share of its letters in Hangul gets a Korean report. */
const KOREAN_SHARE = 0.2;

export const Day = z
  .string()
  .refine((day) => dayOf(day) !== null, "give a day with its year first, such as 2024-03-15");

/** A document to check. It names no file to open, so any door may take it from its caller. */
export const DocumentToCheck = z.object({
  name: z.string().min(1, "give a name").max(LONGEST_NAME, `give at most ${LONGEST_NAME} characters`),
  text: z.string().max(MOST_MATERIAL, `give at most ${MOST_MATERIAL} characters, and check the rest apart`),
  /** The day on which it was written. Default: the date that its text gives, else today. */
  date: Day.nullish(),
  title: z.string().nullish(),
  /** The parts of its file that could not be read. Each counts as not checked. */
  unread: z.array(Unread).optional(),
});
export type DocumentToCheck = z.infer<typeof DocumentToCheck>;

export interface CheckOptions extends Omit<Options, "protocol" | "follow" | "context" | "material"> {
  /** Checks every claim afresh, whatever an earlier check of the document found. */
  fresh?: boolean;
}

function cleanDocument(given: DocumentToCheck): CheckSetup["document"] {
  const { name, text, date, title } = validated(DocumentToCheck, given, (field) => `The document's ${field}`.trim());
  const url = webUrl(name);
  const place = url ? tidy(url) : name.toWellFormed();
  const own = readTextDocument(place, text.toWellFormed());
  const named = (title || own.title).toWellFormed();
  return { name: place, title: named, date: dayOf(date) ?? own.date, text: own.text };
}

function languageOfText(text: string): string {
  const sample = text.slice(0, 20_000);
  const count = (letters: RegExp) => sample.match(letters)?.length ?? 0;
  return count(/\p{Script=Hangul}/gu) > KOREAN_SHARE * count(/\p{L}/gu) ? "ko" : "en";
}

/** Checks and opens what the options name, for `createCheck`. Close its `backends.evidence` when done. */
export async function planCheck(engine: Engine, options: CheckOptions, signal = options.signal): Promise<Plan> {
  const debateOnly = { follow: undefined, context: undefined, material: undefined };
  const plan = await engine.plan({ ...options, ...debateOnly, protocol: "colosseum" }, signal);
  const { evidence } = plan.backends;
  if (evidence.services.length + evidence.documents > 0) return plan;
  await evidence.close();
  throw new UsageError("There is nothing to check the document against. Add sources, or name a search service.");
}

/** Stores a check as queued, with what earlier checks of the document found, and returns its id. */
export async function createCheck(
  engine: Engine,
  given: DocumentToCheck,
  plan: Plan,
  options: Pick<CheckOptions, "fresh" | "search"> = {},
): Promise<string> {
  const { settings, store } = engine;
  const original = cleanDocument(given);
  const { masked, ...whole } = await maskDocument(plan.mask, original.name, original);
  // Cut after the masking, which would not know half a secret.
  const document = { ...whole, title: whole.title.slice(0, LONGEST_TITLE).toWellFormed() };
  const { locations, notes } = findItself(document.name, [original.text, document.text].map(digestOf), plan);
  const subject = { document, locations };
  const own = underReview({ skipped: partsOf(document.name, given.unread), masked });
  // Two search functions cannot be told apart, so what one found is never reused.
  const key = splitSearch(options.search).own ? null : seriesKey(settings, subject, plan);
  const known = key === null || options.fresh ? NOTHING_KNOWN : await knownFrom(store, key, subject);
  const lang = plan.setup.lang ?? languageOfText(document.text);
  const setup = { ...plan.setup, protocol: "check" as const, lang, check: { ...subject, known } };
  const id = await engine.create(`Check: ${document.title}`, {
    ...plan,
    setup,
    notes,
    withheld: [own, ...plan.withheld],
  });
  if (key !== null) await store.remember(key, id);
  return id;
}

/** Plays a queued check in this process. Without `backends`, those that it names are opened again. */
export function playCheck(engine: Engine, id: string, backends?: Backends, options?: ResumeOptions): Run<CheckReport> {
  return engine.playAs(toCheckReport, id, backends, options);
}

/** Fact-checks a document. Await the result for the report, iterate it for events, or abort it. */
export function checkDocument(engine: Engine, document: DocumentToCheck, options: CheckOptions = {}): Run<CheckReport> {
  return engine.start(async (signal, onEntry) => {
    cleanDocument(document);
    const plan = await planCheck(engine, options, signal);
    try {
      const id = await createCheck(engine, document, plan, options);
      const run = playCheck(engine, id, plan.backends, { signal });
      for await (const entry of run) onEntry(entry);
      return await run;
    } finally {
      await plan.backends.evidence.close();
    }
  }, options.signal);
}

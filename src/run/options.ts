import { z } from "zod";
import { QUESTION_PROTOCOLS } from "../protocols/registry.ts";
import { UsageError } from "../record/errors.ts";
import { Document, Stakes } from "../record/parts.ts";
import { MAX_ROUNDS } from "../referee/rules.ts";

const LONGEST_QUESTION = 20_000;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const LONGEST_TIME_MS = 7 * 24 * 3_600_000;
const DURATION = /(\d+(?:\.\d+)?)\s*(ms|s|min|m|h)\s*/g;

function toMilliseconds(duration: string): number {
  if (duration.replace(DURATION, "") !== "") return Number.NaN;
  return [...duration.matchAll(DURATION)].reduce(
    (sum, [, count, unit]) => sum + Number(count) * (UNIT_MS[unit ?? ""] ?? 0),
    0,
  );
}

/** Milliseconds, or text with a unit: a bare "10" could be seconds or minutes. */
export const Duration = z
  .union([z.number(), z.string()])
  .refine(
    (value) => inMilliseconds(value) >= 1 && inMilliseconds(value) <= LONGEST_TIME_MS,
    "give a time with its unit, such as 90s, 5m or 1h, up to 7 days",
  );

export function inMilliseconds(duration: number | string): number {
  return typeof duration === "number" ? duration : toMilliseconds(duration.trim().toLowerCase());
}

function isLanguage(tag: string): boolean {
  try {
    return (
      /^[a-z]{2,3}(-|$)/i.test(tag) &&
      new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(tag) !== undefined
    );
  } catch {
    return false;
  }
}

/** Only code says where it masked. */
export const GivenDocument = Document.omit({ masked: true });

const rounds = `give a whole number from 1 to ${MAX_ROUNDS}`;
const dollars = "give an amount in dollars above 0, such as 0.50";

/** The settings of a run that name no file, command or address, so that any door may take them from its caller. */
export const PlainOptions = z.object({
  protocol: z.enum(QUESTION_PROTOCOLS, `choose ${QUESTION_PROTOCOLS.join(" or ")}`).optional(),
  rounds: z.int(rounds).min(1, rounds).max(MAX_ROUNDS, rounds).optional(),
  stakes: z.enum(Stakes.options, "choose low, medium or high").optional(),
  lang: z.string().refine(isLanguage, "give a language's code, such as en or ko").optional(),
  seed: z.int("give a whole number").optional(),
  /** In dollars. */
  maxCost: z.number(dollars).positive(dollars).optional(),
  maxTime: Duration.optional(),
  /** The id of a run to follow up. */
  follow: z.string().min(1, "give a run's id").optional(),
  /** Trusted references, given in memory. */
  attachments: z.array(GivenDocument).optional(),
  /** Material under review, given in memory. */
  material: z.array(GivenDocument).optional(),
});
export type PlainOptions = z.infer<typeof PlainOptions>;

/** Parses, or throws one line that names the setting and what it needs. */
export function validated<T>(shape: z.ZodType<T>, value: unknown, nameOf = (path: string) => path): T {
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UsageError(`${nameOf(issue?.path.join(".") ?? "")} is wrong: ${issue?.message.replace(/\.$/, "")}.`);
}

export function cleanQuestion(question: string, cureIfLong = "Ask a short one, and give the rest as context."): string {
  if (typeof question !== "string" || !/[\p{L}\p{N}]/u.test(question.slice(0, LONGEST_QUESTION + 1)))
    throw new UsageError('The question is empty. Ask one, such as "Is a tomato a fruit?"');
  if (question.length > LONGEST_QUESTION)
    throw new UsageError(`The question is over ${LONGEST_QUESTION} characters. ${cureIfLong}`);
  return question.toWellFormed().normalize("NFC").replace(/\r\n?/g, "\n").trim();
}

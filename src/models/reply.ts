import type { z } from "zod";
import { messageOf } from "../record/errors.ts";
import { findObjects } from "./find-json.ts";
import type { Model, ModelReply, ModelRequest } from "./model.ts";
import { oneLine } from "./one-line.ts";
import { isObject, type JsonSchema, schemaOf } from "./schema.ts";
import { estimatePromptTokens } from "./tokens.ts";
import { reasonWithheld } from "./withheld.ts";

export interface Answer<T> {
  value: T | null;
  error: string | null;
  /** Every attempt that was paid for, usable or not. */
  replies: ModelReply[];
}

type Reading<T> = { value: T } | { problem: string };

const MAX_REPLY_CHARACTERS = 500_000;

/** Asks for one object of the given shape, and once more if the reply is unusable. Rejects only on abort. */
export async function askFor<T>(
  model: Pick<Model, "id" | "contextTokens" | "complete">,
  request: Omit<ModelRequest, "schema">,
  shape: z.ZodType<T>,
  signal: AbortSignal,
): Promise<Answer<T>> {
  signal.throwIfAborted();
  const replies: ModelReply[] = [];
  const failure = (error: string) => ({ value: null, error, replies });
  const needed = estimatePromptTokens(request) + request.maxOutputTokens;
  if (needed > model.contextTokens) {
    return failure(
      `The ${request.name} prompt and its reply need about ${needed} tokens, but the context of ${model.id} holds ` +
        `${model.contextTokens}. Give it less material, or use a model with a larger context.`,
    );
  }
  try {
    let next = { ...request, schema: schemaOf(shape) };
    for (;;) {
      const reply = await model.complete(next, signal);
      replies.push(reply);
      const reading = await read(reply, shape, next.schema);
      if ("value" in reading) return { value: reading.value, error: null, replies };
      if (replies.length === 2) {
        const sample =
          reply.text.trim() && !reasonWithheld(reply.text) ? ` (it began "${oneLine(reply.text, 80)}")` : "";
        return failure(
          `${model.id} gave no usable reply in two tries: ${reading.problem}${sample}. Try another model.`,
        );
      }
      next = secondTry(next, reading.problem, reply.cutOff, model.contextTokens);
    }
  } catch (error) {
    signal.throwIfAborted();
    return failure(messageOf(error));
  }
}

function secondTry(first: ModelRequest, problem: string, cutOff: boolean, contextTokens: number): ModelRequest {
  const fields = fieldsOf(first.schema).join(", ");
  const advice = `Reply with one complete JSON object and nothing else. Its fields are: ${fields}.`;
  const prompt = `${first.prompt}\n\nYour last reply could not be used: ${problem}. ${advice}${cutOff ? " Be brief." : ""}`;
  const room = contextTokens - estimatePromptTokens({ system: first.system, prompt });
  // The same seed could bring the same reply.
  const seed = first.seed + 1;
  if (room < first.maxOutputTokens) return { ...first, seed };
  return { ...first, prompt, seed, maxOutputTokens: Math.min(room, first.maxOutputTokens * (cutOff ? 2 : 1)) };
}

async function read<T>(reply: ModelReply, shape: z.ZodType<T>, schema: JsonSchema): Promise<Reading<T>> {
  if (reply.text.length > MAX_REPLY_CHARACTERS) return { problem: "it was far too long" };
  const refusal = reasonWithheld(reply.text);
  if (refusal) return { problem: `the provider withheld it (${oneLine(refusal, 240)})` };
  const { objects, prose, unfinished } = findObjects(reply.text);
  // At the length limit only a lone, closed object is surely the answer: amid prose it may be a first sketch.
  const alone = objects.length === 1 && prose.replace(/```(json)?/g, "").trim() === "";
  if (unfinished || (reply.cutOff && !alone)) return { problem: "it was cut off before its end" };
  if (objects.length === 0) return { problem: prose.trim() ? "it held no JSON object" : "it was empty" };

  const readings = await Promise.all(objects.map((text) => readObject(text, shape, fieldsOf(schema))));
  const usable = readings.filter((reading) => "value" in reading);
  if (new Set(usable.map(({ value }) => JSON.stringify(value))).size > 1) {
    return { problem: "it held several different answers" };
  }
  return usable[0] ?? (readings.at(-1) as Reading<T>);
}

async function readObject<T>(text: string, shape: z.ZodType<T>, fields: string[]): Promise<Reading<T>> {
  const parsed = await parseLeniently(text);
  if (!isObject(parsed)) return { problem: "it was not valid JSON" };
  if (parsed.type === "object" && isObject(parsed.properties)) return { problem: "it repeated the schema" };
  // A lenient shape would fill `{}` or `{"error": "sorry"}` with its fallbacks and pass that off as an answer.
  const answers = (value: unknown) =>
    isObject(value) && (fields.length === 0 || fields.some((field) => Object.hasOwn(value, field)));
  const wrapped = Object.values(parsed);
  const candidate = [parsed, ...(wrapped.length === 1 ? wrapped : [])].find(answers);
  if (!candidate) return { problem: "it had none of the fields asked for" };
  const result = shape.safeParse(candidate);
  if (result.success) return { value: result.data };
  const issues = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
  return { problem: oneLine(issues.join("; "), 240) };
}

async function parseLeniently(text: string): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    const { jsonrepair } = await import("jsonrepair");
    try {
      return JSON.parse(jsonrepair(text));
    } catch {
      return undefined;
    }
  }
}

function fieldsOf(schema: JsonSchema): string[] {
  return isObject(schema.properties) ? Object.keys(schema.properties) : [];
}

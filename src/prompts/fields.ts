import { z } from "zod";
import { shared } from "./shape-cache.ts";

// Each field tells the server exactly what to produce, and forgives what a server without schemas gets slightly wrong.

const LONGEST_TEXT = 2000;

function tidy(value: unknown): unknown {
  if (!["string", "number", "boolean"].includes(typeof value)) return value;
  return String(value).replace(/\s+/g, " ").trim().toWellFormed();
}

export const text = shared((maxLength: number) => {
  return z.preprocess(tidy, z.string().min(1).max(LONGEST_TEXT).meta({ maxLength }));
});

export const optionalText = shared((maxLength: number) => {
  return z.preprocess((value) => {
    const tidied = tidy(value);
    return typeof tidied === "string" && !/^(none|null|n\/a|없음)\.?$/i.test(tidied)
      ? tidied.slice(0, LONGEST_TEXT)
      : "";
  }, z.string().meta({ maxLength }));
});

function match<Value extends string>(values: readonly Value[], value: unknown): Value | undefined {
  const wanted = String(tidy(value)).toLowerCase();
  return values.find((candidate) => candidate.toLowerCase() === wanted);
}

/** One of some words. With no fallback, anything else makes the reply unusable. */
export const choice = shared(<const Value extends string>(values: readonly Value[], fallback?: Value) => {
  return z.preprocess((value) => match(values, value) ?? fallback, z.enum(values));
});

/** One of some labels, or whatever label a server without schemas lets through. */
export const label = shared((offered: string[]) => {
  return z.preprocess(
    (value) => match(offered, value) ?? tidy(value),
    z.string().min(1).max(300).meta({ enum: offered }),
  );
});

/** Ids out of those that were shown. Any other is dropped: a citation cannot be invented. */
export const ids = shared((shown: string[], maxItems: number, minItems = 0) => {
  return z.preprocess(
    (value) => knownIds(shown, value).slice(0, maxItems),
    z.array(z.enum(shown)).meta({ minItems, maxItems }),
  );
});

function knownIds(shown: string[], value: unknown): string[] {
  const named = [value].flat().flatMap(
    (item) =>
      String(item)
        .toUpperCase()
        .match(/[\p{L}\d]+/gu) ?? [],
  );
  return [...new Set(named)].filter((id) => shown.includes(id));
}

// The schemas of these do not tell what is on offer, so they are the same in every call.

export const idList = shared((shown: string[]) => z.preprocess((value) => knownIds(shown, value), z.array(z.string())));

export const oneOf = shared((values: string[], fallback: string) => {
  return z.preprocess((value) => match(values, value) ?? fallback, z.string());
});

/** One of these labels if it can be, else whatever was said. */
export const likeOneOf = shared((values: string[]) => {
  return z.preprocess((value) => match(values, value) ?? tidy(value ?? ""), z.string());
});

/** It keeps its line breaks, and may be empty. */
export const longText = shared((maxLength: number) => {
  const kept = (value: unknown) =>
    typeof value === "string"
      ? value
          .replace(/^\s*\n/, "")
          .trimEnd()
          .toWellFormed()
      : "";
  return z.preprocess(
    kept,
    z
      .string()
      .max(10 * maxLength)
      .meta({ maxLength }),
  );
});

/** The number of an item, which may come as `claim3`. */
export const ordinal = z.preprocess((value) => Number(/\d+/.exec(String(value))), z.int());

export const numbers = z.preprocess(
  (value) =>
    [value].flat().flatMap(
      (item) =>
        String(item)
          .match(/\d{1,6}/g)
          ?.map(Number) ?? [],
    ),
  z.array(z.int()),
);

export const optionalList = shared(<Item extends z.ZodType>(item: Item, most: number) => {
  return z.preprocess((value) => (Array.isArray(value) ? value.slice(0, most) : (value ?? [])), z.array(item));
});

/** A list with an entry for each of these ids. */
export const entries = shared(<Item extends z.ZodType<{ id: string }>>(keys: string[], item: Item) => {
  const isWhole = (found: { id: string }[]) => keys.every((key) => found.some(({ id }) => id === key));
  return z
    .preprocess((value) => value ?? [], z.array(item))
    .refine(isWhole, `it needs an entry for each of ${keys.join(", ")}`);
});

export const list = shared(<Item extends z.ZodType>(item: Item, minItems: number, maxItems: number) => {
  return z.preprocess(
    (value) => (Array.isArray(value) ? value.slice(0, maxItems) : value),
    z.array(item).meta({ minItems, maxItems }),
  );
});

export const flag = z.preprocess((value) => /^(true|yes)$/i.test(String(value)), z.boolean());

/** NaN and the like read as -1. */
export const wholeNumber = shared((maximum: number) => {
  return z.preprocess(
    (value) => {
      const number = Math.round(Number.parseFloat(String(value)));
      return number >= 0 && number <= maximum ? number : -1;
    },
    z.int().meta({ minimum: 0, maximum }),
  );
});

/** A field that exists only when there is something to put in it: an empty enum is no valid schema. */
export function when<Shape extends z.ZodRawShape>(wanted: boolean, shape: () => Shape) {
  return (wanted ? shape() : {}) as { [Key in keyof Shape]: z.ZodOptional<Shape[Key]> };
}

export const object = shared(<Shape extends z.ZodRawShape>(fields: Shape) => z.object(fields));

export function keyed<Field extends z.ZodType>(keys: string[], field: (key: string) => Field) {
  return object(Object.fromEntries(keys.map((key) => [key, field(key)])));
}

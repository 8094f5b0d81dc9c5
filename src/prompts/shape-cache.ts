import { LRUCache } from "lru-cache";
import { z } from "zod";

const MOST_SHAPES = 2000;

const serials = new WeakMap<z.ZodType, number>();
let lastSerial = 0;

function serialOf(_key: string, value: unknown): unknown {
  if (!(value instanceof z.ZodType)) return value;
  if (!serials.has(value)) serials.set(value, ++lastSerial);
  return serials.get(value);
}

/**
 * Makes equal arguments give the very same shape. Building one, compiling its parser and writing its JSON Schema
 * would otherwise be a quarter of the work of a batch.
 */
export function shared<Build extends (...parts: never[]) => z.ZodType>(build: Build): Build {
  const built = new LRUCache<string, z.ZodType>({ max: MOST_SHAPES });
  const reuse = (...parts: never[]) => {
    const key = JSON.stringify(parts, serialOf);
    const shape = built.get(key) ?? build(...parts);
    built.set(key, shape);
    return shape;
  };
  return reuse as Build;
}

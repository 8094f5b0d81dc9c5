import { hash } from "node:crypto";
import type { Entry } from "./events.ts";

/** A replacer could do this, but would keep `JSON.stringify` off its fast path. */
function withSortedKeys(value: unknown): unknown {
  if (value === null || typeof value !== "object" || ("toJSON" in value && typeof value.toJSON === "function"))
    return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  const keys = Object.keys(value).sort();
  // A plain object is quicker, but would swallow that key.
  const sorted: Record<string, unknown> = keys.includes("__proto__") ? Object.create(null) : {};
  for (const key of keys) sorted[key] = withSortedKeys((value as Record<string, unknown>)[key]);
  return sorted;
}

/** SHA-256 of a value's JSON, whatever the order of its keys. */
export function hashOf(value: unknown): string {
  return hash("sha256", JSON.stringify(withSortedKeys(value)));
}

export function hashEntry(previousHash: string | undefined, { seq, at, event }: Omit<Entry, "hash">): string {
  return hashOf({ previousHash: previousHash ?? "", seq, at, event });
}

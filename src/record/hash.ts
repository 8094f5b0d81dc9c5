import { createHash } from "node:crypto";
import type { Entry } from "./events.ts";

function sortKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** SHA-256 of a value's JSON, whatever the order of its keys. */
export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value, sortKeys)).digest("hex");
}

export function hashEntry(previousHash: string | undefined, { seq, at, event }: Omit<Entry, "hash">): string {
  return hashOf({ previousHash: previousHash ?? "", seq, at, event });
}

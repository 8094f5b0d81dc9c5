// When what a run read earlier can no longer pass for fresh.

import type { Evidence } from "../evidence/evidence.ts";
import { hashOf } from "../record/hash.ts";
import { type Note, note } from "../record/notes.ts";
import type { Setup } from "../record/parts.ts";
import { listed } from "./intake.ts";
import type { Inputs } from "./stored.ts";

const KEPT_FOR_MS = 7 * 24 * 3_600_000;
/** Every run stores these, so more documents than this count as one. */
const MOST_TOLD_APART = 100;
const ALL = "";

export function hasExpired(madeAt: string): boolean {
  return Date.now() - Date.parse(madeAt) >= KEPT_FOR_MS;
}

/** The state of the user's documents, small enough to keep with each run. */
export function versionsOf({ digests = [] }: Evidence, asOne = digests.length > MOST_TOLD_APART): [string, string][] {
  return asOne ? [[ALL, hashOf(digests.map(String).sort())]] : digests;
}

/** What a run that is resumed must say of the steps that it takes over. */
export function staleNotes(setup: Setup, startedAt: string, inputs: Inputs | null, evidence: Evidence): Note[] {
  const before = new Map(inputs?.versions);
  const now = new Map(inputs?.versions && versionsOf(evidence, before.has(ALL)));
  const changed = [...new Set([...before.keys(), ...now.keys()])].filter((name) => before.get(name) !== now.get(name));
  return [
    ...(changed.length > 0 ? [note("source-changed", listed(changed.includes(ALL) ? setup.sources : changed))] : []),
    ...(setup.recipients.queries.length > 0 && hasExpired(startedAt) ? [note("searches-old", setup.today)] : []),
  ];
}

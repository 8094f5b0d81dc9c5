import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { decode } from "../evidence/parse/decode.ts";
import { toResult } from "../protocols/check/result.ts";
import type { CheckReport } from "../protocols/check/result-schema.ts";
import { messageOf, RunError, UsageError } from "../record/errors.ts";
import { Entry } from "../record/events.ts";
import { apply, fold } from "../record/fold.ts";
import { FORMAT_VERSION, type State } from "../record/state.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { readFinished } from "../run/stored.ts";
import type { Store } from "../store/store.ts";

const MOST_BYTES = 200_000_000;
const CURE = "`colosseum export ID` writes one.";

/** A whole run as one JSON value. */
export type Portable = (Verdict | CheckReport) & { events: Entry[] };

/** A finished run. Its state and verdict always come from its events. */
export interface LoadedRun {
  entries: Entry[];
  state: State;
  verdict: Verdict | CheckReport;
  /** A file's JSON as it was written, which only `verify` looks at. */
  stated?: { formatVersion: number };
}

const Envelope = z.object({ formatVersion: z.number(), id: z.string(), events: z.unknown().optional() });

export function toPortable(entries: Entry[]): Portable {
  return { ...toResult(fold(entries)), events: entries };
}

/** Reads a parsed export. What is no export is a `UsageError`; one that is damaged is a `RunError`. */
export function fromPortable(json: unknown, name: string): LoadedRun {
  const envelope = Envelope.safeParse(json);
  if (!envelope.success) throw new UsageError(`${name} is not an exported run. ${CURE}`);
  const { events, formatVersion } = envelope.data;
  if (formatVersion > FORMAT_VERSION)
    throw new UsageError(
      `${name} has format ${formatVersion}, and this Colosseum reads up to ${FORMAT_VERSION}. Update Colosseum.`,
    );
  if (events === undefined)
    throw new UsageError(`${name} has no events; --json prints the verdict alone. Use \`colosseum export ID\`.`);

  const damaged = (cause: string) =>
    new RunError(`${name} is damaged: ${cause.replace(/\.$/, "")}. Export the run again.`);
  const parsed = z.array(Entry).safeParse(events);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw damaged(`${z.core.toDotPath(["events", ...(issue?.path ?? [])])} is wrong (${issue?.message.slice(0, 100)})`);
  }
  const entries = parsed.data;
  let index = 0;
  try {
    const state = fold(entries.slice(0, 1));
    for (const entry of entries.slice(1)) {
      index++;
      apply(state, entry);
      if (Number.isNaN(state.elapsedMs)) throw new Error("Its time is no date.");
    }
    return { entries, state, verdict: toResult(state), stated: json as typeof envelope.data };
  } catch (error) {
    throw damaged(`events[${index}] does not fit the others. ${messageOf(error)}`);
  }
}

export async function readPortable(path: string): Promise<LoadedRun> {
  const tooLarge = new UsageError(`${path} is over ${MOST_BYTES / 1e6} MB, too large for an exported run.`);
  let bytes: Buffer;
  try {
    if (statSync(path).size > MOST_BYTES) throw tooLarge;
    // A pipe has no size to go by.
    bytes = await buffer(createReadStream(path, { end: MOST_BYTES }));
  } catch (error) {
    if (error === tooLarge) throw error;
    const causes: Record<string, string> = { ENOENT: "there is no such file", EISDIR: "it is a folder" };
    const cause = causes[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
    throw new UsageError(`Cannot read ${path}: ${cause}. Name a file that \`colosseum export\` wrote.`);
  }
  if (bytes.length > MOST_BYTES) throw tooLarge;

  const text = await decode(bytes, "text");
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may be anything.
    throw new UsageError(`${path} is not JSON, or is cut off, so it is not an exported run. ${CURE}`);
  }
  return fromPortable(json, path);
}

/** An id has no dot and no slash. A bare word is a file only if there is one of that name. */
export function namesFile(idOrFile: string): boolean {
  return /[./\\]/.test(idOrFile) || (/^[\w-]{1,100}$/.test(idOrFile) && isFile(idOrFile));
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Only for a user of this machine: it opens any path that it is given. */
export async function loadRun(store: Store, idOrFile: string): Promise<LoadedRun> {
  if (namesFile(idOrFile)) return readPortable(idOrFile);
  const { entries, state } = await readFinished(store, idOrFile);
  return { entries, state, verdict: toResult(state) };
}

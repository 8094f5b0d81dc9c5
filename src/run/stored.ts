import { UsageError } from "../record/errors.ts";
import type { Entry } from "../record/events.ts";
import { fold } from "../record/fold.ts";
import type { Document, Setup } from "../record/parts.ts";
import type { State } from "../record/state.ts";
import type { Store } from "../store/store.ts";

/** What a run needs in order to be resumed or followed up, and that an export must not carry. */
export interface Inputs {
  /** The folder that the run's sources are relative to. */
  cwd: string;
  baseUrl: string | null;
  attachments: Document[];
  /** The sources as they were given, when a URL among them holds a login. The journal has them without it. */
  sourcesWithLogins?: string[];
  /** The name of its sources' index, which goes with the last run that used it. */
  index?: string | null;
  /** Its documents as they were at the start, so that a resume can tell what has changed. */
  versions?: [name: string, digest: string][];
}

export function sourcesToOpen(setup: Pick<Setup, "sources">, inputs: Inputs): string[] {
  return inputs.sourcesWithLogins ?? setup.sources;
}

export async function readEntries(store: Store, id: string): Promise<Entry[]> {
  return (await store.rows(id)) as Entry[];
}

/** Null for a run that was imported. */
export async function readInputs(store: Store, id: string): Promise<Inputs | null> {
  return (await store.inputs(id)) as Inputs | null;
}

/** A finished run, by its id or the start of it. */
export async function readFinished(store: Store, idOrPrefix: string): Promise<{ entries: Entry[]; state: State }> {
  const { id, status } = await store.find(idOrPrefix);
  const entries = await readEntries(store, id);
  const state = fold(entries);
  if (status === "finished") return { entries, state };
  if (status === "running" || status === "queued")
    throw new UsageError(`Run ${id} has no verdict yet; it is ${status}.`);
  const cause = state.failure ? `failed (${state.failure})` : "was interrupted";
  throw new UsageError(`Run ${id} ${cause} and has no verdict. \`colosseum resume ${id}\` goes on with it.`);
}

/** A run's setup as it now stands, with what its resumes have changed. */
export async function readSetup(store: Store, id: string): Promise<Setup> {
  const entries = await readEntries(store, id);
  return fold(entries.filter(({ event }, index) => index === 0 || event.type === "amended")).setup;
}

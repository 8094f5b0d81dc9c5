import { indexName, removeIndex } from "../evidence/documents/index-file.ts";
import { isUrl } from "../evidence/text/kinds.ts";
import type { Store } from "../store/store.ts";
import type { Settings } from "./settings.ts";
import { readInputs, readSetup } from "./stored.ts";

/** Where `eval` keeps the answers that its baselines gave beside a run. */
export const baselinesKey = (id: string) => `baselines ${id}`;

/** The name of the index of these sources, if they have one. */
export function indexOf(sources: string[], cwd: string): string | null {
  const paths = sources.filter((source) => !isUrl(source));
  return paths.length > 0 ? indexName(paths, cwd) : null;
}

async function indexUsedBy(store: Store, id: string): Promise<string | null> {
  const inputs = await readInputs(store, id);
  if (!inputs) return null;
  return inputs.index === undefined ? indexOf((await readSetup(store, id)).sources, inputs.cwd) : inputs.index;
}

/** Deletes a run with what was kept for it. The last run over some sources takes their index with it. */
export async function deleteRun({ store, settings }: { store: Store; settings: Settings }, id: string): Promise<void> {
  // A run that is too damaged to read can still be deleted.
  const usedBy = (run: string) => indexUsedBy(store, run).catch(() => null);
  const index = await usedBy(id);
  if ((await store.recall(baselinesKey(id))) !== null) await store.remember(baselinesKey(id), "[]");
  await store.delete(id);
  if (index === null) return;
  for (const other of await store.list({ limit: 2 ** 31 - 1 })) if ((await usedBy(other.id)) === index) return;
  removeIndex(settings.home, index);
}

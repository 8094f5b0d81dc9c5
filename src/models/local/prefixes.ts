import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Sequence, Token } from "./library.ts";

/** A shorter common start is quicker to evaluate again than to copy. */
const WORTH_COPYING = 24;
const MAX_SNAPSHOTS = 4;

interface Snapshot {
  contextTokens: Token[];
  path: string;
}

/**
 * Lets one sequence start from what another has evaluated. The library copies state only through files, which
 * also keep a prefix that has proved to be shared after other prompts have taken its sequence.
 */
export class PrefixCache {
  readonly #sequences: Sequence[];
  readonly #folder: string;
  /** Least recently used first. */
  #snapshots: Snapshot[] = [];
  #taken = 0;

  constructor(sequences: Sequence[], folder: string) {
    this.#sequences = sequences;
    this.#folder = folder;
  }

  /** Leaves `target` holding the longest start of `tokens` that is known anywhere, and nothing else. */
  async restore(target: Sequence, tokens: Token[]): Promise<void> {
    const shared = (holder?: { contextTokens: Token[] }) => commonLength(holder?.contextTokens ?? [], tokens);
    const live = this.#sequences.toSorted((a, b) => shared(b) - shared(a))[0];
    let saved = this.#snapshots.toSorted((a, b) => shared(b) - shared(a))[0];
    if (live && shared(live) >= shared(saved) + WORTH_COPYING) saved = (await this.#snapshot(live)) ?? saved;
    if (saved && shared(saved) >= WORTH_COPYING) {
      this.#snapshots = [...this.#snapshots.filter((other) => other !== saved), saved];
      // The risk is a file from another model; this one was written by this context.
      if (shared(saved) >= shared(target) + WORTH_COPYING)
        await target.loadStateFromFile(saved.path, { acceptRisk: true });
    }
    await target.adaptStateToTokens(tokens, false);
    for (const { path } of this.#snapshots.splice(0, this.#snapshots.length - MAX_SNAPSHOTS)) await rm(path);
  }

  async #snapshot(sequence: Sequence): Promise<Snapshot | undefined> {
    const snapshot = { contextTokens: sequence.contextTokens, path: join(this.#folder, `prefix-${this.#taken++}`) };
    try {
      await sequence.saveStateToFile(snapshot.path);
    } catch {
      // A full disk costs speed, not the run.
      await rm(snapshot.path, { force: true });
      return undefined;
    }
    this.#snapshots.push(snapshot);
    return snapshot;
  }
}

function commonLength(a: Token[], b: Token[]): number {
  const firstDifference = a.findIndex((token, index) => token !== b[index]);
  return firstDifference === -1 ? a.length : firstDifference;
}

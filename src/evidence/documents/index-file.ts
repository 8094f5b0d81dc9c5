import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync, readdirSync, realpathSync, rmSync, statSync, utimesSync } from "node:fs";
import { join, resolve } from "node:path";

const UNUSED_DAYS = 30;

const folderIn = (home: string) => join(home, "cache", "sources");
const fileIn = (home: string, name: string, unmasked: boolean) =>
  join(folderIn(home), `${name}${unmasked ? "-unmasked" : ""}.db`);

/** Each set of sources has an index of its own, so that no other document can turn up in a search or sway its ranking. */
export function indexName(sources: string[], cwd: string): string {
  const paths = sources.map((source) => {
    const path = resolve(cwd, source);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() || stats?.isDirectory() ? realpathSync(path) : path;
  });
  return createHash("sha256")
    .update(JSON.stringify([...new Set(paths)].sort()))
    .digest("hex")
    .slice(0, 32);
}

/** An index's file, created if need be. */
export function indexFile(home: string, name: string, unmasked: boolean): string {
  const file = fileIn(home, name, unmasked);
  mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  utimesSync(file, new Date(), new Date());
  removeUnused(folderIn(home));
  return file;
}

export function removeIndex(home: string, name: string): void {
  for (const file of [fileIn(home, name, false), fileIn(home, name, true)])
    for (const suffix of ["", "-journal"]) rmSync(file + suffix, { force: true });
}

/** An index holds a copy of its documents, which should not outlive their use for long. */
function removeUnused(folder: string): void {
  const oldest = Date.now() - UNUSED_DAYS * 24 * 3600 * 1000;
  for (const name of readdirSync(folder)) {
    const used = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (used < oldest) rmSync(join(folder, name), { force: true });
  }
}

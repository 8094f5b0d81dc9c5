import { createHash } from "node:crypto";
import { closeSync, mkdirSync, openSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";

/** Raise it when the tables, the passages or the terms change: an index of another version is rebuilt. */
const VERSION = 4;
const LOCK_WAIT_MS = 60_000;
const UNUSED_DAYS = 30;

const SCHEMA = `
  DROP TABLE IF EXISTS vocabulary;
  DROP TABLE IF EXISTS terms;
  DROP TABLE IF EXISTS chunks;
  DROP TABLE IF EXISTS documents;
  CREATE TABLE documents (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, about TEXT NOT NULL, characters INTEGER NOT NULL);
  CREATE TABLE chunks (id INTEGER PRIMARY KEY, path TEXT NOT NULL, position INTEGER NOT NULL, passages TEXT NOT NULL);
  CREATE INDEX chunks_by_path ON chunks (path, position);
  CREATE VIRTUAL TABLE terms USING fts5 (context, body, tokenize = "ascii tokenchars '.'");
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab (terms, 'row');
  PRAGMA user_version = ${VERSION};`;

/**
 * The index file of these paths, created if need be. Each set of sources has its own, so that no other document can
 * turn up in a search or sway its ranking.
 */
export function indexFile(home: string, paths: string[]): string {
  const folder = join(home, "cache", "sources");
  const key = createHash("sha256").update(JSON.stringify([...new Set(paths)].sort()));
  const file = join(folder, `${key.digest("hex").slice(0, 32)}.db`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  closeSync(openSync(file, "a", 0o600));
  utimesSync(file, new Date(), new Date());
  removeUnused(folder);
  return file;
}

/** An index holds a copy of its documents, which should not outlive their use for long. */
function removeUnused(folder: string): void {
  const oldest = Date.now() - UNUSED_DAYS * 24 * 3600 * 1000;
  for (const name of readdirSync(folder)) {
    const used = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (used < oldest) rmSync(join(folder, name), { force: true });
  }
}

export function openDatabase(file: string): Database.Database {
  const database = new Database(file);
  const isCurrent = () => (database.prepare("PRAGMA user_version").raw().all() as [number][])[0]?.[0] === VERSION;
  try {
    database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = NORMAL`);
    if (!isCurrent()) {
      // Asked again under the lock, as another process may have just built it.
      transact(database, () => isCurrent() || database.exec(SCHEMA));
    }
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function transact<Result>(database: Database.Database, work: () => Result): Result {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // SQLite has rolled back by itself after some errors, such as a full disk.
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(String((error as { code?: unknown } | null)?.code));
}

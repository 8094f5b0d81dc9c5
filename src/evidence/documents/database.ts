import type Database from "libsql";
import { connectSqlite } from "../../common/libsql.ts";

/** Raise it when the tables, the passages, the terms or the masking change: an index of another version is rebuilt. */
const VERSION = 7;
const LOCK_WAIT_MS = 60_000;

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

export function openDatabase(file: string): Database.Database {
  const database = connectSqlite(file);
  const isCurrent = () => (database.prepare("PRAGMA user_version").raw().all() as [number][])[0]?.[0] === VERSION;
  try {
    database.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = NORMAL`);
    if (!isCurrent()) {
      // Asked again under the lock, as another process may have just built it.
      transact(database, () => isCurrent() || database.exec(SCHEMA));
      // A dropped table stays in the file, and may hold what is now masked.
      database.exec("VACUUM");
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

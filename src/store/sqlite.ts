import { chmodSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from "kysely";
import type Libsql from "libsql";
import { connectSqlite } from "../common/libsql.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import { codeOf } from "./codes.ts";
import type { Backend, Tables } from "./database.ts";
import { refuseNewer } from "./migrations.ts";
import { blankUnusedSpace, emptyLog } from "./sqlite-scrub.ts";

/** SQLite blocks the event loop while it waits for a lock, so longer waits are left to `Database.run`. */
const BLOCKING_WAIT_MS = 10;
const MAX_CACHED_STATEMENTS = 300;
const FIND_FORMAT_TABLE = "select 1 from sqlite_master where name = 'store_format'";

/** A deferred transaction that reads and then writes fails if another process wrote in between. */
const TRANSACTION_CONTROL = new Map([
  ["begin", "begin immediate"],
  ["commit", "commit"],
  ["rollback", "rollback"],
]);

export function sqliteFile(home: string): Backend {
  const folder = resolve(home, "store");
  const file = join(folder, "runs.db");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!createPrivately(file)) refuseNewer(peekFormat(file));
    const { mode } = statSync(folder);
    if (mode & 0o077) chmodSync(folder, mode & 0o700);
    return { ...sqlite(file), scrubs: [() => blankUnusedSpace(file), emptyLog] };
  } catch (error) {
    throw error instanceof UsageError ? error : new UsageError(explain(error, file));
  }
}

/** SQLite gives its side files this file's mode. An existing file is not opened: closing it would drop our locks. */
function createPrivately(file: string): boolean {
  try {
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Read-only, because merely closing a writable connection folds the write-ahead log into the file. */
function peekFormat(file: string): number {
  const connection = connectSqlite(`${pathToFileURL(file)}?mode=ro`, { timeout: 2000 });
  try {
    if (connection.prepare(FIND_FORMAT_TABLE).all().length === 0) return 0;
    return Number(connection.prepare("select version from store_format").pluck().all()[0]);
  } catch (error) {
    if (isDamage(error)) throw error;
    // Locked, or awaiting recovery from a crash: the migration checks the format again.
    return 0;
  } finally {
    connection.close();
  }
}

export function sqlite(file: string): Backend {
  const connection = connectSqlite(file, { timeout: BLOCKING_WAIT_MS });
  const queries = new Kysely<Tables>({ dialect: new SqliteDialect({ database: adapt(connection) }) });
  return {
    queries,
    now: sql`(unixepoch('subsec') * 1000)`,
    forUpdate: sql``,
    text: sql`text`,
    findFormatTable: sql.raw(FIND_FORMAT_TABLE),
    lockSchema: sql`select 1`,
    idAmong: (ids) => sql`id in (select value from json_each(${JSON.stringify(ids)}))`,
    isTransient: (error) => /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(codeOf(error)),
    explain: (error) => explain(error, file),
    scrubs: [],
  };
}

/** Sets the connection up on first use, where a lock is retried, and reuses prepared statements. */
function adapt(connection: Libsql.Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>();
  let isSetUp = false;
  const prepare = (text: string): SqliteStatement => {
    const control = TRANSACTION_CONTROL.get(text);
    if (!control) return connection.prepare(text) as SqliteStatement;
    const run = () => {
      connection.exec(control);
      return { changes: 0, lastInsertRowid: 0 };
    };
    return { reader: false, run, all: () => [], iterate: () => [].values() };
  };
  return {
    get inTransaction() {
      return connection.open && connection.inTransaction;
    },
    prepare(text) {
      if (!connection.open) throw new Error("it is closed");
      if (!isSetUp)
        connection.exec("pragma journal_mode = wal; pragma synchronous = normal; pragma secure_delete = on");
      isSetUp = true;
      if (statements.size > MAX_CACHED_STATEMENTS) statements.clear();
      const statement = statements.get(text) ?? prepare(text);
      statements.set(text, statement);
      return statement;
    },
    close() {
      statements.clear();
      connection.close();
    },
  };
}

function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

function explain(error: unknown, file: string): string {
  const cause = messageOf(error);
  if (isDamage(error)) {
    return `The store ${file} is damaged (${cause}); restore its folder from a backup, or move the folder aside to start afresh.`;
  }
  if (codeOf(error).startsWith("SQLITE_BUSY")) {
    return `The store ${file} stays locked (${cause}); end the program that holds it, then try again.`;
  }
  return `Cannot use the store ${file} (${cause}); set COLOSSEUM_HOME to a folder that you can write and that has room.`;
}

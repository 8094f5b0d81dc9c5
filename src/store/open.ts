import { messageOf, UsageError } from "../record/errors.ts";
import { type Backend, Database } from "./database.ts";
import { migrate } from "./migrations.ts";
import { sqlStore } from "./sql-store.ts";
import type { Store } from "./store.ts";

/** Short, because a server that is not there at the start is most often a wrong address. */
const CONNECT_MS = 3000;

/** The store in PostgreSQL if there is a `databaseUrl`, else in a SQLite file below `home`. */
export async function openStore(options: { home: string; databaseUrl?: string | undefined }): Promise<Store> {
  if (options.databaseUrl) return open((await import("./postgres.ts")).postgres(options.databaseUrl), CONNECT_MS);
  return open((await import("./sqlite.ts")).sqliteFile(options.home));
}

/** A store that writes nothing to disk, and is gone when closed. */
export async function memoryStore(): Promise<Store> {
  return open((await import("./sqlite.ts")).sqlite(":memory:"));
}

async function open(backend: Backend, connectMs?: number): Promise<Store> {
  const database = new Database(backend);
  try {
    await migrate(database, connectMs);
  } catch (error) {
    await database.close();
    throw new UsageError(messageOf(error));
  }
  return sqlStore(database);
}

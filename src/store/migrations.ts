import { sql } from "kysely";
import { UsageError } from "../record/errors.ts";
import type { Backend, Database, Queries } from "./database.ts";

/** Migration N takes a store from format N - 1 to N. Add to the end; never edit one that was released. */
export const MIGRATIONS: ((queries: Queries, backend: Backend) => Promise<void>)[] = [
  async ({ schema }, { text }) => {
    await schema
      .createTable("runs")
      .addColumn("id", text, (column) => column.primaryKey())
      .addColumn("created_at", text, (column) => column.notNull())
      .addColumn("status", text, (column) => column.notNull())
      .addColumn("holder", text)
      .addColumn("beat_at", "double precision", (column) => column.notNull())
      .addColumn("token", text)
      .addColumn("cancelled", "integer", (column) => column.notNull())
      .addColumn("for_workers", "integer", (column) => column.notNull())
      .addColumn("origin", text, (column) => column.notNull())
      .addColumn("search", text, (column) => column.notNull())
      .addColumn("summary", text, (column) => column.notNull())
      .execute();
    await schema.createIndex("runs_by_age").on("runs").columns(["created_at", "id"]).execute();
    await schema.createIndex("runs_by_holder").on("runs").column("holder").where("holder", "is not", null).execute();
    await schema
      .createIndex("runs_for_workers")
      .on("runs")
      .column("created_at")
      .where(sql.ref("for_workers"), "=", 1)
      .execute();
    await schema
      .createTable("journal")
      .addColumn("run_id", text, (column) => column.notNull())
      .addColumn("seq", "integer", (column) => column.notNull())
      .addColumn("body", text, (column) => column.notNull())
      .addPrimaryKeyConstraint("journal_key", ["run_id", "seq"])
      .execute();
    await schema
      .createTable("inputs")
      .addColumn("run_id", text, (column) => column.primaryKey())
      .addColumn("body", text, (column) => column.notNull())
      .execute();
    await schema
      .createTable("remembered")
      .addColumn("key", text, (column) => column.primaryKey())
      .addColumn("value", text, (column) => column.notNull())
      .execute();
  },
];

export const STORE_FORMAT = MIGRATIONS.length;

export function refuseNewer(version: number, newest = STORE_FORMAT): void {
  if (version > newest) {
    throw new UsageError(
      `The store has format ${version}, and this Colosseum knows formats up to ${newest}; upgrade Colosseum.`,
    );
  }
}

async function formatOf(queries: Queries, backend: Backend, newest: number): Promise<number> {
  if ((await backend.findFormatTable.execute(queries)).rows.length === 0) return 0;
  const { version } = await queries.selectFrom("store_format").select("version").executeTakeFirstOrThrow();
  refuseNewer(version, newest);
  return version;
}

/** Brings the store up to date in one transaction. A store that is up to date is only read. */
export async function migrate(database: Database, connectMs?: number, migrations = MIGRATIONS): Promise<void> {
  const newest = migrations.length;
  const { backend } = database;
  if ((await database.run((queries) => formatOf(queries, backend, newest), connectMs)) === newest) return;
  await database.transact(async (queries) => {
    await backend.lockSchema.execute(queries);
    const version = await formatOf(queries, backend, newest);
    if (version === 0) {
      await queries.schema.createTable("store_format").addColumn("version", "integer").execute();
      await queries.insertInto("store_format").values({ version }).execute();
    }
    for (const migration of migrations.slice(version)) await migration(queries, backend);
    await queries.updateTable("store_format").set({ version: newest }).execute();
  });
}

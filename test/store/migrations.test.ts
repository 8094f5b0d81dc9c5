import { expect, onTestFinished, test } from "vitest";
import { MIGRATIONS, migrate, STORE_FORMAT } from "../../src/store/migrations.ts";
import { KINDS, place, row, run } from "./places.ts";

const addTable = ({ schema }) => schema.createTable("later").addColumn("id", "integer").execute();
const fail = () => Promise.reject(new Error("It broke halfway."));

test.each(KINDS)("an older store on %s gets each later migration once, or none of them", async (kind) => {
  const here = await place(kind);
  await (await here.open()).create(run("a"), [row(1)]);
  const database = here.connect();
  onTestFinished(() => database.close());
  const rowsOf = (table) => database.run((queries) => queries.selectFrom(table).selectAll().execute());

  await expect(migrate(database, undefined, [...MIGRATIONS, addTable, fail])).rejects.toThrow(/halfway/);
  expect(await rowsOf("store_format")).toEqual([{ version: STORE_FORMAT }]);

  // Making the table a second time would fail.
  await migrate(database, undefined, [...MIGRATIONS, addTable]);
  await migrate(database, undefined, [...MIGRATIONS, addTable]);
  expect(await rowsOf("store_format")).toEqual([{ version: STORE_FORMAT + 1 }]);
  expect(await rowsOf("later")).toEqual([]);
  expect(await rowsOf("journal")).toMatchObject([{ run_id: "a", seq: 1 }]);
});

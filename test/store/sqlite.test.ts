import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { STORE_FORMAT } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open.ts";
import { FINISHED, place, row, run, scratchHome, storeFiles } from "./places.ts";

function plant(home: string, files: Record<string, Buffer>): void {
  mkdirSync(join(home, "store"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(home, "store", name), bytes);
}

test.skipIf(process.platform === "win32")("only the user can read the store", async () => {
  const home = join(scratchHome(), "new ?#% 집");
  await (await openStore({ home })).close();
  const store = await openStore({ home });
  await store.create(run("a"), [row(1)]);
  const mode = (...path: string[]) => statSync(join(home, ...path)).mode & 0o777;
  expect([mode(), mode("store")]).toEqual([0o700, 0o700]);
  const modes = Object.fromEntries(readdirSync(join(home, "store")).map((name) => [name, mode("store", name)]));
  expect(modes).toEqual({ "runs.db": 0o600, "runs.db-shm": 0o600, "runs.db-wal": 0o600 });
  await store.close();
});

test("a newer store is untouched, even by a process that ends, and even if its format is still in the log", async () => {
  const source = await place("SQLite");
  await source.open();
  await source.tamper((queries) =>
    queries
      .updateTable("store_format")
      .set({ version: STORE_FORMAT + 1 })
      .execute(),
  );
  const { "runs.db-shm": _, ...files } = storeFiles(source.home);
  const copy = await place("SQLite");
  plant(copy.home, files);
  await expect(copy.open()).rejects.toThrow(/upgrade/);
  expect(await copy.spawn("refused").exited).toBe(2);
  expect(files["runs.db-wal"]?.length).toBeGreaterThan(0);
  for (const [name, bytes] of Object.entries(files)) expect(storeFiles(copy.home)[name]?.equals(bytes)).toBe(true);
});

test("a damaged file is named and left as it is", async () => {
  const files = { "runs.db": Buffer.from("not a database ".repeat(500)) };
  const home = scratchHome();
  plant(home, files);
  await expect(openStore({ home })).rejects.toThrow(/runs\.db is damaged.*move/);
  expect(storeFiles(home)).toEqual(files);
});

test("a home that cannot be written names the cure", async () => {
  const home = join(scratchHome(), "file");
  writeFileSync(home, "");
  await expect(openStore({ home })).rejects.toThrow(/COLOSSEUM_HOME/);
});

test("deleted runs leave no trace in the files, while another store has them open", async () => {
  const here = await place("SQLite");
  const [store] = [await here.open(), await here.open()];
  const ids = fc.sample(fc.uuid(), { seed: 1, numRuns: 80, unbiased: true });
  const sizes = fc.sample(fc.nat(60), { seed: 2, numRuns: 997, unbiased: true });
  let turn = 0;
  const text = (id: string) => `${id} `.repeat(1 + (sizes[turn++ % sizes.length] ?? 0) * (turn % 50 ? 1 : 20) * 0.3);
  for (const id of ids) await store.create(run(id, text(id)), []);
  await Promise.all(
    ids.map(async (id) => {
      const lease = await store.lease(id);
      for (let seq = 1; seq < 15; seq++) await lease.append(row(seq, text(id)));
      await lease.release({ ...FINISHED, answer: text(id) });
    }),
  );
  const journals = new Map(await Promise.all(ids.map(async (id) => [id, await store.rows(id)] as const)));
  const isOnDisk = (id: string) => Object.values(storeFiles(here.home)).some((bytes) => bytes.includes(id));
  for (const id of ids.toSorted()) {
    expect(isOnDisk(id)).toBe(true);
    expect(await store.rows(id)).toEqual(journals.get(id));
    await store.delete(id);
    expect(isOnDisk(id)).toBe(false);
    expect((await here.tamper((queries) => sql`pragma integrity_check`.execute(queries))).rows).toEqual([
      { integrity_check: "ok" },
    ]);
  }
});

test("appends and other deletes wait while a delete goes through the file", async () => {
  const store = await (await place("SQLite")).open();
  for (const id of ["a", "b", "c"]) await store.create(run(id), [row(1, "x".repeat(5_000_000))]);
  const lease = await store.lease("a");
  let isDeleting = true;
  let seq = 1;
  const deleting = Promise.all([store.delete("b"), store.delete("c")]).finally(() => {
    isDeleting = false;
  });
  while (isDeleting) await lease.append(row(++seq));
  await deleting;
  expect(await store.rows("a", 1)).toHaveLength(seq - 1);
  expect(await store.list()).toHaveLength(1);
});

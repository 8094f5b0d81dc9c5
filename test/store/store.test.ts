import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UsageError } from "../../src/record/errors.ts";
import { STORE_FORMAT } from "../../src/store/migrations.ts";
import { memoryStore } from "../../src/store/open.ts";
import { FINISHED, KINDS, place, row, rowsUpTo, run } from "./places.ts";

describe.each(KINDS)("on %s", (kind) => {
  const open = async () => (await place(kind)).open();

  test("a run outlives the store that wrote it", async () => {
    const here = await place(kind);
    const first = await here.open();
    await first.create(run("a"), rowsUpTo(250), FINISHED);
    await first.close();
    await expect(first.list()).rejects.toThrow(/closed/);
    const second = await here.open();
    expect(await second.find("a")).toEqual({ ...run("a"), ...FINISHED });
    expect(await second.rows("a")).toEqual(rowsUpTo(250));
    expect(await second.rows("a", 249)).toEqual([row(250)]);
  });

  test("events, questions and remembered values come back as the same text", async () => {
    const store = await open();
    const odd = "nul \0 lone \ud800 \udfff 한글 😀 \\u0000 '\"";
    const events = [{ z: 1, a: { [odd]: odd, big: 1e21 } }, ...fc.sample(fc.jsonValue(), { seed: 1, numRuns: 200 })];
    const rows = events.map((event, index) => row(index + 1, event));
    await store.create(run("a", odd), rows, { ...FINISHED, answer: odd });
    expect(JSON.stringify(await store.rows("a"))).toBe(JSON.stringify(rows));
    expect(await store.find("a")).toMatchObject({ question: odd, answer: odd });
    const key = odd.repeat(1000);
    expect(await store.recall(key)).toBeNull();
    await store.remember(key, "first");
    await store.remember(key, odd);
    expect(await store.recall(key)).toBe(odd);
  });

  test("create refuses a taken id, a malformed id and a gap, and stores nothing of them", async () => {
    const store = await open();
    await store.create(run("a"), [row(1)]);
    await expect(store.create(run("a"), rowsUpTo(2))).rejects.toThrow(/already stored/);
    await expect(store.create(run("b\0"), [])).rejects.toThrow(UsageError);
    await expect(store.create(run("c"), [row(2)])).rejects.toThrow(/gaps/);
    expect(await store.list()).toMatchObject([{ id: "a", status: "queued" }]);
    expect(await store.rows("a")).toEqual([row(1)]);
  });

  test("find takes an id or a unique prefix, and nothing else", async () => {
    const store = await open();
    for (const id of ["ab", "abc", "xyz"]) await store.create(run(id), []);
    expect((await store.find("ab")).id).toBe("ab");
    expect((await store.find("x")).id).toBe("xyz");
    await expect(store.find("a")).rejects.toThrow(/Several runs/);
    for (const id of ["", "%", "_b", "X", "\0"]) {
      for (const method of ["find", "rows", "lease", "cancel", "requeue", "delete"] as const) {
        await expect(store[method](id)).rejects.toThrow(/no run.*colosseum list/);
      }
    }
  });

  test("list pages from the newest, through runs of the same moment", async () => {
    const store = await open();
    for (const [id, year] of Object.entries({ a: 2023, b: 2022, c: 2022, d: 2021 })) {
      await store.create(run(id, "Why?", `${year}-01-01T00:00:00.000Z`), []);
    }
    expect(await store.list({ limit: 2 })).toMatchObject([{ id: "a" }, { id: "c" }]);
    expect(await store.list({ before: "c" })).toMatchObject([{ id: "b" }, { id: "d" }]);
    await expect(store.list({ limit: -1 })).rejects.toThrow(UsageError);
  });

  test("search finds every word in the question or the answer, and takes any text as text", async () => {
    const store = await open();
    await store.create(run("en", "Is the CAFÉ 100% snake_case!"), []);
    await store.create(run("ko", "서울은 한국의 수도인가?"), []);
    await (await store.lease("ko")).release({ ...FINISHED, answer: "그렇다, Seoul is" });
    const found = async (search: string) => (await store.list({ search })).map(({ id }) => id);
    for (const search of ["café the", "%", "_", "!"]) expect(await found(search)).toEqual(["en"]);
    for (const search of ["수도", "서울 seoul", "한국".normalize("NFD")]) expect(await found(search)).toEqual(["ko"]);
    for (const search of ["café 서울", "' or 1=1 --", '"*', "\\", "x\0y"]) expect(await found(search)).toEqual([]);
    expect(await found(" ")).toEqual(["ko", "en"]);
    await expect(found("a ".repeat(101))).rejects.toThrow(/shorten/);
  });

  test("delete removes one run, but not while it is held", async () => {
    const store = await open();
    for (const id of ["a", "b"]) await store.create(run(id), rowsUpTo(2));
    const lease = await store.lease("a");
    await expect(store.delete("a")).rejects.toThrow(/still running/);
    await lease.release(FINISHED);
    await store.delete("a");
    await store.create(run("a"), []);
    expect(await store.rows("a")).toEqual([]);
    expect(await store.rows("b")).toEqual(rowsUpTo(2));
  });

  test("a newer format is refused", async () => {
    const here = await place(kind);
    await here.open();
    await here.tamper((queries) =>
      queries
        .updateTable("store_format")
        .set({ version: STORE_FORMAT + 1 })
        .execute(),
    );
    await expect(here.open()).rejects.toMatchObject({ name: "UsageError", message: expect.stringMatching(/upgrade/) });
  });
});

test("memory stores work and share nothing", async () => {
  const [one, other] = [await memoryStore(), await memoryStore()];
  await one.create(run("a"), [row(1)]);
  await (await one.lease("a")).release(FINISHED, [row(2)]);
  expect(await one.rows("a")).toEqual(rowsUpTo(2));
  expect(await other.list()).toEqual([]);
  await one.delete("a");
  await Promise.all([one.close(), other.close()]);
});

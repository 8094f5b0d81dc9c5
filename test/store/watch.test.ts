import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { FINISHED, KINDS, place, row, rowsUpTo, run, watchAll } from "./places.ts";

describe.each(KINDS)("on %s", (kind) => {
  async function queued(rows = 0) {
    const here = await place(kind);
    const store = await here.open();
    await store.create(run("a"), rowsUpTo(rows));
    return { here, store };
  }

  test("watchers that join at any moment see each row once, the last ones too", async () => {
    const { store } = await queued();
    const watchers = [watchAll(store, "a")];
    const lease = await store.lease("a");
    for (const next of rowsUpTo(20)) {
      watchers.push(watchAll(store, "a"));
      await lease.append(next);
    }
    await lease.release(FINISHED, [row(21), row(22)]);
    for (const seen of await Promise.all(watchers)) expect(seen).toEqual(rowsUpTo(22));
    expect(await watchAll(store, "a", 21)).toEqual([row(22)]);
  });

  test("100 watchers follow another process", async () => {
    const { here, store } = await queued();
    const child = here.spawn("debate");
    await child.said();
    const watchers = Array.from({ length: 100 }, () => watchAll(store, "a"));
    child.go();
    for (const seen of await Promise.all(watchers)) expect(seen).toEqual(rowsUpTo(50));
  });

  test("a watch ends when the holder is killed", async () => {
    const { here, store } = await queued();
    const child = here.spawn("appendForever");
    const watching = watchAll(store, "a");
    await child.said();
    await child.kill();
    expect(await watching).toContainEqual(row(1));
  });

  test("a waiting watcher keeps its process alive until the run ends", async () => {
    const { here, store } = await queued(1);
    const child = here.spawn("watch");
    await child.said();
    await setTimeout(300);
    await (await store.lease("a")).release(FINISHED, [row(2)]);
    expect(await child.exited).toBe(2);
  });

  test.each(["abort", "cancel", "delete", "close"] as const)("a waiting watch ends on %s", async (way) => {
    const { store } = await queued(1);
    const controller = new AbortController();
    const rows = store.watch("a", 0, controller.signal)[Symbol.asyncIterator]();
    expect((await rows.next()).value).toEqual(row(1));
    const next = rows.next();
    await setTimeout(50);
    await (way === "abort" ? controller.abort() : store[way]("a"));
    expect((await next).done).toBe(true);
  });

  test("an unknown run or a bad row number is refused", async () => {
    const { store } = await queued();
    await expect(watchAll(store, "b")).rejects.toThrow(/no run/);
    await expect(watchAll(store, "a", Number.NaN)).rejects.toThrow(/whole number/);
  });
});

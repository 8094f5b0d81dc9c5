import { describe, expect, test } from "vitest";
import { FINISHED, KINDS, place, row, run, STOPPED } from "./places.ts";

describe.each(KINDS)("on %s", (kind) => {
  async function handedOver() {
    const here = await place(kind);
    const [store, first, second] = [await here.open(), await here.open(), await here.open()];
    await store.create(run("a"), [row(1)]);
    expect(await first.adopt("a")).toBe(false);
    await store.handOver("a");
    return { here, store, first, second, status: async () => (await store.find("a")).status };
  }

  test("one worker adopts a run, and a finished one is owed no more", async () => {
    const { first, second } = await handedOver();
    const adopted = await Promise.all([first.adopt("a"), second.adopt("a"), first.adopt("a")]);
    expect(adopted.filter(Boolean)).toHaveLength(1);
    await (await first.lease("a")).release(FINISHED);
    expect([await second.adopt("a"), await second.adopt("gone")]).toEqual([false, false]);
  });

  test("a run that its worker gives up is queued for the next", async () => {
    const { first, second, status } = await handedOver();
    await first.adopt("a");
    await (await first.lease("a")).release(STOPPED);
    expect([await status(), await second.orphans()]).toEqual(["queued", ["a"]]);
    expect(await second.adopt("a")).toBe(true);
    expect(await first.orphans()).toEqual([]);
  });

  test("a silent worker's run is an orphan, unless it was cancelled", async () => {
    const { here, store, first, second, status } = await handedOver();
    await first.adopt("a");
    expect(await store.orphans()).toEqual([]);
    await here.disguiseHolder({ machine: "elsewhere" }, 61_000);
    expect([await status(), await store.orphans()]).toEqual(["queued", ["a"]]);
    await store.cancel("a");
    expect([await status(), await store.orphans(), await second.adopt("a")]).toEqual(["interrupted", [], false]);
  });

  test("a run that has waited is overdue, since its job may be lost", async () => {
    const { here, store } = await handedOver();
    await here.tamper((queries) => queries.updateTable("runs").set({ beat_at: 0 }).execute());
    expect([await store.overdue(), await store.orphans()]).toEqual([["a"], []]);
  });
});

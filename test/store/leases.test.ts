import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { EXPIRY_MS } from "../../src/store/holder.ts";
import { LeaseEnded } from "../../src/store/store.ts";
import { FINISHED, KINDS, place, row, rowsUpTo, run, STOPPED } from "./places.ts";

describe.each(KINDS)("on %s", (kind) => {
  async function leased() {
    const here = await place(kind);
    const [store, other] = [await here.open(), await here.open()];
    await store.create(run("a"), [row(1)]);
    const status = async () => (await other.find("a")).status;
    return { here, store, other, status, lease: await store.lease("a") };
  }

  test("a run has one holder at a time, until it is finished", async () => {
    const { store, other, lease, status } = await leased();
    await expect(store.lease("a")).rejects.toThrow(/still running/);
    await expect(other.lease("a")).rejects.toThrow(/still running/);
    await expect(other.requeue("a")).rejects.toThrow(/still running/);
    await expect(lease.append(row(3))).rejects.toThrow(/gaps/);
    await lease.release(STOPPED, [row(2)]);
    await expect(lease.append(row(3))).rejects.toThrow(/released/);
    await (await other.lease("a")).release({ ...STOPPED, status: "failed" }, [row(3)]);
    expect(await status()).toBe("failed");
    await (await store.lease("a")).release(FINISHED);
    await expect(store.lease("a")).rejects.toThrow(/finished/);
    await expect(store.requeue("a")).rejects.toThrow(/finished/);
    expect(await store.rows("a")).toEqual(rowsUpTo(3));
  });

  test("hundreds of runs append at once, each in order", async () => {
    const store = await (await place(kind)).open();
    const debate = async (id: string) => {
      await store.create(run(id), []);
      const lease = await store.lease(id);
      await Promise.all([...rowsUpTo(9).map(lease.append), lease.release(FINISHED, [row(10)])]);
      expect(await store.rows(id)).toEqual(rowsUpTo(10));
    };
    await Promise.all(Array.from({ length: 200 }, (_, index) => debate(`run${index}`)));
  });

  test("processes that open a fresh store together share it, and one of them gets the lease", async () => {
    const here = await place(kind);
    const children = ["a", "b", "c", "d", "e", "f"].map((id) => here.spawn("race", id));
    await Promise.all(children.map(({ said }) => said()));
    for (const child of children) child.go();
    const results = await Promise.all(children.map(({ said }) => said()));
    expect(results.sort()).toEqual([...Array(5).fill(expect.stringMatching(/still running/)), "won"]);
    expect(await (await here.open()).list()).toHaveLength(7);
  });

  test("a killed holder loses no acknowledged row, and its run is free at once", async () => {
    const here = await place(kind);
    const store = await here.open();
    await store.create(run("a"), []);
    const child = here.spawn("appendForever");
    while ((await child.said()) < 100);
    expect((await store.find("a")).status).toBe("running");
    await child.kill();
    expect(await store.list()).toMatchObject([{ status: "interrupted" }]);
    await store.lease("a");
    expect((await store.rows("a")).slice(0, 100)).toEqual(rowsUpTo(100));
  });

  test("a queued run whose creator died reads as interrupted", async () => {
    const here = await place(kind);
    const [store, child] = [await here.open(), here.spawn("queue")];
    await child.said();
    expect((await store.find("a")).status).toBe("queued");
    await child.kill();
    expect((await store.find("a")).status).toBe("interrupted");
  });

  test("a silent holder on this machine keeps its run", async () => {
    const { here, status } = await leased();
    await here.disguiseHolder({ store: "busy" }, 5 * EXPIRY_MS);
    expect(await status()).toBe("running");
  });

  test.runIf(process.platform === "linux")("a reused pid holds nothing", async () => {
    const { here, status } = await leased();
    await here.disguiseHolder({ started: "0" }, 0);
    expect(await status()).toBe("interrupted");
  });

  test("a holder elsewhere is judged by its heartbeat, and is fenced off after a takeover", async () => {
    const { here, other, lease, status } = await leased();
    await here.disguiseHolder({ machine: "elsewhere", pid: 2 ** 30 }, 0);
    expect(await status()).toBe("running");
    await here.disguiseHolder({}, 2 * EXPIRY_MS);
    const next = await other.lease("a");
    await expect(lease.append(row(2, "stale"))).rejects.toMatchObject({ why: "lost" });
    await expect(lease.release(FINISHED)).rejects.toThrow(LeaseEnded);
    expect(lease.signal.reason.why).toBe("lost");
    await next.append(row(2));
    expect(await other.rows("a")).toEqual(rowsUpTo(2));
    expect(await status()).toBe("running");
  });

  test("an idle holder learns of a takeover", async () => {
    const { here, other, lease } = await leased();
    const aborted = once(lease.signal, "abort");
    await here.disguiseHolder({ machine: "elsewhere" }, 2 * EXPIRY_MS);
    await other.requeue("a");
    await aborted;
    expect(lease.signal.reason.why).toBe("lost");
  });

  test("an idle holder renews its heartbeat", async () => {
    const { here } = await leased();
    await here.tamper((queries) => queries.updateTable("runs").set({ beat_at: 0 }).execute());
    const read = () => here.tamper((queries) => queries.selectFrom("runs").select("beat_at").executeTakeFirstOrThrow());
    await expect.poll(async () => (await read()).beat_at, { timeout: 30_000, interval: 500 }).toBeGreaterThan(0);
  });

  test("a cancel reaches the holder, which may still write, and is spent by the release", async () => {
    const { other, lease } = await leased();
    await Promise.all([once(lease.signal, "abort"), other.cancel("a")]);
    expect(lease.signal.reason.why).toBe("cancelled");
    await lease.release(STOPPED, [row(2)]);
    expect((await other.lease("a")).signal.aborted).toBe(false);
  });

  test("a run cancelled in the queue stays cancelled until it is requeued", async () => {
    const store = await (await place(kind)).open();
    for (const id of ["a", "b"]) await store.create(run(id), []).then(() => store.cancel(id));
    expect((await store.find("a")).status).toBe("interrupted");
    expect((await store.lease("a")).signal.reason.why).toBe("cancelled");
    await store.requeue("b");
    expect((await store.find("b")).status).toBe("queued");
    expect((await store.lease("b")).signal.aborted).toBe(false);
  });

  test("closing finishes the writes under way and gives the run up", async () => {
    const { store, other, lease, status } = await leased();
    await Promise.all([lease.append(row(2)), store.close()]);
    expect(lease.signal.reason.why).toBe("lost");
    expect(await status()).toBe("interrupted");
    expect(await other.rows("a")).toEqual(rowsUpTo(2));
  });

  test("an open store, a lease and a forgotten watch do not keep a process alive", async () => {
    expect(await (await place(kind)).spawn("walkAway").exited).toBe(0);
  });
});

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { FINISHED, place, row, rowsUpTo, run, SERVER, scratchHome, watchAll } from "./places.ts";

async function listen(onConnection: (socket: Socket) => void): Promise<string> {
  const server = createServer(onConnection).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Stands between a store and the test database, to cut connections at chosen moments. */
async function relay(databaseUrl = "") {
  const [target, url] = [new URL(databaseUrl), new URL(databaseUrl)];
  const clients = new Set<Socket>();
  const faults = { isDown: false, commitsToHide: 0 };
  url.host = await listen((client) => {
    if (faults.isDown) return client.destroy();
    clients.add(client);
    const server = connect(Number(target.port || 5432), target.hostname);
    client
      .on("error", () => {})
      .on("close", () => server.destroy())
      .pipe(server);
    server.on("error", () => {}).on("close", () => client.destroy());
    server.on("data", (bytes) => {
      if (faults.commitsToHide === 0 || !bytes.includes("COMMIT")) return client.write(bytes);
      faults.commitsToHide--;
      return client.destroy();
    });
  });
  async function outage(ms: number) {
    faults.isDown = true;
    for (const client of clients) client.destroy();
    await setTimeout(ms);
    faults.isDown = false;
  }
  return { url: url.href, faults, outage };
}

describe.runIf(SERVER)("on PostgreSQL", () => {
  test("a lease, its appends and a watcher ride out an outage", async () => {
    const here = await place("PostgreSQL");
    const { url, outage } = await relay(here.databaseUrl);
    const [store, other] = [await here.open(url), await here.open(url)];
    await store.create(run("a"), []);
    const [lease, watching] = [await store.lease("a"), watchAll(other, "a")];
    await Promise.all([outage(1000), ...rowsUpTo(5).map(lease.append)]);
    await lease.release(FINISHED);
    expect(await watching).toEqual(rowsUpTo(5));
    expect(lease.signal.aborted).toBe(false);
  });

  test("a write whose commit went unacknowledged is neither an error nor doubled", async () => {
    const here = await place("PostgreSQL");
    const { url, faults } = await relay(here.databaseUrl);
    const store = await here.open(url);
    async function unacknowledged<T>(write: () => Promise<T>): Promise<T> {
      faults.commitsToHide = 1;
      const result = await write();
      expect(faults.commitsToHide).toBe(0);
      return result;
    }
    await unacknowledged(() => store.create(run("a"), [row(1)]));
    const lease = await unacknowledged(() => store.lease("a"));
    await unacknowledged(() => lease.append(row(2)));
    await unacknowledged(() => lease.release(FINISHED, [row(3)]));
    expect(await store.rows("a")).toEqual(rowsUpTo(3));
    await unacknowledged(() => store.delete("a"));
    expect(await store.list()).toEqual([]);
  });
});

test("the password is in no error, even if the server echoes it or the URL is malformed", async () => {
  const fields = Buffer.from("SFATAL\0C28P01\0Mrefused MARKER/1 and MARKER%2F1\0\0");
  const address = await listen((socket) =>
    socket.once("data", () => socket.end(Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]))),
  );
  for (const [databaseUrl, expected] of [
    [`postgres://me:MARKER%2F1@${address}/db`, /refused \*\*\* and \*\*\*/],
    [`postgres://me:MARKER/1@${address}/db`, /malformed/],
    [`mysql://me:MARKER@${address}/db`, /malformed/],
  ] as const) {
    const error = await openStore({ home: scratchHome(), databaseUrl }).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "UsageError", message: expect.stringMatching(expected) });
    expect(inspect(error)).not.toContain("MARKER");
  }
});

import { once } from "node:events";
import { openStore } from "../../src/store/open.ts";

const [options = "", part = "", id = ""] = process.argv.slice(2);
const open = () => openStore(JSON.parse(options));
const run = { id, question: "Is it so?", protocol: "colosseum", createdAt: "2026-01-01T00:00:00.000Z" };
const row = (seq: number) => ({ seq, at: "now", hash: `h${seq}`, event: { n: seq } });
const ending = { status: "finished", outcome: null, confidence: null, answer: null, costUsd: null } as const;

async function say(message: string | number) {
  const answer = once(process, "message");
  process.send?.(message);
  await answer;
}

const parts: Record<string, () => Promise<unknown>> = {
  async refused() {
    process.exitCode = await open().then(
      () => 0,
      () => 2,
    );
  },
  async queue() {
    await (await open()).create(run, []);
    await say("queued");
  },
  async appendForever() {
    const lease = await (await open()).lease(id);
    for (let seq = 1; ; seq++) {
      await lease.append(row(seq));
      process.send?.(seq);
    }
  },
  async debate() {
    const lease = await (await open()).lease(id);
    await say("leased");
    for (let seq = 1; seq < 50; seq++) await lease.append(row(seq));
    await lease.release(ending, [row(50)]);
  },
  async race() {
    await say("ready");
    const store = await open();
    await store.create(run, [row(1)], ending);
    await store.create({ ...run, id: "prize" }, []).catch(() => {});
    await say(await store.lease("prize").then(() => "won", String));
  },
  async walkAway() {
    const store = await open();
    await store.create(run, [row(1)]);
    await store.lease(id);
    await store.watch(id, 0, new AbortController().signal)[Symbol.asyncIterator]().next();
  },
  async watch() {
    let last = 0;
    for await (const { seq } of (await open()).watch(id, 0, new AbortController().signal)) {
      process.send?.(seq);
      last = seq;
    }
    process.exitCode = last;
  },
};

await parts[part]?.();

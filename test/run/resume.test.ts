import { expect, test, vi } from "vitest";
import { loadRun } from "../../src/exports/portable.ts";
import { Interrupted, RunError } from "../../src/record/errors.ts";
import { execute } from "../../src/run/execute.ts";
import { Journal } from "../../src/run/journal.ts";
import { readEntries } from "../../src/run/stored.ts";
import { LeaseEnded } from "../../src/store/store.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { QUESTION, SAMPLES } from "../support/debates.ts";
import { refuse, substance, until, world } from "../trust/world.ts";

// Some of these start the command a dozen times or more.
vi.setConfig({ testTimeout: 300_000 });

const answered = (server) => server.calls.filter((call) => call.answered).map(({ body }) => JSON.stringify(body));

test("killed after each step in turn, a debate reaches the same verdict and repeats no call", async () => {
  // Each life of the command gets one answer. Its other calls are in flight when it is killed.
  let answersLeft = Infinity;
  let mayHaveAnswered = 0;
  const intercept = async () => {
    if (answersLeft-- <= 0) return true;
    mayHaveAnswered++;
    return false;
  };
  const { server, web, user, ask, ...open } = await world({ ...SAMPLES.contested, intercept });
  const unbroken = JSON.parse((await user.run(ask("--json", "--max-cost", "5"))).stdout);
  server.calls.length = mayHaveAnswered = 0;

  const store = await open.store();
  const victim = async () => (await store.list()).find(({ id }) => id !== unbroken.id)?.id;
  const stored = async (type) => {
    const id = await victim();
    return id ? (await store.rows(id)).filter(({ event }) => event.type === type).length : 0;
  };
  let kills = 0;
  let ending = { code: null };
  for (; ending.code === null; kills++) {
    const [calls, searches] = [await stored("called"), await stored("searched")];
    const id = await victim();
    answersLeft = 1;
    const { child, done } = user.start(id ? ["resume", id] : ask("--max-cost", "5"));
    await until(async () => {
      const [nowCalls, nowSearches] = [await stored("called"), await stored("searched")];
      return child.exitCode !== null || (nowCalls === mayHaveAnswered && nowCalls + nowSearches > calls + searches);
    });
    answersLeft = 0;
    child.kill("SIGKILL");
    ending = await done;
  }

  expect(ending.code, ending.stderr).toBe(0);
  const run = await loadRun(store, await victim());
  expect(substance(run.verdict)).toEqual(substance(unbroken));
  expect(new Set(answered(server)).size).toBe(answered(server).length);
  expect(run.verdict.usage.calls).toBe(answered(server).length);
  expect(run.verdict.usage.searches).toBe(unbroken.usage.searches);
  expect(kills).toBeGreaterThanOrEqual(answered(server).length);
  expect(web.queries().length).toBeGreaterThan(0);
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("Ctrl-C exits 130; meanwhile no other process can take the run, and afterwards only one", async () => {
  let isHeld = true;
  const { server, user, ask, ...open } = await world({ intercept: async ({ role }) => isHeld && role === "objection" });
  const objections = () => server.calls.filter(({ role }) => role === "objection").length;
  const first = user.start(ask());
  await until(() => objections() === 1);
  const [{ id }] = await (await open.store()).list();
  expect(await user.run(["resume", id])).toMatchObject({ code: 2, stderr: expect.stringMatching(/still running/) });

  first.child.kill("SIGINT");
  expect(await first.done).toMatchObject({ code: 130, stdout: "", stderr: expect.stringContaining(`resume ${id}`) });

  const rivals = [user.start(["resume", id]), user.start(["resume", id])];
  expect(await Promise.race(rivals.map(({ done }) => done))).toMatchObject({ code: 2 });
  await until(() => objections() === 2);
  for (const { child } of rivals) child.kill("SIGTERM");
  expect((await Promise.all(rivals.map(({ done }) => done))).map(({ code }) => code).sort()).toEqual([130, 2]);

  isHeld = false;
  expect(JSON.parse((await user.run(["resume", id, "--json"])).stdout).confidence.level).toBe("HIGH");
  expect(server.calls.filter(({ role }) => role === "draft")).toHaveLength(3);
});

test("several processes debate at once in one new store", async () => {
  const { user, ask, ...open } = await world();
  const results = await Promise.all([1, 2, 3, 4].map(() => user.run(ask("--json"))));
  const store = await open.store();
  expect(await store.list()).toHaveLength(4);
  for (const { stdout } of results) {
    const run = await loadRun(store, JSON.parse(stdout).id);
    expect(run.verdict).toEqual(JSON.parse(stdout));
    expect((await verifyRun(run)).problems).toEqual([]);
  }
});

test("a run that failed in an outage goes on after it, and tries the failed calls and searches again", async () => {
  let isDown = true;
  const { server, user, ask } = await world({
    intercept: async ({ role }, response) => isDown && role !== "parse" && refuse(response, 402, "No credit."),
    onWeb: (_, response) => isDown && refuse(response, 403, "Closed."),
  });
  const failed = await user.run(ask("--quiet"));
  expect(failed).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/No credit.*tries again/) });

  isDown = false;
  const id = /resume (\w+)/.exec(failed.stderr)[1];
  const verdict = JSON.parse((await user.run(["resume", id, "--json"])).stdout);
  expect(verdict).toMatchObject({ id, warnings: [], confidence: { level: "HIGH" } });
  expect(server.calls.filter(({ role }) => role === "parse")).toHaveLength(2);
});

async function queued() {
  const { options, ...open } = await world();
  const engine = await open.engine();
  const plan = await engine.plan(options);
  return { store: engine.store, backends: plan.backends, id: await engine.create(QUESTION, plan) };
}

test("a stored step is reused only for the same key and input", async () => {
  const { store, id } = await queued();
  const done = [];
  async function life(steps) {
    await store.requeue(id);
    const journal = new Journal(await readEntries(store, id), await store.lease(id), () => {});
    for (const [key, input] of steps)
      await journal.step(key, input, async () => {
        done.push(`${key} ${input}`);
        return { type: "searched", query: input, outward: input, result: { excerpts: [], failures: [] } };
      });
    await journal.close({ type: "interrupted" });
  }
  await life([["facts", "old"]]);
  await life([
    ["facts", "old"],
    ["facts", "new"],
    ["retrial", "old"],
  ]);
  expect(done).toEqual(["facts old", "facts new", "retrial old"]);
});

test.each([
  ["lost", RunError, /The disk is full/],
  ["cancelled", Interrupted, /Stopped/],
])("a lease that is %s ends the run under its true name", async (why, kind, message) => {
  const { store, id, backends } = await queued();
  const ended = AbortSignal.abort(new LeaseEnded(why, "The disk is full."));
  const failing = { ...store, lease: async () => ({ ...(await store.lease(id)), signal: ended }) };
  const error = await execute(failing, id, backends, new AbortController().signal, () => {}).catch((error) => error);
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toMatch(message);
});

test.each([
  ["does not fold", (rows) => [...rows, { ...rows[0], event: { type: "ruled" } }]],
  ["is not JSON", () => Promise.reject(new RunError("Unexpected end of JSON input"))],
])("a journal that %s fails its run, and does not leave it held", async (_, spoil) => {
  const { store, id, backends } = await queued();
  const spoilt = { ...store, rows: async () => spoil(await store.rows(id)) };
  const playing = execute(spoilt, id, backends, new AbortController().signal, () => {});
  await expect(playing).rejects.toThrow(/Cannot read the journal.*colosseum delete/);
  expect((await store.find(id)).status).toBe("failed");
  await store.delete(id);
  expect(await store.list()).toEqual([]);
});

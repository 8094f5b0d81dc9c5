import { EventEmitter, once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { runBatch } from "../../src/batch/batch.ts";
import { Engine } from "../../src/run/engine.ts";
import { PAGES, seat } from "../support/debates.ts";
import { all, meteredModels, numbered, scratch } from "./support.ts";

function setUp(behaviour) {
  const { models, meter } = meteredModels({ alpha: seat("yes"), beta: seat("yes"), gamma: seat("yes") }, behaviour);
  const place = scratch();
  const options = { ...place, models, search: async () => PAGES.yes };
  return { meter, place, options, batch: (rows, more) => all(runBatch(rows, { ...options, ...more })) };
}

const statuses = (results) => results.map(({ status }) => status);

test("results come in the input's order, so many at a time, whichever ends first", async () => {
  const questions = numbered(5);
  const { batch, meter } = setUp({ before: ({ question }) => sleep(question === questions[0] ? 30 : 1) });
  const results = await batch(questions, { concurrency: 2 });
  expect(results.map(({ verdict }) => [verdict.question, verdict.stance])).toEqual(
    questions.map((one) => [one, "yes"]),
  );
  expect(meter.widest).toBe(2);
});

test("a bad row and a failed run stop nothing, and a second run does only the failed one", async () => {
  let isDown = true;
  const before = async ({ question }) => {
    if (isDown && question === "Is it down?") throw new Error("The server is down.");
  };
  const { batch, meter } = setUp({ before });
  const rows = ["Is it open?", " ", "Is it down?", { question: "Is it shut?", desk: "city" }];
  const first = await batch(rows);
  expect(statuses(first)).toEqual(["done", "invalid", "failed", "done"]);
  expect(first[2].error).toContain("The server is down.");
  expect(first[3].input).toEqual({ desk: "city" });

  isDown = false;
  meter.calls.length = 0;
  const second = await batch(rows);
  expect(statuses(second)).toEqual(["done", "invalid", "done", "done"]);
  expect(second.map(({ id }) => id)).toEqual(first.map(({ id }) => id));
  expect(new Set(meter.calls.flatMap(({ question }) => question ?? []))).toEqual(new Set(["Is it down?"]));
});

test("a question is debated once, unless its options change, its run is deleted, or fresh is asked for", async () => {
  const { batch, place } = setUp();
  const ids = async (options) => (await batch(["Is it open?", "Is it open?"], options)).map(({ id }) => id);
  const [id, twin] = await ids();
  expect(twin).toBe(id);
  expect(await ids({ maxCost: 7, concurrency: 1 })).toEqual([id, id]);
  expect(await ids({ rounds: 2 })).not.toContain(id);

  const engine = await Engine.open(place);
  await engine.store.delete(id);
  await engine.close();
  const [again] = await ids();
  expect(again).toMatch(/^\w{12}$/);
  expect(again).not.toBe(id);
  const fresh = await ids({ fresh: true });
  expect(fresh).not.toContain(again);
  expect(fresh[1]).toBe(fresh[0]);
});

test("sources count by their content", async () => {
  const { batch, place } = setUp();
  const isReusedWith = async (text) => {
    writeFileSync(join(place.cwd, "notes.md"), text);
    return (await batch(["Is the bridge open?"], { search: [], sources: ["notes.md"] }))[0].reused;
  };
  expect(await isReusedWith("The bridge reopened in May.")).toBe(false);
  expect(await isReusedWith("The bridge reopened in May.")).toBe(true);
  expect(await isReusedWith("The bridge reopened in Jan.")).toBe(false);
});

test("an interrupted batch goes on without paying for a step twice", async () => {
  const stop = new AbortController();
  const before = async ({ role }, signal) => {
    if (role !== "objection" || stop.signal.aborted) return;
    setImmediate(() => stop.abort());
    await once(signal, "abort");
  };
  const { batch, meter } = setUp({ price: 0.001, before });
  await expect(batch(numbered(2), { signal: stop.signal, concurrency: 1 })).rejects.toThrow("goes on from here");
  expect(statuses(await batch(numbered(2)))).toEqual(["done", "done"]);
  expect(meter.calls.filter(({ role }) => role === "draft")).toHaveLength(6);
});

test("leaving the loop early stops the spending", async () => {
  const { options, meter } = setUp({ before: () => sleep(1) });
  for await (const _ of runBatch(numbered(20), { ...options, concurrency: 1 })) break;
  expect(meter.calls.filter(({ role }) => role === "parse").length).toBeLessThanOrEqual(4);
});

test("the total holds, no verdict is starved, and the next run takes up the rest", async () => {
  const { batch, meter } = setUp({ price: 0.01, worst: 0.02 });
  const first = await batch(numbered(12), { maxCost: 1, concurrency: 6 });
  const done = first.filter(({ status }) => status === "done");
  expect(meter.spent).toBeLessThanOrEqual(1);
  expect(meter.spent).toBeGreaterThan(0.7);
  expect(statuses(first)).toEqual(first.map((_, index) => (index < done.length ? "done" : "not-run")));
  expect(done.length).toBeLessThan(12);
  expect(done.map(({ verdict }) => verdict.confidence.level)).toEqual(done.map(() => "HIGH"));

  const second = await batch(numbered(12), { maxCost: 5 });
  expect(statuses(second)).toEqual(second.map(() => "done"));
  expect(second.filter(({ reused }) => reused)).toHaveLength(done.length);
});

test("the total holds with many runs at once", async () => {
  // No call is answered until four debates are under way.
  const calls = new EventEmitter();
  const four = once(calls, "4");
  let begun = 0;
  const before = () => {
    calls.emit(String(++begun));
    return four;
  };
  const { batch, meter } = setUp({ price: 0.05, before });
  const results = await batch(numbered(16), { maxCost: 6, concurrency: 16 });
  expect(meter.spent).toBeLessThanOrEqual(6);
  expect(statuses(results)).toContain("not-run");
});

test("a run that meets its share is played again with more, or else counts as not run", async () => {
  const { batch, meter } = setUp({ price: 0.2 });
  const [starved] = await batch(numbered(1), { maxCost: 1 });
  expect(starved).toMatchObject({ status: "not-run", verdict: null });
  meter.spent = 0;
  const [fed] = await batch(numbered(1), { maxCost: 12, concurrency: 12 });
  expect(fed.verdict).toMatchObject({ warnings: [], confidence: { level: "HIGH" } });
  expect(meter.spent).toBeGreaterThan(fed.verdict.usage.costUsd);
  expect(meter.spent).toBeLessThanOrEqual(12);
});

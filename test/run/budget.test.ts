import { describe, expect, onTestFinished, test, vi } from "vitest";
import { debate, scriptedModel } from "../../src/index.ts";
import { estimateTokens } from "../../src/models/tokens.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { Budget, LimitReached } from "../../src/run/budget.ts";
import { scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION, SAMPLES } from "../support/debates.ts";
import { listedAs, world } from "../trust/world.ts";

const search = async () => PAGES.yes;
const outcomeOf = (run) => run.catch((error) => ({ error }));

/** From too little to plenty: a failure, then no backed answer, then a backed one, and never backwards. */
function expectBetterWithMore(results, cure) {
  const grades = results.map(({ error, outcome }) => (error ? 0 : outcome === "decided" ? 2 : 1));
  expect(grades).toEqual(grades.toSorted());
  expect(results[0].error.message).toMatch(cure);
  expect(results.at(-1)).toMatchObject({ stance: "yes", warnings: [] });
  const cutShort = results.filter(({ warnings }) => warnings?.some((warning) => cure.test(warning)));
  expect(cutShort.filter(({ outcome }) => outcome === "decided").length).toBeGreaterThan(0);
  for (const { confidence } of cutShort) expect(confidence.level).not.toBe("HIGH");
  for (const { outcome, stance } of results) if (outcome === "decided") expect(stance).toBe("yes");
}

describe("--max-cost", () => {
  const LIMITS = [0.001, 0.01, 0.015, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.15, 0.3];

  test("a priced debate never spends more, and gives a better verdict for more", async () => {
    const { server, user } = await world(SAMPLES.contested);
    const pricing = { prompt: "0.000003", completion: "0.000015" };
    const baseUrls = { openrouter: await listedAs(server, { pricing }) };
    const { env } = scratchUser({ config: { baseUrls }, env: { OPENROUTER_API_KEY: "test-key" } });
    const models = server.models.map((model) => model.replace("compat", "openrouter"));
    const results = [];
    for (const maxCost of LIMITS) {
      server.calls.length = 0;
      const run = debate(QUESTION, { env, cwd: user.cwd, models, search, maxCost, seed: 1, keep: false });
      const result = await outcomeOf(run);
      results.push(result);
      if (result.error) continue;
      const { calls, inputTokens, outputTokens, costUsd } = result.usage;
      expect(calls).toBe(server.calls.length);
      expect(costUsd).toBeCloseTo(inputTokens * pricing.prompt + outputTokens * pricing.completion, 9);
      expect(costUsd).toBeLessThanOrEqual(maxCost);
    }
    expectBetterWithMore(results, /cost limit/);
    expect(results[0].error.message).toMatch(/resume \w+ --max-cost 1`/);
  });

  test("a model of unknown price is bounded by tokens, and never shown as free", async () => {
    const { server, options, ...open } = await world(SAMPLES.contested);
    const engine = await open.engine();
    const results = [];
    for (const maxCost of LIMITS) {
      server.calls.length = 0;
      const result = await outcomeOf(engine.ask(QUESTION, { ...options, search, maxCost }));
      results.push(result);
      const sent = server.calls.reduce((sum, { system, prompt }) => sum + estimateTokens(system + prompt), 0);
      expect(sent + (result.usage?.outputTokens ?? 0)).toBeLessThanOrEqual(maxCost * 200_000);
      if (result.error) continue;
      expect(result.usage.costUsd).toBeNull();
      expect(renderMarkdown(result)).not.toMatch(/\$0|free/);
    }
    expectBetterWithMore(results, /cost limit/);
  });

  const request = { system: "", prompt: "", schema: {}, maxOutputTokens: 100 };
  const never = new AbortController().signal;
  const costing = (costUsd) => ({
    billing: "metered",
    worstCostUsd: () => costUsd,
    complete: async () => ({ inputTokens: 1, outputTokens: 1, costUsd }),
  });
  const admitted = async (budget, model, stage, count) => {
    const calls = Array.from({ length: count }, () => budget.complete(model, request, { stage }, never));
    return (await Promise.allSettled(calls)).filter(({ status }) => status === "fulfilled").length;
  };

  test("calls made at once, each at its worst, stop short of the verdict's share, which the verdict gets", async () => {
    const budget = new Budget({ maxCostUsd: 100, maxTimeMs: null }, 0);
    expect(await admitted(budget, costing(10), "debate", 20)).toBe(7);
    expect(await admitted(budget, costing(10), "verdict", 20)).toBe(3);
  });

  test("that share goes to a first answer if need be, and to no second", async () => {
    const budget = new Budget({ maxCostUsd: 100, maxTimeMs: null }, 60);
    expect(await admitted(budget, costing(15), "opening", 1)).toBe(1);
    budget.noteAnswer();
    await expect(budget.complete(costing(15), request, { stage: "opening" }, never)).rejects.toThrow(LimitReached);
  });

  test("an unpriced model's thinking is allowed for once it has been seen", async () => {
    const complete = async () => ({ inputTokens: 0, outputTokens: 4000, costUsd: null });
    const thinker = { id: "thinker", billing: "unpriced", worstCostUsd: () => null, complete };
    const budget = new Budget({ maxCostUsd: 0.05, maxTimeMs: null }, 0);
    expect(await admitted(budget, thinker, "verdict", 1)).toBe(1);
    expect(await admitted(budget, thinker, "verdict", 9)).toBe(1);
  });

  test("what was spent before a resume still counts", async () => {
    const { options, ...open } = await world(SAMPLES.contested);
    const engine = await open.engine();
    const run = engine.ask(QUESTION, { ...options, maxCost: 0.08 });
    await expect(async () => {
      for await (const { event } of run) if (event.type === "defended") run.abort();
    }).rejects.toThrow(/Stopped/);
    const { usage, warnings } = await engine.resume(await run.id);
    expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(0.08 * 200_000);
    expect(warnings.join()).toMatch(/cost limit/);
  });
});

describe("--max-time, on a simulated clock", () => {
  const HANGS = 1e9;
  const wait = (ms, signal) =>
    new Promise((resolve, reject) => {
      setTimeout(resolve, ms);
      signal.addEventListener("abort", () => reject(signal.reason));
    });

  /** `msFor(model, role)` is how long a call takes. */
  async function timed(maxTime, msFor, searchMs = 0) {
    const models = Object.entries(SAMPLES.contested.scripts).map(([name, script]) => {
      const model = scriptedModel(name, script);
      const complete = (request, signal) =>
        wait(msFor(name, request.name), signal).then(() => model.complete(request, signal));
      return { ...model, complete };
    });
    const { env } = scratchUser();
    const options = { env, seed: 1, keep: false, maxTime };
    // Modules load in real time, so a first debate loads them.
    await debate(QUESTION, { ...options, maxTime: "1m", search, models: [scriptedModel("warm")] });

    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
    const timeouts = vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => {
      const controller = new AbortController();
      setTimeout(() => controller.abort(), ms);
      return controller.signal;
    });
    const restore = () => vi.useRealTimers() && timeouts.mockRestore();
    onTestFinished(restore);
    let result = null;
    const slowSearch = (_, signal) => wait(searchMs, signal).then(search);
    outcomeOf(debate(QUESTION, { ...options, models, search: slowSearch })).then((outcome) => {
      result = outcome;
    });
    while (!result) {
      await vi.advanceTimersByTimeAsync(20);
      // A step takes two turns of the event loop: one to be stored, and one to go on.
      await new Promise(setImmediate);
    }
    restore();
    // The store's writes may take a few ticks of the clock.
    if (!result.error) expect(result.elapsedMs).toBeLessThanOrEqual(maxTime + 200);
    return result;
  }

  test("a debate never takes longer, and gives a better verdict for more time", async () => {
    const results = [];
    for (const seconds of [5, 28, 35, 45, 55, 65, 80, 200]) results.push(await timed(seconds * 1000, () => 10_000));
    expectBetterWithMore(results, /time limit/);
  });

  test.each([
    ["the host", (model) => model === "alpha"],
    ["the host, once it has drafted,", (model, role) => model === "alpha" && !["parse", "draft"].includes(role)],
    ["another debater", (model) => model === "beta"],
    ["every attack", (_, role) => role === "attack"],
    ["the first judge", (model, role) => model === "alpha" && role === "judge"],
    ["every judge", (_, role) => role === "judge"],
    ["the devil's advocate", (_, role) => role === "objection"],
  ])("there is a backed answer though %s hangs", async (_, hangs) => {
    const verdict = await timed(30_000, (model, role) => (hangs(model, role) ? HANGS : 500));
    expect(verdict).toMatchObject({ outcome: "decided", stance: "yes" });
    expect(verdict.warnings.join()).toMatch(/time limit/);
  });

  test("a search that hangs leaves time for an answer, which is unverified", async () => {
    expect(await timed(30_000, () => 500, HANGS)).toMatchObject({ outcome: "unverified" });
  });
});

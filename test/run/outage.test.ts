import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loadRun } from "../../src/exports/portable.ts";
import { scriptedModel } from "../../src/index.ts";
import { toCheckReport } from "../../src/protocols/check/result.ts";
import { fold } from "../../src/record/fold.ts";
import { progressLines, statusLine } from "../../src/report/progress.ts";
import { Budget, chargedUsd, LimitReached } from "../../src/run/budget.ts";
import { readEntries } from "../../src/run/stored.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { ARTICLE, checker, desk, marksOf } from "../check/support.ts";
import { connect } from "../mcp/support.ts";
import { serving } from "../server/support.ts";
import { modelFlags } from "../support/cli.ts";
import { PAGES, QUESTION, SAMPLES, seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { refuse, until, world } from "../trust/world.ts";

/** Models whose account runs dry at the first call that `startsAt` picks, until `account.isEmpty` is cleared. */
async function drying(startsAt, more = {}) {
  const account = { isEmpty: false, wasEmpty: false };
  const intercept = async (call, response) => {
    if (!account.wasEmpty && startsAt(call)) account.isEmpty = account.wasEmpty = true;
    return account.isEmpty && refuse(response, 402, "The account is empty.");
  };
  return { account, ...(await world({ ...SAMPLES.contested, intercept, ...more })) };
}

async function spareServer() {
  const server = await modelServer({ delta: seat("yes"), epsilon: seat("yes") });
  onTestFinished(server.close);
  return server;
}

describe("an outage is not a result", () => {
  test.each(["draft", "support", "defence", "judge"])(
    "from the first %s on, it fails the run, which resumes",
    async (role) => {
      const { account, options, ...open } = await drying((call) => call.role === role);
      const engine = await open.engine();
      const run = engine.ask(QUESTION, options);
      const { message } = await run.catch((error) => error);
      expect(message.match(/The account is empty/g)).toHaveLength(1);
      expect(await engine.store.find(await run.id)).toMatchObject({ status: "failed", outcome: null });

      account.isEmpty = false;
      const verdict = await engine.resume(await run.id);
      expect(verdict).toMatchObject({ outcome: "decided", stance: "yes", warnings: [] });
      expect((await verifyRun(await loadRun(engine.store, verdict.id))).problems).toEqual([]);
    },
  );

  test("it fails a check, which resumes to its true marks", async () => {
    const { check, engine } = await desk();
    const model = checker();
    const complete = (request, signal) =>
      request.name === "claims" ? model.complete(request, signal) : Promise.reject(new Error("It is down."));
    const run = check(ARTICLE, { models: [{ ...model, complete }] });
    await expect(run).rejects.toThrow(/^scripted:checker failed: It is down\. `colosseum resume/);
    const report = await engine.resumeAs(toCheckReport, await run.id, { models: [model] });
    expect(marksOf(report)).toEqual(["refuted", "supported", "unverified", "unverified"]);
  });
});

describe("a silent model", () => {
  test("is tried twice, in its first job only, and the verdict names it", async () => {
    const intercept = async ({ model }) => model === "alpha";
    const { server, options, ...open } = await world({ intercept, config: { callTimeout: "3s" } });
    const verdict = await (await open.engine()).ask(QUESTION, options);
    // The parse is two calls.
    expect(server.calls.filter(({ model }) => model === "alpha").map(({ role }) => role)).toEqual(
      Array(4).fill("parse"),
    );
    expect(verdict).toMatchObject({ outcome: "decided", stance: "yes" });
    expect(verdict.warnings.join()).toMatch(/compat:alpha did not answer in time/);
  });

  test("is named with a clock after 20 seconds, and keeps its seat if it then answers", async () => {
    const { engine } = await desk();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const model = scriptedModel("slow", seat("yes"));
    let answer = () => {};
    const thought = new Promise((resolve) => (answer = resolve));
    const complete = vi.fn((request, signal) => thought.then(() => model.complete(request, signal)));
    const run = engine.ask(QUESTION, { models: [{ ...model, complete }], search: async () => PAGES.yes });
    await until(() => complete.mock.calls.length > 0);
    vi.advanceTimersByTime(20_000);

    const entries = [];
    for await (const entry of run) if (entries.push(entry) && entry.event.type === "silent") break;
    const state = fold(entries);
    expect(progressLines(entries.at(-1).event, state, { color: false })).toEqual([
      "No answer from scripted:slow for 20 s",
    ]);
    vi.advanceTimersByTime(10_000);
    expect(statusLine(state)).toMatch(/^No answer from scripted:slow for 3\d s/);
    answer();
    expect(await run).toMatchObject({ outcome: "decided", warnings: [] });
    expect((await loadRun(engine.store, await run.id)).state.silent).toEqual([]);
  });
});

describe("what may have been billed counts against the limit", () => {
  const request = { system: "", prompt: "", schema: {}, maxOutputTokens: 100 };
  const never = new AbortController().signal;

  test("a lost try does, and no try starts that could pass the limit", async () => {
    let sent = 0;
    const complete = async (_request, _signal, watch) => {
      for (;;) {
        watch("sending");
        sent++;
        await null;
        watch("lost");
      }
    };
    const budget = new Budget({ maxCostUsd: 35, maxTimeMs: null }, 0);
    const call = budget.complete(
      { billing: "metered", worstCostUsd: () => 10, complete },
      request,
      { stage: "verdict" },
      never,
    );
    await expect(call).rejects.toThrow(LimitReached);
    expect([sent, budget.committedUsd]).toEqual([3, 30]);
  });

  test.each([
    ["a dropped reply does", (response) => response.destroy(), true],
    ["a refusal does not", (response) => refuse(response, 500, "Oops."), false],
  ])("in the journal, %s", async (_, fail, counts) => {
    let calls = 0;
    const intercept = async (_, response) => calls++ === 0 && Boolean(fail(response));
    const { options, ...open } = await world({ intercept, config: { callTimeout: "30s" } });
    const engine = await open.engine();
    const entries = await readEntries(engine.store, (await engine.ask(QUESTION, options)).id);
    expect(entries.some(({ event }) => event.type === "called" && event.unsureUsd > 0)).toBe(counts);
  });

  test("a call that is out when the run is stopped does", async () => {
    const { server, options, ...open } = await world({ intercept: async () => true });
    const engine = await open.engine();
    const run = engine.ask(QUESTION, options);
    await until(() => server.calls.length > 0);
    run.abort();
    await expect(run).rejects.toThrow(/Stopped/);
    expect(chargedUsd(await readEntries(engine.store, await run.id))).toBeGreaterThan(0);
  });
});

describe("no dead ends", () => {
  test("the command that a spent limit advises goes on to a verdict", async () => {
    const { user, ask } = await world();
    const { code, stderr } = await user.run(ask("--max-cost", "0.001"));
    const advised = /`colosseum (resume .*?)`/.exec(stderr)[1].split(" ");
    expect([code, advised.slice(2)]).toEqual([1, ["--max-cost", "1"]]);
    const { stdout } = await user.run([...advised, "--max-time", "20m", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ id: advised[1], outcome: "decided", warnings: [] });
  });

  test("the command line resumes with models on another server, which a follow-up then keeps", async () => {
    const [{ user, ask, ...open }, spare] = await Promise.all([drying(({ role }) => role === "judge"), spareServer()]);
    const [, id] = /colosseum resume (\w+)/.exec((await user.run(ask())).stderr);
    const { stdout, stderr } = await user.run(["resume", id, ...modelFlags(spare), "--json"]);
    expect(stderr).toContain(new URL(spare.baseUrl).host);
    expect(new Set(JSON.parse(stdout).seats.map(({ model }) => model))).toEqual(new Set(spare.models));
    const engine = await open.engine();
    expect((await verifyRun(await loadRun(engine.store, id))).problems).toEqual([]);
    expect((await engine.ask("And buses?", { follow: id })).warnings).toEqual([]);
  });

  test("a wrong model leaves the run as it was", async () => {
    const { options, ...open } = await drying(() => true);
    const engine = await open.engine();
    const run = engine.ask(QUESTION, options);
    await expect(run).rejects.toThrow();
    await expect(engine.resume(await run.id, { models: ["compat:nonesuch"] })).rejects.toThrow(/no model "nonesuch"/);
    expect((await engine.store.find(await run.id)).status).toBe("failed");
  });

  test("the HTTP API takes other models and limits, within what the server offers", async () => {
    const { api, models } = await serving();
    const { id, summary } = await api.debate({ question: QUESTION, maxCost: 0.001 });
    expect(summary.status).toBe("failed");
    const resume = async (body) => (await api.post(`/api/runs/${id}/resume`, body)).status;
    expect(await resume({ maxCost: 50 })).toBe(403);
    expect(await resume({ models: [models.models[2]] })).toBe(403);
    expect(await resume({ baseUrl: models.baseUrl })).toBe(400);
    expect(await resume({ maxCost: 1, models: [models.models[1]] })).toBe(202);
    expect((await api.watch(id)).summary.status).toBe("finished");
    expect(new Set(models.calls.map(({ model }) => model))).toEqual(new Set(["beta"]));
  });

  test("MCP resumes with the server's own models and limits, but no run that reads beyond its folders", async () => {
    const files = { "notes.md": PAGES.yes[0].text };
    const [{ user, ask }, spare] = await Promise.all([world({ files }), spareServer()]);
    const starved = async (...more) =>
      /colosseum resume (\w+)/.exec((await user.run(ask("--max-cost", "0.001", ...more))).stderr)[1];
    const { call } = await connect(user, modelFlags(spare));
    const refused = await call("resume_debate", { id: await starved("--sources", "notes.md") });
    expect(refused).toMatchObject({ isError: true, next: expect.stringContaining("may read no files") });
    expect(await call("resume_debate", { id: await starved() })).toMatchObject({
      status: "finished",
      outcome: "decided",
    });
    expect(spare.calls.length).toBeGreaterThan(0);
  });
});

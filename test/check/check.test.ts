import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { ModelError } from "../../src/models/model.ts";
import { toCheckReport } from "../../src/protocols/check/result.ts";
import { CheckReport } from "../../src/protocols/check/result-schema.ts";
import { createCheck, planCheck, playCheck } from "../../src/protocols/check/start/start.ts";
import { Entry } from "../../src/record/events.ts";
import { readFinished } from "../../src/run/stored.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { ARTICLE, checker, desk, marksOf, NOTES, sideOf, TIMETABLES } from "./support.ts";

const yesToAll = ({ data }) => Object.fromEntries(data.items.map(({ id }) => [id, "supported"]));
const fail = () => {
  throw new ModelError("It will not.", "request");
};
const stops = (count) => Array.from({ length: count }, (_, at) => `Stop ${at + 100} has ${at + 2} benches.`);
const STOPS = {
  "notes/stops.md": stops(200)
    .map((line) => `A survey of furniture found this: ${line}`)
    .join("\n\n"),
};

afterEach(() => vi.useRealTimers());

test("a claim that goes beyond its source says which part", async () => {
  const literal = checkerScript().replies.support;
  const support = (turn) => {
    const id = turn.data.items.find(({ text }) => text.includes("dredged"))?.id;
    return { ...literal(turn), ...(id && { [id]: "partial", [id.replace("claim", "flaw")]: "by the navy" }) };
  };
  const models = [checker({ replies: { support } })];
  const { claims } = await (await desk()).check("The harbour was dredged in 2019 by the navy.", { models });
  expect(claims).toMatchObject([
    { status: "unverified", reason: expect.stringContaining("Not borne out: by the navy") },
  ]);
});

describe("a check", () => {
  test("marks each claim, at its place, with quotations and a checked correction", async () => {
    const { check, engine } = await desk();
    const run = check(ARTICLE);
    const report = CheckReport.parse(await run);
    expect(report.claims.map(({ status, line }) => [status, line])).toEqual([
      ["refuted", 5],
      ["supported", 6],
      ["unverified", 8],
      ["unverified", 9],
    ]);
    for (const { start, end, text } of report.claims) expect(ARTICLE.slice(start, end)).toBe(text);
    const [{ correction, quotes }] = report.claims;
    expect(correction).toBe("The Corvel ferry carries 250 passengers.");
    expect(quotes).toMatchObject([{ says: "contradicts", source: { location: "notes/fleet.md", date: "2024-02-01" } }]);
    expect(NOTES["notes/fleet.md"]).toContain(quotes[0].text);
    expect(report).toMatchObject({ clerk: "scripted:checker", warnings: [], document: { date: "2024-03-15" } });
    for await (const entry of run) Entry.parse(entry);
    expect(await engine.store.list()).toMatchObject([{ protocol: "check", status: "finished", outcome: "refuted" }]);
    expect(toCheckReport((await readFinished(engine.store, report.id)).state)).toEqual(report);
    await expect(engine.verdict(report.id)).rejects.toThrow(/checked a document/);
  });

  test("drops a correction that the passages do not bear out", async () => {
    const correction = () => ({ correction: "The Corvel ferry carries 300 passengers." });
    const { claims } = await (await desk()).check(ARTICLE, { models: [checker({ replies: { correction } })] });
    expect(claims[0]).toMatchObject({ status: "refuted", correction: null });
  });

  test("overrules a clerk that passes a wrong figure", async () => {
    const support = ({ data, usual }) => ({
      ...usual,
      ...Object.fromEntries(
        data.items.flatMap(({ id, text }) => (text.includes("Corvel ferry") ? [[id, "supported"]] : [])),
      ),
    });
    const { claims } = await (await desk()).check(ARTICLE, { models: [checker({ replies: { support } })] });
    expect(claims[0]).toMatchObject({ status: "unverified", quotes: [{ says: "partly" }] });
  });

  test("checks a repeated claim once", async () => {
    const sentence = "The harbour was dredged in 2019.";
    const report = await (await desk()).check(`${sentence}\n\nAgain?\n\n${sentence}`);
    expect([marksOf(report), report.usage.searches]).toEqual([["supported", "supported"], 1]);
  });

  test("can be stored as queued and played by its id", async () => {
    const { engine } = await desk();
    const models = [checker()];
    const plan = await planCheck(engine, { models, sources: ["notes"] });
    await plan.backends.evidence.close();
    const id = await createCheck(engine, { name: "pasted", text: ARTICLE }, plan);
    expect((await engine.store.find(id)).status).toBe("queued");
    expect((await playCheck(engine, id, undefined, { models })).counts.refuted).toBe(1);
  });

  test("refuses what cannot be checked before anything is stored", async () => {
    const { check, engine } = await desk();
    await expect(check(" \n")).rejects.toThrow(/holds no text/);
    await expect(check("x".repeat(2_000_001))).rejects.toThrow(/at most 2000000/);
    await expect(check(ARTICLE, {}, { date: "03/04/2024" })).rejects.toThrow(/year first/);
    await expect(check(ARTICLE, { search: "none" })).rejects.toThrow(/nothing to check the document against/);
    expect(await engine.store.list()).toEqual([]);
  });

  test("fails, rather than finding nothing, when no model can read the document", async () => {
    const models = [checker({ replies: { claims: fail } })];
    await expect((await desk()).check(ARTICLE, { models })).rejects.toThrow(/No model could read.*It will not/);
  });

  test("names the lines that no model could read", async () => {
    const honest = checker();
    const claims = async (turn) =>
      /^S\d+: Stop 100 /m.test(turn.prompt)
        ? { claims: [{ sentence: "S99", text: "Invented.", topic: "" }] }
        : (await honest.complete({ ...turn, name: "claims", system: "" }, new AbortController().signal)).text;
    const report = await (await desk(STOPS)).check(stops(40).join("\n"), {
      models: [checker({ replies: { claims } })],
    });
    expect(report.unread).toMatchObject([{ line: 1, lastLine: report.claims[0].line - 1 }]);
  });
});

describe("the clerk", () => {
  test("with none that passed, only a word-for-word match is marked, and the report says why", async () => {
    const models = [checker({ replies: { support: yesToAll } })];
    const report = await (await desk()).check(`${ARTICLE}- It was built in Brenna.\n`, { models });
    expect(marksOf(report)).toEqual(["unverified", "unverified", "unverified", "unverified", "supported"]);
    expect(report.claims[0].reason).toMatch(/No clerk passed/);
    expect(report.warnings.join(" ")).toMatch(/failed the clerk's test.*No model could serve as clerk/);
    expect(report.clerk).toBeNull();
  });

  test("another model takes over, and is tested once however long the document", async () => {
    const models = [checker({ replies: { support: yesToAll } }, {}, "gullible"), checker()];
    const report = await (await desk(STOPS)).check(stops(40).join("\n"), { models });
    expect([report.clerk, report.counts.supported]).toEqual(["scripted:checker", 40]);
    expect([models[0].asked("support").length, models[1].asked("bearing").length]).toEqual([1, 1]);
  });

  test("one failed call costs only its own claims", async () => {
    const model = checker();
    const complete = (request, signal) =>
      request.name === "support" && /^claim\d+ .*: Stop 105 /m.test(request.prompt)
        ? fail()
        : model.complete(request, signal);
    const report = await (await desk(STOPS)).check(stops(40).join("\n"), { models: [{ ...model, complete }] });
    expect(report).toMatchObject({ clerk: "scripted:checker", counts: { "not checked": 4, supported: 36 } });
  });
});

describe("a contested claim", () => {
  const files = { ...NOTES, ...TIMETABLES };

  test("alone is debated, and stays disputed while both sides stand", async () => {
    const models = [checker({ sideOf }), checker({ sideOf, stance: "false" }, {}, "rival")];
    const report = await (await desk(files)).check(ARTICLE, { models, rounds: 1 });
    expect(marksOf(report)).toEqual(["refuted", "supported", "unverified", "disputed"]);
    expect(report.claims[3]).toMatchObject({
      debate: { rounds: 1 },
      quotes: [{ says: "contradicts" }, { says: "supports" }],
    });
    expect(models[0].asked("parse").map(({ prompt }) => prompt.split("\n").at(-1))).toEqual(
      Array(2).fill("Question: True or false: A crossing takes 35 minutes."),
    );
  });

  test.each([
    ["true", "takes 35", "supported"],
    ["false", "takes 50", "refuted"],
  ])("is settled by a debate that decides it is %s", async (stance, words, status) => {
    const models = [checker({ stance, sideOf: (text) => (text.includes(words) ? stance : null) })];
    const { claims } = await (await desk(files)).check(ARTICLE, { models, rounds: 1 });
    expect(claims[3]).toMatchObject({ status, reason: expect.stringMatching(/a debate decided it/) });
    expect(claims[3].correction?.includes("50 minutes") ?? false).toBe(status === "refuted");
  });

  test("stays disputed when every seat agrees but the jury calls the conflict a draw", async () => {
    const { claims } = await (await desk(files)).check(ARTICLE, { models: [checker({ sideOf })], rounds: 1 });
    expect(claims[3]).toMatchObject({ status: "disputed", reason: expect.stringMatching(/did not settle/) });
  });

  test("stays disputed when its debate fails, and the check goes on", async () => {
    const report = await (await desk(files)).check(ARTICLE, { models: [checker({ replies: { parse: fail } })] });
    expect(report.claims[3]).toMatchObject({ status: "disputed", debate: null });
    expect(report.warnings.join(" ")).toContain("It will not.");
  });
});

describe("evidence", () => {
  const page = (url, text, date) => ({ url, text, date });

  test("never includes the document: by location, as a copy, or as a file among the sources", async () => {
    const { check } = await desk({ ...NOTES, "notes/draft.md": ARTICLE });
    expect(marksOf(await check(ARTICLE, {}, { name: "./notes/../notes/draft.md" }))).toEqual([
      "refuted",
      "supported",
      "unverified",
      "unverified",
    ]);
    const search = async () => [page("https://news.example/ferry", "The terminal has a rooftop garden.")];
    const named = (name) => check(ARTICLE, { search }, { name }).then(({ counts }) => counts.supported);
    expect(await named("https://news.example/ferry?utm_source=mail#top")).toBe(0);
    expect(await named("https://other.example/ferry")).toBe(1);
    const reprint = async () => [page("https://other.example/ferry", `${ARTICLE}\nReprinted by permission.\n`)];
    expect((await check(ARTICLE, { search: reprint })).counts.supported).toBe(0);
  });

  test("that is older than the event says nothing about it", async () => {
    const { check } = await desk();
    const text = "The mayor of Corvel resigned last week.";
    const dated = async (date) => {
      const search = async () => [
        page("https://news.example/mayor", `${text} A vote follows in the town hall soon.`, date),
      ];
      return (await check(text, { search }, { date: "2024-03-15" })).claims[0];
    };
    expect(await dated("2021-06-01")).toMatchObject({
      status: "unverified",
      reason: expect.stringContaining("2024-03-03"),
    });
    expect(await dated("2024-03-12")).toMatchObject({
      status: "supported",
      text: `${text} (last week = 2024-03-04 – 2024-03-10)`,
    });
    expect((await check(text)).warnings.join()).toMatch(/no date.*"last week".*Give the date/);
  });

  test("of low reliability settles nothing, and a failed search checks nothing", async () => {
    const { check } = await desk();
    const text = "The terminal has a rooftop garden.";
    const search = async () => [
      page("https://www.reddit.com/r/ferries/1", `I hear that the terminal has a rooftop garden, but who knows.`),
    ];
    expect((await check(text, { search })).claims[0]).toMatchObject({
      status: "unverified",
      quotes: [{ says: "supports" }],
    });
    expect(marksOf(await check(text, { search: fail }))).toEqual(["not checked"]);
  });
});

describe("budget and second runs", () => {
  const priced = () => checker({}, { billing: "metered", worstCostUsd: () => 0.01, reply: { costUsd: 0.01 } });

  test("what the budget does not reach is not checked, and the next run does only that", async () => {
    const { check } = await desk(STOPS);
    const text = stops(60).join("\n");
    const first = await check(text, { models: [priced()], maxCost: 0.145 });
    const left = first.counts["not checked"];
    expect(first.usage.costUsd).toBeLessThanOrEqual(0.145);
    expect([left > 0, first.counts.supported > 0, left + first.counts.supported]).toEqual([true, true, 60]);
    const model = priced();
    const second = await check(text, { models: [model] });
    expect([second.counts.supported, second.usage.searches, model.asked("claims").length]).toEqual([60, left, 0]);
  });

  test("after an edit, only the new sentence is searched for, and the old one is not carried along", async () => {
    const { check, engine } = await desk(STOPS);
    const lines = stops(150);
    await check(lines.join("\n"));
    const model = checker();
    const second = await check(["Stop 299 has 7 benches.", "", ...lines.slice(1)].join("\n"), { models: [model] });
    expect([second.usage.searches, second.counts.refuted, second.claims.at(-1).line]).toEqual([1, 1, 151]);
    expect(model.asked("claims").length).toBeLessThanOrEqual(3);
    const [{ event }] = await engine.store.rows(second.id);
    expect(event.setup.check.known.findings.map(({ statement }) => statement)).toEqual(lines.slice(1));
  });

  test.each([
    ["nothing changed, but two marks were unverified", 2, async () => {}],
    ["a source changed", 4, async ({ cwd }) => writeFileSync(join(cwd, "notes/port.md"), "The port is shut.")],
    ["a source was removed", 4, async ({ cwd }) => rmSync(join(cwd, "notes/port.md"))],
    [
      "a site's reliability changed",
      4,
      ({ engine }) => void Object.assign(engine.settings.config.reliability, { "a.example": "low" }),
    ],
    ["the run was deleted", 4, ({ engine }, id) => engine.store.delete(id)],
    [
      "the run that a later one drew on was deleted",
      4,
      ({ engine, check }, id) => check(ARTICLE).then(() => engine.store.delete(id)),
    ],
    ["eight days passed", 4, async () => void vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 86_400_000 })],
    ["it is asked to start afresh", 4, async () => ({ fresh: true })],
    ["the model differs", 4, async () => ({ models: [checker({}, {}, "other")] })],
  ])("when %s, a second run makes %i searches", async (_, searches, change) => {
    const place = await desk();
    const options = await change(place, (await place.check(ARTICLE)).id);
    expect((await place.check(ARTICLE, options)).usage.searches).toBe(searches);
  });

  test("an interrupted check resumes without paying twice", async () => {
    const { check, engine } = await desk(STOPS);
    const text = stops(60).join("\n");
    const run = check(text);
    const stopped = async () => {
      for await (const { event } of run) if (event.type === "claim-judged") run.abort();
    };
    await expect(stopped()).rejects.toThrow(/Stopped/);
    const model = checker();
    const report = await engine.resumeAs(toCheckReport, await run.id, { models: [model] });
    expect([report.counts.supported, report.usage.searches, model.asked("claims").length]).toEqual([60, 60, 0]);
  });

  test("the library's resume refuses a stopped check before it spends anything", async () => {
    const { check, engine } = await desk(STOPS);
    const run = check(stops(60).join("\n"));
    const id = await run.id;
    run.abort();
    await expect(run).rejects.toThrow(/Stopped/);
    const model = checker();
    await expect(engine.resume(id, { models: [model] })).rejects.toThrow(/is a check of a document.*Call check again/);
    expect([model.calls, (await engine.store.find(id)).status]).toEqual([[], "interrupted"]);
  });

  test("prompts and the journal grow no faster than the document", async () => {
    const { check, engine } = await desk(STOPS);
    const sizeOf = async (count) => {
      const { id } = await check(stops(count).join("\n"), { fresh: true });
      return JSON.stringify(await engine.store.rows(id)).length;
    };
    expect((await sizeOf(200)) / (await sizeOf(50))).toBeLessThan(4.4);
  });
});

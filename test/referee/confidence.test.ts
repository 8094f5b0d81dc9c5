import { describe, expect, test } from "vitest";
import { backed, record } from "./record.ts";

/** The level, and the first reason, which is the one that holds it down. */
function grade(run, opinions = []) {
  const { level, reasons } = run.verdict(opinions);
  return [level, reasons[0]];
}

/** Three seats agree, on one claim for each of these sources. */
function resting(origins, parse = {}) {
  const run = record(undefined, { parse });
  for (const origin of origins) run.claim("A", "yes", { on: [run.passage(origin)] });
  return run;
}

const STORY = "The bridge reopened to lorries on Monday after the council rebuilt its deck and piers.";

describe("confidence on evidence", () => {
  test("is HIGH with every seat, no opposition and two sources", () => {
    expect(resting([{}, {}]).verdict()).toMatchObject({
      level: "HIGH",
      reasons: ["all-seats", "unopposed", "many-sources"],
    });
  });

  test("is HIGH on one of the user's documents, and says so", () => {
    const { level, reasons } = resting([{ kind: "trusted", reliability: "high" }]).verdict();
    expect([level, reasons.at(-1)]).toEqual(["HIGH", "your-documents"]);
  });

  test.each([
    ["one source", [{}]],
    ["a second source that is low", [{ reliability: "high" }, { reliability: "low" }]],
    ["a second source that is a snippet", [{ reliability: "high" }, { snippet: true }]],
    ["two copies of a page", [{ sketch: [1, 2, 3] }, { sketch: [1, 2, 3] }]],
    ["one paragraph on two pages", [{ text: STORY }, { text: `Breaking: ${STORY}` }]],
    [
      "one sentence under each page's own headings",
      ["Harwick town council news and notices for this week", "Roads, rail and river travel in the valley today"].map(
        (heading) => ({ text: `## ${heading}\n\nThe bridge reopened to lorries in May.` }),
      ),
    ],
  ])("is MEDIUM on %s", (_, origins) => {
    expect(grade(resting(origins))).toEqual(["MEDIUM", "few-sources"]);
  });

  test("is LOW on snippets alone", () => {
    expect(grade(resting([{ snippet: true }, { snippet: true }]))).toEqual(["LOW", "snippets-only"]);
  });

  test("on material under review is MEDIUM if the question is about it, else unverified", () => {
    const material = [{ kind: "material" }, { kind: "material" }];
    expect(grade(resting(material, { aboutMaterial: true }))).toEqual(["MEDIUM", "material-only"]);
    expect(grade(resting(material))).toEqual(["LOW", "unverified"]);
  });

  test.each([
    ["2026-07-01", "2025-08-01", "HIGH"],
    ["2026-07-01", "2025-06-01", "MEDIUM"],
    ["2026-07-01", null, "MEDIUM"],
    ["2019-07-01", "2019-03-01", "HIGH"],
    ["2019-07-01", "2026-06-01", "MEDIUM"],
  ])("about %s, with a source dated %s, is %s", (asOf, date, level) => {
    expect(resting([{ date }, {}], { asOf }).verdict().level).toBe(level);
  });

  test("takes no source from the judge's own sentences", () => {
    const [one, none] = [resting([{}]), resting([])];
    for (const run of [one, none]) run.answer([run.claim("judge", "yes"), run.claim("judge", "yes")]);
    expect(grade(one)).toEqual(["MEDIUM", "few-sources"]);
    expect(grade(none)).toEqual(["LOW", "judge-only"]);
  });

  test.each([
    ["a seat abstains", (run) => run.vote("C", "cannot tell"), "MEDIUM", "some-seats"],
    ["a seat is lost", (run) => run.lose("C"), "MEDIUM", "some-seats"],
    ["Evidence is below 55", (run) => run.claim("A", "yes", { mark: "unsupported" }), "MEDIUM", "weak-evidence"],
    ["a claim backs a rival", (run) => run.claim("A", null, { bearings: { no: "for" } }), "MEDIUM", "rivals"],
    [
      "the judge was not heard",
      (run) => run.emit({ type: "answered", answer: { stance: "yes", sentences: ["C1"], author: null } }),
      "MEDIUM",
      "jury-absent",
    ],
    [
      "the advocate was not heard",
      (run) => run.emit({ type: "objected", objection: { claim: "C1", reason: { code: "objection-unheard" } } }),
      "MEDIUM",
      "jury-absent",
    ],
    ["a limit was spent", (run) => run.spend("time"), "MEDIUM", "cut-short"],
    ["no clerk is left", (run) => run.emit({ type: "clerk-lost", model: "model-A" }), "LOW", "clerk-unproven"],
    ["one seat is left", (run) => ["B", "C"].map(run.lose), "LOW", "lone-seat"],
    ["the material was partly read", (run) => run.emit({ type: "material-cut" }), "LOW", "partly-read"],
  ])("falls when %s", (_, act, level, reason) => {
    const run = backed();
    act(run);
    expect(grade(run)).toEqual([level, reason]);
  });

  test.each([
    ["was answered", true, "both", "MEDIUM", "opposed-answered"],
    ["lost a ruling", false, "defence", "MEDIUM", "opposed-answered"],
    ["still stands", false, "draw", "LOW", "opposed-open"],
  ])("falls when an opposing claim %s", (_, isAnswered, opinion, level, reason) => {
    const run = backed();
    const conflict = run.attack(run.claim("B", null, { bearings: { yes: "against" } }), "A");
    if (isAnswered) run.reply(conflict, "rebut", "C1");
    expect(grade(run, [opinion])).toEqual([level, reason]);
  });

  test("is not lowered by an opposing claim that was withdrawn, or by a beaten hunch", () => {
    const run = backed();
    run.vote("B", "yes", { withdraws: [run.claim("B", "no")] });
    run.attack(run.hunch("C"), "A");
    expect(run.verdict(["defence"]).level).toBe("HIGH");
  });

  test("is never HIGH beside an unresolved conflict", () => {
    const run = backed();
    run.attack(run.hunch("B"), "A");
    expect(grade(run, ["draw"])).toEqual(["MEDIUM", "left-drawn"]);
  });

  test("is never HIGH beside the judge's own checked caveat", () => {
    const run = backed();
    run.answer([run.claim("judge", "yes"), run.claim("judge", "no")]);
    expect(grade(run)).toEqual(["MEDIUM", "caveat"]);
  });

  test("is never HIGH without the expert that was due", () => {
    const heard = (opinions) => {
      const run = backed(undefined, { parse: { stakes: "high" } });
      run.attack(run.hunch("B"), "A");
      return grade(run, opinions);
    };
    expect(heard(["defence", "defence"])[0]).toBe("HIGH");
    expect(heard(["defence"])).toEqual(["MEDIUM", "jury-absent"]);
  });

  test("is MEDIUM after a sustained objection to the wording", () => {
    const run = backed();
    run.answer();
    run.object(run.againstDraft());
    expect(grade(run)).toEqual(["MEDIUM", "objection-sustained"]);
  });

  test("can be HIGH with one model, and says that it was one", () => {
    const { level, reasons } = backed(undefined, { setup: { models: ["model-A"] } }).verdict();
    expect([level, reasons.at(-1)]).toEqual(["HIGH", "one-model"]);
  });
});

describe("confidence on a self-contained question", () => {
  const puzzle = (stances, { parse = {}, setup = {} } = {}) =>
    record(stances, { parse: { selfContained: true, options: [], ...parse }, setup });

  test("is HIGH when every seat agrees, blind and final", () => {
    expect(puzzle(["4", "four"]).verdict()).toMatchObject({ outcome: "decided", level: "HIGH" });
  });

  test("is MEDIUM when the blind vote was split", () => {
    const run = puzzle(["4", "4", "5"]);
    run.vote("C", "4", { error: "I miscounted." });
    expect(run.verdict()).toMatchObject({ level: "MEDIUM", blind: { agreement: 67 }, final: { agreement: 100 } });
  });

  test.each([
    ["one model", { setup: { models: ["model-A"] } }, "one-model"],
    ["an opinion", { parse: { type: "opinion" } }, "matter-of-taste"],
    ["an invention", { parse: { type: "creative" } }, "matter-of-taste"],
  ])("is MEDIUM for %s", (_, options, reason) => {
    expect(grade(puzzle(["4", "4"], options))).toEqual(["MEDIUM", reason]);
  });

  test("is MEDIUM after a sustained objection, and LOW with no clerk", () => {
    const run = puzzle(["4", "4"]);
    run.emit({ type: "objected", objection: { claim: run.hunch("advocate"), sustained: true, reason: {} } });
    expect(grade(run)).toEqual(["MEDIUM", "objection-sustained"]);
    run.emit({ type: "clerk-lost", model: "model-A" });
    expect(grade(run)).toEqual(["LOW", "clerk-unproven"]);
  });

  test.each([
    [["4", "4", "5"], "MEDIUM"],
    [["4", "4", "5", "5"], "LOW"],
  ])("needs more than half of the seats for MEDIUM: %j", (stances, level) => {
    const run = puzzle(stances);
    run.attack(run.hunch("A"), "C");
    expect(run.verdict(["attack"])).toMatchObject({ outcome: "decided", stance: "4", level });
  });

  test("is LOW for a majority whose rival was never beaten", () => {
    expect(puzzle(["4", "4", "5"]).verdict()).toMatchObject({ outcome: "conditional", stance: null, level: "LOW" });
  });
});

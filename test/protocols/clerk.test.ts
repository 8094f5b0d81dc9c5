import { describe, expect, test } from "vitest";
import { knownAnswer, pickControls } from "../../src/checker/controls.ts";
import { byId } from "../../src/record/state.ts";
import { relatedTo } from "../../src/referee/standing.ts";
import { quotesWholeSentence } from "../../src/referee/text/quotes.ts";
import { amend, play, QUESTION, selfContained } from "../support/debates.ts";
import {
  AGREED,
  always,
  callsOf,
  cast,
  codesOf,
  eventsOf,
  fail,
  nameOf,
  paraphrasing,
  shown,
  summary,
} from "./support.ts";

const controlsIn = ({ data }) => data.items.filter(({ text }) => knownAnswer(text) !== undefined);
const tests = (run) => eventsOf(run, "clerk-tested").map((event) => [nameOf(event), event.misses, event.passed]);

/** Refuses the first few controls that it should accept. */
const missing = (count) =>
  amend((turn) => {
    const missed = controlsIn(turn).filter(({ text }) => knownAnswer(text));
    return Object.fromEntries(missed.slice(0, count).map(({ id }) => [id, "unsupported"]));
  });

describe("the controls", () => {
  test.each(["en", "ko"])("in %s are four to accept and six to refuse, and code cannot decide them", (lang) => {
    const { support, irrelevant } = pickControls(7, lang);
    const answers = [...support.map(({ right }) => right.includes("supported")), ...irrelevant.map(knownAnswer)];
    expect(answers.toSorted()).toEqual([...Array(6).fill(false), ...Array(4).fill(true)]);
    expect(support.filter(({ claim, passages }) => quotesWholeSentence(claim, passages[0].text))).toEqual([]);
  });

  test("ride on the first two calls only, and the clerk never sees who spoke", async () => {
    const run = await play({ scripts: cast(AGREED, paraphrasing) });
    const [[support, ...laterSupport], [bearing, ...laterBearing]] = ["support", "bearing"].map((role) =>
      callsOf(run, role),
    );
    expect(controlsIn(support).length + controlsIn(bearing).length).toBe(10);
    expect(support.data.items.length).toBeGreaterThan(controlsIn(support).length);
    expect([laterSupport.length, [...laterSupport, ...laterBearing].flatMap(controlsIn)]).toEqual([1, []]);
    expect(support.prompt).not.toContain(QUESTION);
    expect(bearing.prompt).toContain(QUESTION);
    expect(support.prompt + bearing.prompt).not.toMatch(/\b[BC] answers|\[C\d|prosecutor|defender|witness/);
    expect(summary(run)).toEqual(["decided", "yes", "HIGH"]);
  });

  test("allow one miss", async () => {
    expect(tests(await play({ scripts: cast(AGREED, { support: missing(1) }) }))).toEqual([["alpha", 1, true]]);
  });

  test("fail two misses, and another model takes over", async () => {
    const run = await play({ scripts: cast(AGREED, {}, { alpha: { support: missing(2) } }) });
    expect(tests(run)).toEqual([
      ["alpha", 2, false],
      ["beta", 0, true],
    ]);
    expect([run.verdict.clerk, codesOf(run.state.warnings)]).toEqual(["compat:beta", ["clerk-failed"]]);
  });

  test("fail a clerk that reads well but finds every claim relevant", async () => {
    const run = await play({ scripts: cast(AGREED, {}, { alpha: { bearing: always("for") } }) });
    expect(tests(run)[0]).toEqual(["alpha", 2, false]);
  });
});

describe("without a fit clerk", () => {
  test.each(["supported", "unsupported"])(
    "a model that marks everything %s gets LOW, and its marks go",
    async (mark) => {
      const run = await play({ scripts: cast(["yes"], { ...paraphrasing, support: always(mark) }) });
      expect(summary(run)).toEqual(["unverified", "yes", "LOW"]);
      expect(new Set(run.state.claims.map((claim) => claim.mark))).toEqual(new Set(["unchecked"]));
      expect(codesOf(run.state.warnings)).toEqual(["clerk-failed", "no-clerk"]);
    },
  );

  test("quotations still count, on their speaker's side, but only for LOW", async () => {
    const run = await play({ scripts: cast(AGREED, { support: fail }) });
    expect(run.state.claims[0]).toMatchObject({ mark: "supported", bearings: [{ stance: "yes", bearing: "for" }] });
    expect(summary(run)).toEqual(["decided", "yes", "LOW"]);
    expect(codesOf(run.state.decision.reasons)[0]).toBe("clerk-unproven");
  });

  test("a self-contained question is LOW too", async () => {
    const run = await play({ scripts: cast(AGREED, { ...selfContained, support: always("supported") }) });
    expect(summary(run)).toEqual(["decided", "yes", "LOW"]);
  });
});

test("a clerk that is lost midway is replaced by one that is tested in turn", async () => {
  const support = (turn) => (controlsIn(turn).length > 0 ? paraphrasing.support(turn) : fail());
  const run = await play({ scripts: cast(AGREED, paraphrasing, { alpha: { support } }) });
  expect(tests(run).map(([name]) => name)).toEqual(["alpha", "beta"]);
  expect([run.verdict.clerk, run.verdict.sentences.at(-1).status]).toEqual(["compat:beta", "verified"]);
});

describe("a mark", () => {
  test("rests only on the cited passages that support the claim", async () => {
    const draft = amend((turn) => ({
      claims: [{ passages: turn.passages.map(({ id }) => id), text: "bridge reopened to lorries after", kind: "fact" }],
    }));
    const run = await play({ scripts: cast(AGREED, { draft }) });
    const [{ cited, basis }] = run.state.claims;
    expect([cited.length, basis.map((id) => byId(run.state.passages, id).text)]).toEqual([
      3,
      [expect.stringContaining("deck was rebuilt")],
    ]);
    expect(codesOf(run.state.decision.reasons)[0]).toBe("few-sources");
  });

  test("is lowered for an invented number, even when the same words passed as reasoning", async () => {
    const text = "The bridge reopened to 900 lorries.";
    const stating = (kind) => (turn) => [{ passages: [shown(turn, "deck").id], text, kind }];
    const replies = {
      draft: amend((turn) => ({ claims: stating("reasoning")(turn) })),
      judge: amend((turn) => ({ sentences: stating("fact")(turn) })),
      support: amend(({ data }) =>
        Object.fromEntries(data.items.flatMap((claim) => (claim.text === text ? [[claim.id, "supported"]] : []))),
      ),
    };
    const { state } = await play({ scripts: cast(AGREED, replies) });
    const marks = state.claims.filter((claim) => claim.text === text).map(({ mark }) => mark);
    expect(marks).toEqual(["supported", "supported", "supported", "partial"]);
  });
});

describe("labels", () => {
  const agreement = async (stances, replies = {}) =>
    (await play({ scripts: cast(stances, { ...selfContained, ...replies }), rounds: 1 })).verdict.confidence.agreement;
  const merging = { bearing: (turn) => JSON.parse(JSON.stringify(turn.usual).replaceAll('"different"', '"same"')) };

  test("that are certainly the same are merged by code", async () => {
    expect(await agreement(["Yes", "true", "네"])).toBe(100);
  });

  test("that still differ are merged only if the clerk says so", async () => {
    expect(await agreement(["open", "passable"])).toBe(50);
    expect(await agreement(["open", "passable"], merging)).toBe(100);
  });

  test("are never merged with their negation, whatever the clerk says", async () => {
    expect(await agreement(["open", "not open"], merging)).toBe(50);
  });
});

test("claims are compared once, and a new one inherits the conflicts of an old one that says the same", async () => {
  const pool = ({ data: { items, fresh } }) =>
    fresh.length === items.length ? { same: [], conflicts: [[1, 2]] } : { same: [[1, items.length]], conflicts: [] };
  const run = await play({ scripts: cast(AGREED, { ...paraphrasing, pool }) });
  const [first, later] = callsOf(run, "pool").map(({ data }) => data);
  expect(later.items.slice(0, -later.fresh.length)).toEqual(first.items);
  const sayingOf = ({ text }) => run.state.claims.find((claim) => claim.text === text);
  expect(relatedTo(run.state, sayingOf(later.items.at(-1)), "conflict")).toContain(sayingOf(first.items[1]));
});

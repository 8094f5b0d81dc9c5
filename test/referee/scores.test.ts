import { describe, expect, test } from "vitest";
import { byId } from "../../src/record/state.ts";
import { capMark, markByCode } from "../../src/referee/marks.ts";
import { dueRetrial } from "../../src/referee/retrials.ts";
import { independence, scores } from "../../src/referee/scores.ts";
import { backed, record } from "./record.ts";

describe("scores", () => {
  test("match a sum done by hand", () => {
    const run = record(["yes", "yes", "no"]);
    const [high, medium, low] = ["high", "medium", "low"].map((reliability) => run.passage({ reliability }));
    run.claim("A", "yes", { on: [high, low] }); // 1 × 1
    run.claim("A", "yes", { on: [medium], mark: "partial" }); // 0.7 × 0.5
    run.claim("B", "yes", { on: [low] }); // 0.4 × 1
    run.claim("C", "no", { on: [medium], mark: "contradicted" }); // 0
    run.claim("C", "no", { on: [], mark: "unsupported" }); // 0
    // Two of five stand, and 1.75 / 5 is 0.35. The overlaps are 1/3, 1/3 and 0.
    expect(scores(run.state)).toEqual({ accuracy: 40, evidence: 35, independence: 78, final: 45.85 });
  });

  test("are 0 with no factual claims", () => {
    const run = record();
    run.hunch("A");
    expect(scores(run.state)).toEqual({ accuracy: 0, evidence: 0, independence: 0, final: 0 });
  });

  test("leave out repeats, withdrawn claims, reasoning and the jury's claims", () => {
    const run = record();
    run.claim("A", "yes", { text: "It is open." });
    run.claim("B", "yes", { text: "it is  open." });
    run.claim("C", "yes", { mark: "unsupported" });
    run.claim("A", "yes", { kind: "reasoning" });
    run.claim("judge", "yes");
    run.claim("advocate", "no");
    run.vote("B", "yes", { withdraws: [run.claim("B", "yes", { mark: "contradicted" })] });
    expect(scores(run.state)).toMatchObject({ accuracy: 50, evidence: 35 });
  });

  test("count a snippet as low reliability, whoever published it", () => {
    const run = record();
    run.claim("A", "yes", { on: [run.passage({ reliability: "high", snippet: true })] });
    expect(scores(run.state).evidence).toBe(40);
  });

  test.each([
    [false, 0],
    [true, 70],
  ])("give material under review weight only when the question is about it: %s", (aboutMaterial, evidence) => {
    const run = record(undefined, { parse: { aboutMaterial } });
    run.claim("A", "yes", { on: [run.passage({ kind: "material" })] });
    expect(scores(run.state).evidence).toBe(evidence);
  });

  test("do not let a copy of a beaten claim restore its accuracy", () => {
    const run = record(["yes", "yes", "no"]);
    const beaten = run.claim("A", "yes", { text: "It is open." });
    run.claim("B", "yes", { text: "It is open.", on: ["P1"] });
    run.attack(run.claim("C", "no"), "A", { target: beaten });
    run.rule(["attack"]);
    expect(scores(run.state).accuracy).toBe(50);
  });
});

describe("independence", () => {
  const between = (first, second) => {
    const run = record();
    run.claim("A", "yes", { on: [run.passage(first)] });
    run.claim("B", "yes", { on: [run.passage(second)] });
    return independence(run.state);
  };

  test("is taken over those who cited anything", () => {
    expect(between({ sketch: [1, 2, 3, 4] }, { sketch: [4, 5, 6, 7] })).toBe(100);
  });

  test("takes copies as one source, by address or by text", () => {
    expect(between({ location: "one" }, { location: "one" })).toBe(0);
    expect(between({ sketch: [1, 2, 3, 4] }, { sketch: [1, 2, 3, 5] })).toBe(0);
  });

  test("leaves out material under review, and is 0 with one citer", () => {
    expect(between({}, { kind: "material" })).toBe(0);
  });
});

describe("code marks first", () => {
  const PASSAGE = "The toll is 4.96 pounds. It is not charged on Sundays.";
  function marking(text, { kind = "fact", cites = true, origin = {} } = {}) {
    const run = record();
    const on = cites ? [run.passage({ text: PASSAGE, ...origin })] : [];
    const claim = byId(run.state.claims, run.claim("A", "yes", { text, kind, on }));
    const capped = capMark(run.state, claim, { mark: "supported", basis: on });
    return { byCode: markByCode(run.state, claim)?.mark, ifApproved: capped.mark };
  }

  test("a whole sentence is supported, and a part of one goes to the clerk", () => {
    expect(marking("It is not charged on Sundays.").byCode).toBe("supported");
    expect(marking("charged on Sundays.").byCode).toBeUndefined();
  });

  test("a quotation of the material under review still goes to the clerk", () => {
    expect(marking("It is not charged on Sundays.", { origin: { kind: "material" } }).byCode).toBeUndefined();
  });

  test("with no citation a fact is unsupported, and reasoning unchecked", () => {
    expect(marking("It is free.", { cites: false }).byCode).toBe("unsupported");
    expect(marking("It is free.", { cites: false, kind: "reasoning" }).byCode).toBe("unchecked");
  });

  test("a number that the passage neither states nor rounds to is at best partial", () => {
    expect(marking("Crossing costs about 5 pounds.").ifApproved).toBe("supported");
    expect(marking("Crossing costs 8 pounds.").ifApproved).toBe("partial");
    expect(marking("Two crossings cost 9.92 pounds.", { kind: "reasoning" }).ifApproved).toBe("supported");
  });
});

describe("a retrial", () => {
  /** Evidence 40 and independence 0. */
  function weak(stances = ["yes", "no"], options = {}) {
    const run = record(stances, options);
    const on = [run.passage({ reliability: "low" })];
    for (const seat of run.state.seats) run.claim(seat.id, seat.stance, { on });
    return run;
  }
  const fates = ({ state }) =>
    ["evidence", "independence"].map((kind) => {
      const retrial = dueRetrial(state, kind);
      return retrial && (retrial.skipped?.code ?? "runs");
    });

  test("is not due on good scores", () => {
    expect(fates(backed())).toEqual([null, null]);
  });

  test("is not due at exactly 55 and 60", () => {
    const run = record(["yes", "no"]);
    const low = () => run.passage({ reliability: "low" });
    const shared = [low(), low()];
    run.claim("A", "yes", { on: [...shared, run.passage()] });
    run.claim("B", "no", { on: [...shared, low(), low()] });
    expect(scores(run.state)).toMatchObject({ evidence: 55, independence: 60 });
    expect(fates(run)).toEqual([null, null]);
  });

  test("runs once", () => {
    const run = weak();
    expect(fates(run)).toEqual(["runs", "runs"]);
    run.emit({ type: "retried", retrial: { kind: "evidence", skipped: null } });
    expect(fates(run)).toEqual([null, "runs"]);
  });

  test.each([
    ["self-contained", { parse: { selfContained: true } }, ["retrial-self-contained", "retrial-self-contained"]],
    ["without search", { setup: { recipients: { queries: [] } } }, Array(2).fill("retrial-nothing-to-search")],
    ["out of rounds", { setup: { maxRounds: 1 } }, ["runs", "retrial-no-round"]],
  ])("is due but skipped in a run that is %s", (_, options, expected) => {
    expect(fates(weak(undefined, options))).toEqual(expected);
  });

  test.each([
    ["the budget", (run) => run.spend("cost"), ["retrial-no-budget", "retrial-no-budget"]],
    ["the clerk", (run) => run.emit({ type: "clerk-lost", model: "model-A" }), ["retrial-no-clerk", "runs"]],
    ["a second seat", (run) => run.lose("B"), ["runs", "retrial-no-seats"]],
  ])("is due but skipped once %s is gone", (_, act, expected) => {
    const run = weak();
    act(run);
    expect(fates(run)).toEqual(expected);
  });

  test("for independence is skipped after a unanimous blind vote, unless a claim opposes it", () => {
    const run = weak(["yes", "yes"]);
    expect(fates(run)[1]).toBe("retrial-unanimous");
    run.claim("B", "no", { on: ["P1"] });
    expect(fates(run)[1]).toBe("runs");
  });
});

import { describe, expect, test } from "vitest";
import { currentTally } from "../../src/referee/stances.ts";
import { backed, record } from "./record.ts";

describe("the tally", () => {
  test("keeps abstentions and lost seats in the denominator", () => {
    const run = record(["yes", "yes", "yes", "cannot tell"]);
    run.lose("C");
    expect(currentTally(run.state)).toMatchObject({ leader: "yes", agreement: 50 });
  });

  test("never lets abstentions agree", () => {
    const run = record(["cannot tell", "cannot tell", "I don't know"]);
    expect(currentTally(run.state)).toMatchObject({ leader: null, agreement: 0 });
    expect(run.close().stop).toBeNull();
  });

  test("has no leader on a tie", () => {
    expect(currentTally(record(["yes", "no"]).state)).toMatchObject({ leader: null, agreement: 50 });
  });

  test("counts a false premise as a stance", () => {
    const run = record(["the premise is false", "False premise", "yes"]);
    expect(currentTally(run.state)).toMatchObject({ leader: "the premise is false", agreement: 67 });
  });
});

describe("a move", () => {
  const move = (cause) => {
    const run = record(["yes", "no", "no"]);
    const [moved] = run.vote("A", "no", { because: cause(run) });
    return [moved.earned, run.state.seats[0].stance];
  };

  test.each([
    ["backs the new stance", (run) => [run.claim("B", null, { bearings: { no: "for" } })]],
    ["opposes the old one", (run) => [run.claim("B", null, { bearings: { yes: "against" } })]],
  ])("is earned by a claim that %s", (_, cause) => {
    expect(move(cause)).toEqual([true, "no"]);
  });

  test.each([
    ["nothing", () => []],
    ["an unsupported claim", (run) => [run.claim("B", "no", { mark: "unsupported" })]],
    ["a partly supported claim", (run) => [run.claim("B", "no", { mark: "partial" })]],
    ["a true but irrelevant claim", (run) => [run.claim("B", null)]],
    ["a claim for the old stance", (run) => [run.claim("B", "yes")]],
    ["material under review", (run) => [run.claim("B", "no", { on: [run.passage({ kind: "material" })] })]],
  ])("that names %s is conformity, and the earlier ballot stands", (_, cause) => {
    expect(move(cause)).toEqual([false, "yes"]);
  });

  test("is not earned by a withdrawn claim", () => {
    const run = backed(["yes", "no"]);
    run.vote("B", "no", { withdraws: ["C2"] });
    expect(run.vote("A", "no", { because: ["C2"] })).toMatchObject([{ earned: false }]);
  });

  test("on a self-contained question is earned by naming the error", () => {
    const run = record(["0.10", "0.10", "0.05"], { parse: { selfContained: true, options: [] } });
    expect(run.vote("A", "0.05", { error: "I forgot the difference." })).toMatchObject([{ earned: true }]);
    expect(run.vote("B", "0.05")).toMatchObject([{ earned: false }]);
  });

  test("to abstain is free, and the way back is not", () => {
    const run = record(["yes", "no"]);
    expect(run.vote("A", "cannot tell")).toMatchObject([{ earned: true }]);
    expect(run.vote("A", "no")).toMatchObject([{ earned: false }]);
  });

  test("is not a change of label", () => {
    expect(record(["$0.05", "0.10"], { parse: { options: [] } }).vote("A", "5 cents")).toEqual([]);
  });
});

/** A round in which no trigger of the role switch fires: separate sources, and an attack that is supported. */
function spirited(stances, options = {}) {
  const run = backed(stances, options);
  run.attack(run.claim("B", "no"), "A");
  return run;
}

describe("the rounds stop", () => {
  test("on full consensus", () => {
    expect(backed().close()).toMatchObject({ stop: "consensus", roleSwitch: null, agreed: ["C1", "C2", "C3"] });
  });

  test("on substantial consensus at 80, and not at 75", () => {
    expect(record(["yes", "yes", "yes", "yes", "no"]).close().stop).toBe("substantial-consensus");
    expect(record(["yes", "yes", "yes", "no"]).close().stop).toBeNull();
  });

  test.each([
    ["no reply", () => {}, null],
    ["a rebuttal with no standing claim", (run, id) => run.reply(id, "rebut", run.hunch("A")), null],
    ["a true but irrelevant rebuttal", (run, id) => run.reply(id, "rebut", run.claim("A", null)), null],
    ["a standing rebuttal", (run, id) => run.reply(id, "rebut", run.claim("A", "yes")), "consensus"],
    ["a standing part-concession", (run, id) => run.reply(id, "partly", run.claim("A", "yes")), "consensus"],
    ["a concession", (run, id) => run.reply(id, "concede"), "consensus"],
  ])("only once an opposing claim is answered: %s", (_, respond, stop) => {
    const run = spirited(["yes", "yes", "yes"]);
    respond(run, "X1");
    expect(run.close()).toMatchObject({ stop, openConflicts: stop ? [] : ["X1"] });
  });

  test("not on a majority while the dissenter's draft claim is unanswered", () => {
    expect(backed(["yes", "yes", "yes", "yes", "no"]).close().stop).toBeNull();
  });

  test("when the answered claim is only repeated from the same passage", () => {
    const run = spirited(["yes", "yes", "yes"]);
    run.reply("X1", "rebut", run.claim("A", "yes"));
    run.claim("C", "no", { on: ["P4"] });
    expect(run.close().stop).toBe("consensus");
  });

  test("when the seats that are left agree", () => {
    const run = record(["yes", "yes", "no"]);
    run.lose("C");
    expect(run.close()).toMatchObject({ stop: "remaining-seats-agree", tally: { agreement: 67 } });
  });

  test("when fewer than two seats are left", () => {
    const run = record(["yes", "no"]);
    run.lose("B");
    expect(run.close().stop).toBe("too-few-seats");
  });

  test("in deadlock after two idle rounds, but the role switch comes first", () => {
    const run = spirited(["yes", "no"]);
    expect([run.close(), run.close(), run.close()].map(({ stop, roleSwitch }) => [stop, roleSwitch?.code])).toEqual([
      [null, undefined],
      [null, "switch-stalled"],
      ["deadlock", undefined],
    ]);
  });

  test.each([
    ["an earned move", (run) => run.vote("C", "no", { because: ["C2"] }), null],
    ["a standing claim conceded", (run) => run.reply(run.attack(run.claim("B", "no"), "A"), "concede"), null],
    ["conformity", (run) => run.vote("C", "no"), "deadlock"],
    ["a hunch conceded", (run) => run.reply(run.attack(run.hunch("B"), "A"), "concede"), "deadlock"],
  ])("in deadlock or not after %s", (_, act, stop) => {
    const run = backed(["yes", "no", "yes"]);
    run.close();
    act(run);
    expect(run.close().stop).toBe(stop);
  });

  test("when the last is done, with no role switch", () => {
    expect(backed(["yes", "no"], { setup: { maxRounds: 1 } }).close()).toMatchObject({
      stop: "exhausted",
      roleSwitch: null,
    });
  });

  test.each(["cost", "time"])("when the %s limit is spent, under its own name", (limit) => {
    const run = backed(["yes", "no"]);
    run.spend(limit);
    expect(run.close()).toMatchObject({ stop: `${limit}-limit`, roleSwitch: null });
  });
});

describe("roles switch", () => {
  test("not while sources differ, convergence is new and an attack was supported", () => {
    expect(spirited(["yes", "no"]).close()).toMatchObject({ roleSwitch: null, stop: null, independence: 100 });
  });

  test.each([
    [3, 40, undefined],
    [4, 33, "switch-overlap"],
  ])("below an independence of 40: %i shared sources give %i", (count, independence, code) => {
    const run = record(["yes", "no"]);
    const shared = Array.from({ length: count }, () => run.passage());
    run.claim("A", "yes", { on: [...shared, run.passage()] });
    run.attack(run.claim("B", "no", { on: [...shared, run.passage()] }), "A");
    const closed = run.close();
    expect([closed.independence, closed.roleSwitch?.code]).toEqual([independence, code]);
  });

  test("when convergence has not moved", () => {
    const run = spirited(["yes", "no"]);
    run.close();
    run.attack(run.claim("B", "no"), "A");
    expect(run.close().roleSwitch.code).toBe("switch-stalled");
  });

  test.each([
    ["none was made", () => {}],
    ["it was unsupported", (run) => run.attack(run.claim("B", "no", { mark: "unsupported" }), "A")],
    ["it was struck out", (run) => run.attack(run.claim("B", "no"), "A", { struck: true })],
  ])("when no attack was supported: %s", (_, act) => {
    const run = backed(["yes", "no"]);
    act(run);
    expect(run.close().roleSwitch.code).toBe("switch-no-hit");
  });

  test("once only", () => {
    const run = backed(["yes", "no"]);
    expect([run.close().roleSwitch?.code, run.close().roleSwitch]).toEqual(["switch-no-hit", null]);
  });
});

test("agreed points are unattacked standing claims and conceded attacks", () => {
  const run = backed(["yes", "yes"]);
  run.claim("A", null);
  run.claim("A", "yes", { mark: "partial" });
  const conceded = run.claim("B", "no");
  run.reply(run.attack(conceded, "A", { target: "C1" }), "concede");
  run.attack(run.claim("B", "no"), "A");
  expect(run.close()).toMatchObject({ agreed: ["C2", conceded], concessions: ["X1"], openConflicts: ["X2"] });
  expect(run.state.claims[0].withdrawn).toBe(true);
});

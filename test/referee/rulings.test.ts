import { describe, expect, test } from "vitest";
import { chooseJury } from "../../src/referee/seating.ts";
import { backed, record } from "./record.ts";

const BRINGS = {
  evidence: (run, seat, side) => run.claim(seat, side),
  nothing: (run, seat) => run.hunch(seat),
  trivia: (run, seat) => run.claim(seat, null),
};

/** B attacks A's one claim, and A rebuts it. */
function duel(attack, defence, options = {}) {
  const run = record(["yes", "no"], options);
  const target = BRINGS[defence](run, "A", "yes");
  run.reply(run.attack(BRINGS[attack](run, "B", "no"), "A", { target }), "rebut", run.hunch("A"));
  return run;
}

describe("the jury", () => {
  const juryOf = (run) => Object.values(chooseJury(run.state));

  test("is the host and another model, with an expert when the stakes are high", () => {
    expect(juryOf(record())).toEqual(["model-A", "model-B", null]);
    expect(juryOf(record(undefined, { parse: { stakes: "high" } }))).toEqual(["model-A", "model-B", "model-C"]);
  });

  test.each([
    [["yes", "yes", "no"], "model-C"],
    [["yes", "yes", "yes", "no"], null],
  ])("has an expert when the rounds ran out below 70: %j", (stances, expert) => {
    const run = record(stances, { setup: { maxRounds: 1 } });
    expect(run.close().stop).toBe("exhausted");
    expect(chooseJury(run.state).expert).toBe(expert);
  });

  test("is led by the judge that the user names, and passes over a lost seat", () => {
    const run = record(undefined, { setup: { judge: "outsider" } });
    run.lose("A");
    expect(juryOf(run)).toEqual(["outsider", "model-B", null]);
  });

  test("rules on opposing claims that nobody answered, once for each passage", () => {
    const run = backed(["yes", "no"]);
    run.claim("B", "no", { on: ["P2"] });
    expect(run.rule(["draw"])).toHaveLength(2);
    expect(run.state.conflicts).toMatchObject([
      { stance: "no", claim: "C1", defender: null },
      { stance: "yes", claim: "C2", defender: null },
    ]);
  });

  test("does not rule on an attack that was struck out", () => {
    const run = backed();
    run.attack(run.claim("B", "no", { mark: "unsupported" }), "A", { struck: true });
    expect(run.rule(["attack"])).toEqual([]);
  });
});

describe("a ruling", () => {
  test.each([
    ["evidence", "evidence", ["attack"], "attack", false],
    ["evidence", "evidence", ["defence"], "defence", false],
    ["evidence", "evidence", ["both"], "both", false],
    ["evidence", "evidence", ["attack", "attack"], "attack", false],
    ["evidence", "evidence", ["attack", "defence"], "draw", false],
    ["evidence", "evidence", [], "draw", false],
    ["evidence", "nothing", ["defence"], "attack", true],
    ["evidence", "trivia", ["defence"], "attack", true],
    ["evidence", "nothing", [], "attack", false],
    ["nothing", "evidence", ["attack"], "defence", true],
    ["trivia", "evidence", ["attack"], "defence", true],
    ["nothing", "evidence", ["attack", "defence"], "defence", true],
    ["nothing", "evidence", ["draw"], "draw", false],
    ["nothing", "nothing", ["attack"], "attack", false],
  ])("on %s against %s, with opinions %j, is %s", (attack, defence, opinions, winner, corrected) => {
    expect(duel(attack, defence).rule(opinions)[0]).toMatchObject({
      winner,
      corrected,
      reason: corrected ? "" : "A reason.",
    });
  });

  test.each([
    ["draw", false, "attack"],
    ["both", false, "attack"],
    ["draw", true, "both"],
    ["defence", true, "both"],
    ["attack", true, "attack"],
  ])("of %s on a conceded, standing attack (other backing: %s) is %s", (opinion, hasBacking, winner) => {
    const run = record(["yes", "no"]);
    if (hasBacking) run.claim("A", "yes");
    run.reply(run.attack(run.claim("B", "no"), "A"), "concede");
    expect(run.rule([opinion])[0].winner).toBe(winner);
  });

  test("does not take a copy of the conceded claim for other backing", () => {
    const run = record(["yes", "no", "yes"]);
    const target = run.claim("A", "yes");
    run.claim("C", "yes", { on: ["P1"] });
    run.reply(run.attack(run.claim("B", "no"), "A", { target }), "concede");
    expect(run.verdict(["draw"])).toMatchObject({ outcome: "decided", stance: "no" });
  });

  test("on a conceded point of reasoning is never a draw", () => {
    const run = record(["0.10", "0.05"], { parse: { selfContained: true, options: [] } });
    run.reply(run.attack(run.hunch("B"), "A"), "concede");
    run.vote("A", "0.05", { error: "I misread it." });
    expect(run.rule(["draw"])[0].winner).toBe("attack");
  });
});

describe("the outcome", () => {
  test("goes to one debater with backing over two without", () => {
    const run = record(["yes", "yes", "no"]);
    run.claim("A", null);
    run.claim("B", "yes", { mark: "unsupported" });
    run.claim("C", "no");
    expect(run.verdict()).toMatchObject({ outcome: "decided", stance: "no", final: { leader: "yes" } });
  });

  test("goes to a backed option that no seat holds", () => {
    const run = record(["yes", "yes"]);
    run.claim("A", "no");
    expect(run.verdict()).toMatchObject({ outcome: "decided", stance: "no", level: "MEDIUM" });
  });

  test.each([
    ["attack", "decided", "no"],
    ["defence", "decided", "yes"],
    ["draw", "conditional", null],
    ["both", "conditional", null],
  ])("of two backed stances follows a ruling of %s", (opinion, outcome, stance) => {
    expect(duel("evidence", "evidence").verdict([opinion])).toMatchObject({ outcome, stance });
  });

  test.each(["attack", "defence"])("is conditional when the %s wins on both sides", (opinion) => {
    expect(backed(["yes", "no"]).verdict([opinion])).toMatchObject({ outcome: "conditional", level: "LOW" });
  });

  test("is not handed to a stance because its rival's seat failed", () => {
    const run = backed(["yes", "yes", "no"]);
    run.reply(run.attack("C3", "A"), "rebut", "C1");
    run.lose("C");
    expect(run.verdict(["draw"])).toMatchObject({ outcome: "conditional", stance: null });
  });

  test("is not rescued by the judge repeating a beaten claim", () => {
    const run = record(["yes", "yes"]);
    const target = run.claim("A", "yes");
    run.attack(run.claim("B", null, { bearings: { yes: "against" } }), "A", { target });
    run.rule(["attack"]);
    run.answer([run.claim("judge", "yes", { on: ["P1"] })], "yes");
    expect(run.verdict()).toMatchObject({ outcome: "unverified", stance: null });
  });

  test("is not hurt when a pointless attack loses on the answer's own passage", () => {
    const run = backed();
    run.attack(run.claim("B", "yes", { on: ["P1", "P2", "P3"] }), "A");
    expect(run.verdict(["defence"])).toMatchObject({ outcome: "decided", level: "HIGH" });
  });

  test("is unverified, with the leaning, when no sentence of the answer is backed", () => {
    const run = backed();
    run.answer([run.claim("judge", "yes", { mark: "partial" }), run.claim("judge", null), run.hunch("judge")]);
    expect(run.verdict()).toMatchObject({ outcome: "unverified", stance: "yes", level: "LOW" });
  });

  test("shows no leaning that the evidence has set aside", () => {
    const run = record(["yes", "yes", "no"]);
    run.claim("C", "no");
    run.answer([run.claim("judge", "no", { mark: "unsupported" })]);
    expect(run.verdict()).toMatchObject({ outcome: "unverified", stance: null });
  });

  test("drops sentences that are contradicted, or that undercut the answer with no evidence", () => {
    const run = backed();
    const kept = [run.claim("judge", "yes"), run.claim("judge", "yes", { mark: "unsupported" })];
    const dropped = [
      run.claim("judge", "yes", { mark: "contradicted" }),
      run.claim("judge", "no", { mark: "unsupported" }),
    ];
    run.answer([...kept, ...dropped]);
    expect(run.verdict().sentences).toEqual(kept);
  });

  test("names the strongest dissent: a checked claim, else a seat's position", () => {
    expect(duel("evidence", "evidence").verdict(["defence"]).dissent).toMatchObject({ speaker: "B", claim: "C2" });
    expect(duel("nothing", "evidence").verdict().dissent).toEqual({ speaker: "B", text: "It is no.", claim: null });
    expect(backed().verdict().dissent).toBeNull();
  });
});

describe("an objection", () => {
  test.each([
    ["opposes the draft", (run) => run.againstDraft(), "objection-opposes"],
    ["opposes its stance", (run) => run.claim("advocate", "no"), "objection-opposes"],
    ["has no support", (run) => run.againstDraft({ mark: "partial" }), "objection-unsupported"],
    [
      "cites only material",
      (run) => run.againstDraft({ on: [run.passage({ kind: "material" })] }),
      "objection-unsupported",
    ],
    ["is true but irrelevant", (run) => run.claim("advocate", null), "objection-beside"],
    ["reuses evidence that lost a ruling", (run) => run.claim("advocate", "no", { on: ["P2"] }), "objection-settled"],
  ])("that %s", (_, raise, code) => {
    const run = duel("evidence", "evidence");
    run.rule(["defence"]);
    run.answer();
    expect(run.object(raise(run))).toMatchObject({ sustained: code === "objection-opposes", reason: { code } });
  });

  test("is not dismissed because trivia from its passage lost a ruling", () => {
    const run = duel("trivia", "evidence");
    run.rule(["defence"]);
    run.answer();
    expect(run.object(run.claim("advocate", "no", { on: ["P2"] })).sustained).toBe(true);
  });
});

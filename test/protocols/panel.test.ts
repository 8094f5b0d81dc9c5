import { describe, expect, test } from "vitest";
import { knownAnswer } from "../../src/checker/controls.ts";
import { amend, play } from "../support/debates.ts";
import { AGREED, callsOf, cast, codesOf, eventsOf, fail, nameOf, summary } from "./support.ts";

const panel = (scripts, question = "Should we bootstrap or raise venture capital?") =>
  play({ protocol: "panel", scripts, question });
const movesTo = (stance) => ({ revise: amend({ stance }) });

describe("the two original cases", () => {
  test("the bat and the ball ends HIGH, at 100%", async () => {
    const question = "A bat and a ball cost $1.10. The bat costs $1 more than the ball. How much does the ball cost?";
    const run = await panel(cast(["0.05", "0.10", ".05"], {}, { beta: movesTo("$0.05") }), question);
    expect(run.verdict.confidence).toMatchObject({ level: "HIGH", agreement: 100, blindAgreement: 67 });
    expect(run.verdict.moves).toMatchObject([{ from: "0.10", to: "$0.05" }]);
  });

  test("bootstrap or venture capital goes from 2–1 to 1–1–1, which is LOW at 33% and no error", async () => {
    const own = { beta: movesTo("venture capital"), gamma: movesTo("hybrid") };
    const run = await panel(cast(["bootstrap", "bootstrap", "venture capital"], {}, own));
    expect(summary(run)).toEqual(["conditional", null, "LOW"]);
    expect(run.verdict).toMatchObject({ confidence: { agreement: 33, blindAgreement: 67 }, warnings: [] });
    expect(run.verdict.moves).toHaveLength(2);
  });
});

describe("the panel", () => {
  test("spreads its models over three blind personas at 0.7, and searches nothing", async () => {
    const run = await panel(cast(["bootstrap", "venture capital"]));
    expect(run.verdict.seats.map((seat) => `${seat.persona} ${nameOf(seat)}`).sort()).toEqual([
      "cautious alpha",
      "creative beta",
      "literal alpha",
    ]);
    expect(callsOf(run, "propose").map(({ body }) => body.temperature)).toEqual([0.7, 0.7, 0.7]);
    for (const { prompt } of callsOf(run, "propose")) expect(prompt).not.toContain("stands to reason");
    expect(run.verdict).toMatchObject({ scores: null, usage: { searches: 0 } });
    expect(run.state.decision.reasons.at(-1)).toEqual({ code: "agreement-only", values: ["2"] });
    expect(summary(run)).toEqual(["decided", "bootstrap", "MEDIUM"]);
  });

  test("skips the revision when it is unanimous and sound", async () => {
    const run = await panel(cast(AGREED));
    expect(run.calls.map(({ role }) => role).sort()).toEqual(["critique", "propose", "propose", "propose", "summary"]);
    expect(summary(run)).toEqual(["decided", "yes", "HIGH"]);
  });

  test("revises after a flaw, having read it and the other proposals", async () => {
    const critique = amend({ A: { verdict: "flawed", flaw: "It ignores cash flow (https://made-up.example/)." } });
    const own = { beta: { propose: amend({ working: "Runway matters most." }) } };
    const run = await panel(cast(AGREED, { critique }, own));
    const heard = callsOf(run, "revise").map(({ prompt }) => /cash flow/.test(prompt) && /Runway/.test(prompt));
    expect(heard).toEqual([true, true, true]);
    expect(run.verdict.critiques.map(({ verdict }) => verdict)).toEqual(["flawed", "sound", "sound"]);
    expect(JSON.stringify(run.verdict)).not.toContain("made-up");
    expect(run.verdict.moves).toEqual([]);
  });

  test("takes references as material, and tells the revisers what is wrong with a sound proposal too", async () => {
    const critique = amend({
      A: { verdict: "sound", flaw: "It skips the tax." },
      B: { verdict: "flawed", flaw: "No." },
    });
    const attachments = [{ name: "plan.md", text: "We have nine months of runway." }];
    const run = await play({ protocol: "panel", scripts: cast(AGREED, { critique }), attachments });
    expect(callsOf(run, "revise").map(({ prompt }) => /nine months/.test(prompt) && /the tax/.test(prompt))).toEqual([
      true,
      true,
      true,
    ]);
    expect(run.verdict.sources.map(({ kind }) => kind)).toEqual(["material"]);
  });

  test("revises when no critic could be heard", async () => {
    expect(callsOf(await panel(cast(AGREED, { critique: fail })), "revise")).toHaveLength(3);
  });

  test("takes its confidence from the tally, not from the judge", async () => {
    const run = await panel(cast(["a", "b", "c"], { summary: () => ({ answer: "It is a, with HIGH confidence." }) }));
    expect(summary(run)).toEqual(["conditional", null, "LOW"]);
  });

  test("answers from the positions when no judge can be heard", async () => {
    const run = await panel(cast(AGREED, { summary: fail }));
    expect([run.verdict.answer, codesOf(run.state.warnings).at(-1)]).toEqual(["The answer is yes.", "no-judge"]);
  });

  test.each([
    [["beta"], "MEDIUM", 67],
    [["beta", "gamma"], "LOW", 33],
  ])("keeps the lost seats of %j in the count", async (lost, level, agreement) => {
    const own = Object.fromEntries(lost.map((name) => [name, { propose: fail }]));
    expect((await panel(cast(AGREED, {}, own))).verdict.confidence).toMatchObject({ level, agreement });
  });

  test.each(["propose", "revise"])("fails on three unusable replies to %s", async (role) => {
    const scripts = cast(["yes", "yes", "no"], { [role]: () => "I apologise, but I cannot help." });
    await expect(panel(scripts)).rejects.toThrow(/No model gave a usable answer.*I apologise/);
  });

  test("finds no agreement in three well-formed apologies", async () => {
    const run = await panel(cast(Array(3).fill("I'm sorry, but I cannot help")));
    expect([...summary(run), run.verdict.confidence.agreement]).toEqual(["unverified", null, "LOW", 0]);
  });
});

describe("the panel's clerk", () => {
  const LABELS = ["bootstrap", "self-fund", "use own savings"];
  const pairsIn = (prompt) => [...prompt.matchAll(/^(pair\d+): "(.*?)"/gm)];
  const merges = (which) =>
    amend(({ prompt }) =>
      Object.fromEntries(pairsIn(prompt).flatMap(([, key, label]) => (which(label) ? [[key, "same"]] : []))),
    );

  test("merges labels that mean the same", async () => {
    const run = await panel(cast(LABELS, { bearing: merges((label) => knownAnswer(label) === undefined) }));
    expect(run.verdict.confidence).toMatchObject({ level: "HIGH", agreement: 100 });
  });

  test("merges none when it would merge anything", async () => {
    const run = await panel(cast(LABELS, { bearing: merges(() => true) }));
    expect(run.verdict.confidence).toMatchObject({ level: "LOW", agreement: 33 });
    expect(codesOf(run.state.warnings)).toEqual(Array(3).fill("clerk-failed"));
  });

  test("is reported as tested once, though a revision brings a new label", async () => {
    const run = await panel(cast(LABELS, {}, { beta: movesTo("borrow") }));
    expect([callsOf(run, "bearing").length, eventsOf(run, "clerk-tested").length]).toEqual([2, 1]);
  });
});

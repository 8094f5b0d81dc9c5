import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { evaluate } from "../../src/eval/evaluate.ts";
import { pairedDifference, rate } from "../../src/eval/intervals.ts";
import { plurality } from "../../src/eval/marking.ts";
import { plotEvaluation } from "../../src/eval/report/plot.tsx";
import { renderEvaluation } from "../../src/eval/report/terminal.ts";
import { Engine } from "../../src/run/engine.ts";
import { meteredModels, numbered, scratch } from "../batch/support.ts";
import { amend, PAGES, seat } from "../support/debates.ts";

/** Two of three seats start on "no", and the pages say "yes". */
function setUp({ scripts = { alpha: seat("no"), beta: seat("no"), gamma: seat("yes") }, ...behaviour } = {}) {
  const { models, meter } = meteredModels(scripts, behaviour);
  const place = scratch();
  const options = { ...place, models, seed: 1, search: async () => PAGES.yes };
  return { meter, place, run: (rows, more) => evaluate(rows, { ...options, ...more }) };
}

const answered = (count, answer) => numbered(count).map((question) => ({ question, answer }));
const counts = (methods) => Object.fromEntries(methods.map(({ name, accuracy }) => [name, accuracy.count]));
const agreeing = { alpha: seat("yes"), beta: seat("yes"), gamma: seat("yes") };

test("a debate that corrects its drafts shows a gain, and a rerun is free and the same", async () => {
  const { run, meter, place } = setUp({ price: 0.001 });
  const rows = answered(7, true);
  const first = await run(rows);
  const [debate] = first.protocols;
  expect(counts([debate, ...first.baselines])).toEqual({
    colosseum: 7,
    "one-call": 0,
    "blind-vote": 0,
    "equal-vote": 0,
  });
  expect(debate.changes).toEqual({ wrongToRight: 7, rightToWrong: 0, rightToUndecided: 0 });
  expect(debate.difference).toMatchObject({ estimate: 1, shows: "gain" });
  for (const { protocols, baselines } of first.questions) {
    expect(baselines["equal-vote"].tokens / protocols.colosseum.tokens).toBeGreaterThanOrEqual(1);
    expect(baselines["equal-vote"].tokens / protocols.colosseum.tokens).toBeLessThan(1.15);
    expect([baselines["one-call"].calls, baselines["blind-vote"].calls]).toEqual([3, 5]);
  }
  for (const { text } of PAGES.yes) expect(meter.calls.find(({ role }) => role === "answer").prompt).toContain(text);

  meter.calls.length = 0;
  expect(await run(rows, { maxCost: 0.00001 })).toEqual(first);
  expect(meter.calls).toEqual([]);

  const engine = await Engine.open(place);
  expect(await engine.store.list()).toHaveLength(7);
  expect(await engine.store.recall(`baselines ${first.questions[0].protocols.colosseum.id}`)).not.toMatch(
    /bridge|reason that/,
  );
  await engine.close();
});

test("one call reads all that a seat reads, and a list is scored by its items", async () => {
  const ports = Array.from(
    { length: 40 },
    (_, at) => `- The ferry calls at pier ${at + 100}, which has a waiting room.`,
  );
  const answer = () => ({ answer: ["It calls at pier 100."], shortAnswer: "piers" });
  const { run, meter, place } = setUp({ scripts: { alpha: { replies: { answer } }, beta: seat("yes") } });
  writeFileSync(join(place.cwd, "ports.md"), `# Ferry\n\n## Calls\n\n${ports.join("\n")}`);
  const rows = [{ question: "Where does the ferry call?", all_of: ["pier 100", "pier 139"] }];
  const evaluation = await run(rows, { search: "none", sources: ["ports.md"] });
  const read = (role) => ports.filter((port) => meter.calls.find((call) => call.role === role).prompt.includes(port));
  expect([read("draft"), read("answer")]).toEqual([ports, ports]);
  expect(evaluation.questions[0].baselines["one-call"]).toMatchObject({ right: false, items: { found: 1, of: 2 } });
  expect(renderEvaluation(evaluation, { color: false })).toMatch(/Items/);
});

test("a debate that spoils right drafts is counted so, and the known answer reaches no model", async () => {
  const { run, meter } = setUp();
  const { protocols, baselines } = await run(answered(2, ["No.", "secret-label"]));
  expect(protocols[0].changes.rightToWrong).toBe(2);
  expect(protocols[0].difference).toMatchObject({ estimate: -1, shows: "nothing" });
  expect(counts(baselines)).toEqual({ "one-call": 2, "blind-vote": 2, "equal-vote": 2 });
  expect(JSON.stringify(meter.calls)).not.toContain("secret-label");
});

test("HIGH and the unanimous blind vote each get their error rate", async () => {
  const rows = answered(4, "yes").with(0, { question: "Is the bridge a ford?", answer: "no" });
  const evaluation = await setUp({ scripts: agreeing }).run(rows, { protocols: ["panel", "colosseum"] });
  expect(evaluation.protocols.map(({ name }) => name)).toEqual(["colosseum", "panel"]);
  for (const { levels, unanimousBlind } of evaluation.protocols)
    for (const group of [levels[0], unanimousBlind])
      expect(group).toMatchObject({ coverage: { share: 1 }, errors: { share: 0.25 } });

  const hostile = { ...evaluation, models: ["<script>\x1b[2J"] };
  expect(plotEvaluation(hostile)).not.toContain("<script>");
  expect(renderEvaluation(hostile, { color: false })).not.toContain("\x1b");
});

test("a leaning is shown apart, and is no right answer", async () => {
  const { protocols } = await setUp({ scripts: agreeing }).run(answered(2, "yes"), { search: async () => [] });
  expect(protocols[0]).toMatchObject({
    accuracy: { count: 0, of: 2 },
    leanings: { right: { count: 2, of: 2 }, accuracy: { count: 2 } },
    undecided: 2,
    changes: { rightToWrong: 0, rightToUndecided: 2 },
  });
});

test("a failed run counts as wrong, and the baselines answer without it", async () => {
  const { run, meter } = setUp({ scripts: { alpha: seat("yes", { parse: () => "Sorry." }) } });
  const { protocols, baselines, leftOut } = await run([...answered(1, "yes"), { question: "Why?" }]);
  expect(protocols[0]).toMatchObject({ failed: 1, accuracy: { count: 0, of: 1 } });
  expect(counts(baselines)).toEqual({ "one-call": 1, "blind-vote": 0, "equal-vote": 1 });
  expect(meter.calls.find(({ role }) => role === "answer").prompt).toContain(PAGES.yes[0].text);
  expect(leftOut).toMatchObject([{ row: 2, status: "invalid" }]);
});

test("the baselines get the options that the drafts got", async () => {
  const { run, meter } = setUp({ scripts: { alpha: seat("yes", { parse: amend({ options: ["yes", "no"] }) }) } });
  await run(answered(1, "yes"));
  expect(meter.calls.find(({ role }) => role === "answer").prompt).toContain('one of "no", "yes"');
});

test("a judge that holds no seat plays the baselines too", async () => {
  const { models, meter } = meteredModels({ alpha: seat("no"), beta: seat("yes") });
  const options = { ...scratch(), models: [models[0]], judge: models[1], search: async () => PAGES.yes };
  const { baselines } = await evaluate(answered(1, "yes"), options);
  expect(counts(baselines)).toMatchObject({ "one-call": 1, "blind-vote": 0 });
  expect(new Set(meter.calls.filter(({ role }) => role === "answer").map(({ model }) => model)).size).toBe(2);
});

test("the budget covers the baselines too, and what it does not reach is in no figure", async () => {
  const { run, meter } = setUp({ scripts: agreeing, price: 0.01 });
  const { questions, leftOut, protocols } = await run(answered(8, "yes"), { maxCost: 1.2 });
  expect(meter.spent).toBeLessThanOrEqual(1.2 + 1e-9);
  expect(questions.length).toBeGreaterThanOrEqual(2);
  expect(leftOut.map(({ status }) => status)).toEqual(Array(8 - questions.length).fill("not-run"));
  expect(protocols[0].accuracy).toMatchObject({ share: 1, of: questions.length });
});

test("a larger sample holds a smaller one", async () => {
  const { run } = setUp({ scripts: agreeing });
  const sampled = async (sample) =>
    (await run(answered(50, "yes"), { sample, protocol: "panel", search: [] })).questions.map(({ row }) => row);
  const [two, four] = [await sampled(2), await sampled(4)];
  expect(four).toHaveLength(4);
  expect(four).toEqual(expect.arrayContaining(two));
  expect(four).not.toEqual([1, 2, 3, 4]);
});

test("a vote merges labels, passes over abstentions and failures, and gives a tie to the earliest", () => {
  expect(plurality(["10", "$0.05", null, ".05", "cannot tell", "cannot tell", "cannot tell"], "How much?")).toBe(
    "$0.05",
  );
  expect(plurality(["no", "yes"], "Is it?")).toBe("no");
  expect(plurality([null, null], "Is it?")).toBeNull();
});

test("Wilson's interval has its known values", () => {
  expect(rate(50, 100)).toMatchObject({ low: expect.closeTo(0.4038, 4), high: expect.closeTo(0.5962, 4) });
  expect(rate(0, 20)).toMatchObject({ low: expect.closeTo(0, 6), high: expect.closeTo(0.1611, 4) });
});

test.each([10, 30, 100])("between equal methods, a gain is claimed at most 3 times in 100 (%i questions)", (size) => {
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
  const flags = (from, count) => Array.from({ length: size }, (_, index) => index >= from && index < from + count);
  let chance = 0;
  // Each is alone in being right on 15% of the questions.
  for (let won = 0; won <= size; won++)
    for (let lost = 0; won + lost <= size; lost++)
      if (pairedDifference(flags(0, won), flags(won, lost)).shows === "gain")
        chance += choose(size, won) * choose(size - won, lost) * 0.15 ** (won + lost) * 0.7 ** (size - won - lost);
  expect(chance).toBeGreaterThan(0);
  expect(chance).toBeLessThan(0.03);
});

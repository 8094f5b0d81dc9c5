import { expect, test } from "vitest";
import { runsOf, withoutFalseCitations } from "../../src/report/citations.ts";
import { formatCost, formatDuration } from "../../src/report/format.ts";
import { labelsFor } from "../../src/report/labels.ts";
import { describeEnding } from "../../src/report/phrases.ts";
import { speakerName, steadyName } from "../../src/report/speakers.ts";

const english = labelsFor("en");
const usage = {
  calls: 9,
  inputTokens: 0,
  outputTokens: 0,
  costUsd: null,
  knownCostUsd: 0,
  unpricedCalls: 0,
  subscriptionCalls: 0,
  searches: 0,
};

test.each([
  [{}, "$0.00"],
  [{ knownCostUsd: 1.234 }, "$1.23"],
  [{ knownCostUsd: 0.00042 }, "$0.00042"],
  [{ unpricedCalls: 9 }, "price unknown for 9 calls"],
  [{ knownCostUsd: 0.25, unpricedCalls: 1 }, "at least $0.25, price unknown for 1 call"],
  [{ subscriptionCalls: 9 }, "9 subscription calls"],
  [{ knownCostUsd: 0.25, subscriptionCalls: 3 }, "$0.25, 3 subscription calls"],
])("the cost of %j is %s", (spent, text) => expect(formatCost({ ...usage, ...spent }, english)).toBe(text));

test("durations are rounded without reaching 60 seconds", () => {
  expect([1234, 42_400, 119_700].map((ms) => formatDuration(ms, english))).toEqual(["1.2 s", "42 s", "2 min 0 s"]);
});

test("Korean gets Korean labels, and other languages English ones", () => {
  expect(["ko-KR", "fr", "kok"].map((lang) => labelsFor(lang).field.answer)).toEqual(["최종 답변", "Answer", "Answer"]);
});

test("speakers that share a model can be told apart", () => {
  const seat = { model: "m", persona: null, votes: true, role: null };
  const cast = {
    jury: { judge: "j", advocate: "a", expert: null },
    seats: [
      { ...seat, id: "A", role: "prosecutor" as const },
      { ...seat, id: "B" },
      { ...seat, id: "C", votes: false },
    ],
  };
  expect(["A", "B", "C", "judge", "advocate"].map((id) => speakerName(cast, id, english))).toEqual([
    "m #1 (prosecutor)",
    "m #2",
    "m (adverse witness)",
    "j (judge)",
    "a (devil's advocate)",
  ]);
  expect(steadyName(cast, "A", english)).toBe("m #1");
});

test("a conditional outcome is not called a consensus, even after the debaters agreed", () => {
  const result = { protocol: "colosseum", outcome: "conditional", stance: null, stopReason: "consensus" } as const;
  expect(describeEnding(result, english)).not.toMatch(/consensus/i);
});

test("a citation number that a model typed does not look like a real one", () => {
  expect(withoutFalseCitations("It is safe [1][2], as rows[0][1] shows.[3]")).toBe(
    "It is safe [ 1 ][ 2 ], as rows[0][1] shows.[ 3 ]",
  );
});

test("three or more citations in a row are one range", () => {
  expect([...runsOf([1, 2, 4, 5, 6, 9]).values()]).toEqual(["1", "2", "4–6", "9"]);
  expect(withoutFalseCitations("It is safe [4–6].")).toBe("It is safe [ 4 – 6 ].");
});

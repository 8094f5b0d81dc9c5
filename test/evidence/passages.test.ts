import fc from "fast-check";
import { expect, describe as group, test } from "vitest";
import { describe, passagesOf } from "../../src/evidence/text/passages.ts";
import { sentencesOf } from "../../src/evidence/text/sentences.ts";
import { sketchOf } from "../../src/evidence/text/sketch.ts";

const texts = (name: string, text: string) => passagesOf(name, text).map((passage) => passage.text);

test.each([
  [["Dr. Kim met J. R. Smith in the U.S. Senate.", "It cost $3.50, e.g. Lunch.", "See Fig. 2 now."]],
  [['She said "Stop."', "Did he?", "No.", "He left.[3]", "The end."]],
  [["A line that is\nhard-wrapped ends here.", "Another follows."]],
  [["1. Open the valve.", "Wait."]],
  [["이 규정은 2024. 3. 1. 시행한다.", "금리는 3.5%입니다.", '그는 "맞다." 라고 말했다.']],
  [["今日は晴れ。", "明日は雨。"]],
])("finds the sentences of %j", (sentences) => {
  const text = sentences.join(" ");
  const found = sentencesOf(text, { start: 0, end: text.length });
  expect(found.map(({ start, end }) => text.slice(start, end).trim())).toEqual(sentences);
});

test("a passage holds at most three sentences, and a heading starts a new one", () => {
  expect(texts("a.md", "# Plans\n\nOne. Two. Three. Four.\n\n## Pro\n\nIt costs $20.")).toEqual([
    "# Plans\n\nOne. Two. Three.",
    "Four.",
    "## Pro\n\nIt costs $20.",
  ]);
});

test("a comment in fenced code is no heading", () => {
  const passages = passagesOf("a.md", "Setup\n=====\n\n```sh\n# install\nmake\n```\n\n## Use\n\nRun it.");
  expect(passages.map((passage) => passage.heading)).toEqual(["Setup", "Setup > Use"]);
});

test("a title may have a line above it too", () => {
  const passages = passagesOf("a.rst", "=======\n Redis\n=======\n\nIt is fast.\n\nUse\n---\n\nRun it.");
  expect(passages.map((passage) => passage.heading)).toEqual(["Redis", "Redis > Use"]);
});

test("tables are cut between rows, and every part knows the columns", () => {
  const rows = Array.from({ length: 60 }, (_, index) => `| part ${index} | ${index}. Good. Cheap. |`);
  const passages = passagesOf("a.md", ["| name | price |", "|---|---|", ...rows].join("\n"));
  expect(passages.length).toBeGreaterThan(2);
  for (const { text, heading } of passages) {
    expect(text).toMatch(/^\|.*\|$/s);
    expect(`${heading}\n${text}`).toContain("price");
  }
  expect(describe("data/p.csv", "Prices\n\nname;price\nbolt;3").title).toBe("p.csv (name, price)");
  expect(describe("p.csv", "Part,,Cost\nname,size,price\nbolt,8,3").title).toBe("p.csv (name, size, price)");
});

const fragments = fc.oneof(
  fc.constantFrom(
    "\n",
    "\n\n",
    ". ",
    "Dr. ",
    "# ",
    "- ",
    "| a | b |",
    "```",
    "---\n",
    "    ",
    "한다. ",
    "😀".repeat(300),
  ),
  fc.constantFrom(
    "diff --git a/x b/x\n",
    "--- a/x\n+++ b/x\n",
    "@@ -1,2 +1,3 @@\n",
    "+new\n",
    "-old\n",
    "x".repeat(700),
  ),
  fc.lorem({ maxCount: 40 }),
  fc.string({ unit: "grapheme" }),
);
const documents = fc.array(fragments, { maxLength: 40, size: "max" }).map((parts) => parts.join(""));

test.each([
  ["a.md", 500],

  ["a.ts", 1000],
  ["a.diff", 1000],
])("the passages of %s are word for word, bounded, and cover it in order", (name, longest) => {
  fc.assert(
    fc.property(documents, (text) => {
      let end = 0;
      for (const passage of texts(name, text)) {
        const start = text.indexOf(passage, end);
        expect(start).toBeGreaterThanOrEqual(end);
        expect(text.slice(end, start).trim()).toBe("");
        expect(passage.length).toBeLessThanOrEqual(longest);
        expect(passage).not.toMatch(/^\s*$|\p{Surrogate}/u);
        end = start + passage.length;
      }
      expect(text.slice(end).trim()).toBe("");
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("a range of code is the lines that it names", () => {
  const line = fc.oneof(fc.constant(""), fc.lorem({ maxCount: 12 }), fc.constant("  return 1;"));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 120, size: "max" }), (lines) => {
      for (const { text, range } of passagesOf("a.py", lines.join("\n"))) {
        expect(text).toBe(lines.slice((range?.first ?? 0) - 1, range?.last).join("\n"));
      }
    }),
    { seed: 7 },
  );
});

group("title and date", () => {
  test.each([
    ['---\ntitle: "Refunds: a guide"\ndate: 2024-03-01\n---\n# Other', "Refunds: a guide", "2024-03-01"],
    ["---\ndate: 2020-01-01\nupdated: 2024-05-06T10:00:00Z\n---\nText.", "a.md", "2024-05-06"],
    ["# Refunds\n\n**Last updated:** March 3, 2024\n\nText.", "Refunds", "2024-03-03"],
    ["환불 규정\n===\n작성일: 2024년 3월 1일", "환불 규정", "2024-03-01"],
    ["# Notes\n\n3 March 2024\n\nText.", "Notes", "2024-03-03"],
    ["# Notes\n\nMonday, 4th March 2024", "Notes", "2024-03-04"],
    ["# Notes\n\n2024年3月4日", "Notes", "2024-03-04"],
    ["# Notes\n\nDate: 01/02/2024", "Notes", null],
    ["# Notes\n\nDate: 2024-02-31", "Notes", null],
    ["# War\n\nIt ended on 8 May 1945.", "War", null],
  ])("of %j", (text, title, date) => {
    expect(describe("docs/a.md", text)).toMatchObject({ title, date });
  });
});

test("copies share most of their sketch, and other texts none", () => {
  const words = (from: number) => Array.from({ length: 400 }, (_, index) => `w${from + index}`).join(" ");
  const sketch = sketchOf(words(0));
  const shared = (text: string) => sketchOf(text).filter((hash) => sketch.includes(hash)).length;
  expect(sketch).toEqual([...new Set(sketch)].sort((a, b) => a - b));
  expect(sketch).toHaveLength(32);
  expect(shared(`From our partner: ${words(0).toUpperCase()}.`)).toBeGreaterThan(28);
  expect(shared(words(1000))).toBe(0);
  expect([sketchOf("").length, sketchOf("two words").length]).toEqual([0, 1]);
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { piecesOf } from "../../src/protocols/check/pieces.ts";
import { faithfulClaims, placeClaims } from "../../src/protocols/check/rules/claims.ts";
import { earliestSource, periodsIn } from "../../src/referee/text/periods.ts";

const DATE = "2024-03-15";
const cut = (text) => piecesOf({ name: "a.md", title: "Corvel", date: null, text });

/** What is checked when a model rewords the text's last sentence as `claims`. */
function drawn(text, ...claims) {
  const [piece] = cut(text);
  const sentence = piece.sentences.length - 1;
  const proposed = claims.map((claim) => ({ sentence, text: claim, topic: "Corvel" }));
  const kept = faithfulClaims(piece, proposed, DATE).filter((claim) => claim.sentence === sentence);
  return placeClaims(piece, kept, 1, DATE).map(({ statement }) => statement);
}

test.each([
  ["Ana Orsk is the mayor. She resigned in 2021.", ["Ana Orsk resigned in 2021."]],
  ["In 2019 the port grew. Its traffic rose 12%.", ["The port's traffic rose 12% in 2019."]],
  ["It has 3 piers and 40 berths.", ["The port has 3 piers.", "The port has 40 berths."]],
  ["벨마는 식품 회사다. 이 회사는 직원이 3만 명이다.", ["벨마는 직원이 3만 명이다."]],
])("a faithful rewording is kept: %s", (text, claims) => {
  expect(drawn(text, ...claims)).toEqual(claims);
});

test.each([
  ["a changed figure", "It carries 400 passengers.", "The ferry carries 250 passengers."],
  ["a rounded figure", "It costs 4.96 million.", "The ferry costs 5 million."],
  ["a dropped figure", "It has 3 piers and 40 berths.", "The port has 3 piers."],
  ["a dropped not", "It does not run at night.", "The ferry runs at night."],
  ["a flipped comparison", "It carries more than 400 people.", "The ferry carries fewer than 400 people."],
  ["another claim altogether", "It is painted blue.", "Water boils when heated."],
])("the sentence itself is checked after %s", (_, sentence, claim) => {
  expect(drawn(sentence, claim)).toEqual([`${sentence} (Corvel)`]);
});

test("a neighbour's figure cannot stand in for the sentence's own, nor can a time word be lost", () => {
  expect(drawn("One pier has 12 berths. The other has 40 berths.", "The other pier has 12 berths.")).toEqual([
    "The other has 40 berths. (Corvel)",
  ]);
  expect(drawn("Corvel flooded yesterday.", "Corvel flooded.")).toEqual([
    "Corvel flooded yesterday. (yesterday = 2024-03-14)",
  ]);
});

test.each([
  ["It sank last week.", "2024-03-04 2024-03-10"],
  ["Last month it sank.", "2024-02-01 2024-02-29"],
  ["It sank three years ago.", "2021-01-01 2021-12-31"],
  ["It sank today.", "2024-03-15 2024-03-15"],
  ["지난주에 침몰했다.", "2024-03-04 2024-03-10"],
  ["작년 매출이 늘었다.", "2023-01-01 2023-12-31"],
  ["3일 전 침몰했다.", "2024-03-12 2024-03-12"],
  ["It sank in the last week of the war.", ""],
  ["They came 60,000 years ago.", ""],
  ["Today the town is quiet.", ""],
  ["오늘날 이번 주제는 3일 전쟁이다.", ""],
])("time words are read against the document's date: %s", (text, days) => {
  expect(
    periodsIn(text, DATE)
      .flatMap(({ from, to }) => [from, to])
      .join(" "),
  ).toBe(days);
});

test.each([
  ["It sank on 5 March 2021.", "2021-03-04"],
  ["It sank in 2019.", "2018-12-31"],
  ["2019년에 침몰했다.", "2018-12-31"],
  ["Built in 1960, it sank yesterday.", "2024-03-13"],
  ["It carries 2000 people.", null],
  ["It will open in 2030.", null],
])("the first day on which a source could know: %s", (claim, day) => {
  expect(earliestSource(claim, DATE)).toBe(day);
});

test("front matter, code and markup are not put to the model", () => {
  const text =
    "---\ntitle: T\n---\n# Big **news** today\n\n1. See [the port](https://x.example/2020).\n\n```\nx = 1\n```\n> It is\n> old.[2]\n";
  expect(cut(text)[0].sentences.map(({ text, place }) => [text, place.line, place.lastLine])).toEqual([
    ["Big news today", 4, 4],
    ["See the port.", 6, 6],
    ["It is old.", 11, 12],
  ]);
});

test("sentences keep their order, offsets and lines in any text", () => {
  const parts = fc.constantFrom(
    "Dr. Orsk left. ",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "배가 왔다. ",
    "| a | b |",
    "😀",
    "long ".repeat(200),
  );
  const holds = (list) => {
    const text = list.join("");
    let reached = 0;
    for (const { place } of cut(text).flatMap(({ sentences }) => sentences)) {
      expect([place.start >= reached, place.end > place.start]).toEqual([true, true]);
      expect(place.line).toBe(text.slice(0, place.start).split("\n").length);
      reached = place.end;
    }
  };
  fc.assert(fc.property(fc.array(parts, { maxLength: 40 }), holds), { seed: 1, numRuns: 150 });
});

test("a heading is read only when it is long enough to state something", () => {
  const pieces = cut(
    "# Backups\n\n## Data retention\n\n## Backups never expire\n\n## 백신은 위험하다\n\nPrices fell.\n",
  );
  expect(pieces.flatMap(({ sentences }) => sentences.map(({ text }) => text))).toEqual([
    "Backups never expire",
    "백신은 위험하다",
    "Prices fell.",
  ]);
});

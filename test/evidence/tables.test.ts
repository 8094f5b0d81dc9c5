import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { passagesOf } from "../../src/evidence/text/passages.ts";
import { describeExcerpt } from "../../src/prompts/text.ts";
import { find, workspace } from "./folders.ts";
import { prompt, shown } from "./parse-support.ts";

const table = (...rows) => `<table>${rows.map((row) => `<tr>${row}`).join("")}</table>`;
const rowsOf = async (...rows) => (await prompt("a.html", table(...rows))).split(" ¶ ");
const filler = (row) => Array.from({ length: 150 }, (_, index) => row(index));

async function found(name, text, query) {
  const [first] = await find(await workspace({ [name]: text }).open([name]), query);
  return describeExcerpt(first);
}

describe("a table", () => {
  test("with words over values has a header, though none is marked", async () => {
    expect(await rowsOf("<td>Feature<td>Solo<td>Firm", "<td>Backups<td><td>Yes")).toEqual([
      "Feature: Backups | Solo: (empty) | Firm: Yes",
    ]);
  });

  test.each([
    [
      ["<td>Name<td>Ada", "<td>Age<td>36"],
      ["| Name | Ada |", "| Age | 36 |"],
    ],
    [
      ["<td>Ada<td>Sales<td>Oslo", "<td>Bo<td><td>Rome"],
      ["| Ada | Sales | Oslo |", "| Bo | | Rome |"],
    ],
    [
      ["<td>Bolt<td>3<td>4", "<td>Nut<td>1<td>2"],
      ["| Bolt | 3 | 4 |", "| Nut | 1 | 2 |"],
    ],
  ])("with no sure header keeps its places, and gets no names: %j", async (rows, expected) => {
    expect(await rowsOf(...rows)).toEqual(expected);
  });

  test("names merged cells by all that they cover", async () => {
    expect(
      await rowsOf(
        "<th rowspan=2>Zone<th colspan=2>2024<th colspan=2>2025",
        "<th>H1<th>H2<th>H1<th>H2",
        "<td rowspan=2>East<td>1<td>2<td colspan=2>7",
        "<td>3<td class=gone hidden>9<td>5<td>6",
      ),
    ).toEqual([
      "Zone: East | 2024 H1: 1 | 2024 H2: 2 | 2025 H1, 2025 H2: 7",
      "Zone: East | 2024 H1: 3 | 2024 H2: (empty) | 2025 H1: 5 | 2025 H2: 6",
    ]);
  });

  test("of icons says what they stand for", async () => {
    const cells =
      '<td><img alt="No"><td><svg></svg><span class="sr-only">Included</span><td><i class="fa fa-check"></i><td><img>';
    expect(await rowsOf("<th>Feature<th>A<th>B<th>C<th>D", `<td>Backups${cells}`)).toEqual([
      "Feature: Backups | A: No | B: Included | C: [icon: check] | D: [image]",
    ]);
  });

  test("with long rows says in every passage whose values it holds", async () => {
    const columns = Array.from({ length: 80 }, (_, index) => `Column ${index}`);
    const passages = await shown(
      "a.html",
      table(`<th>Part<th>${columns.join("<th>")}`, `<td>Flange<td>${columns.map((_, index) => index).join("<td>")}`),
    );
    expect(passages.length).toBeGreaterThan(2);
    for (const passage of passages) expect(passage).toMatch(/^Part: Flange( \| Column (\d+): \2)+$/);
  });

  test("is refused past its limit, however small the page", async () => {
    await expect(rowsOf("<td colspan=1000 rowspan=0>a<td>b", ...Array(3000).fill("<td>c"))).rejects.toThrow(
      "2 million cells",
    );
  });
});

describe("Markdown", () => {
  const first = ["| part | size |", "|---|---|", "| bolt | 8 |"].join("\n");
  const second = ["item | cost", "--|--", ...filler((index) => `thing${index} | 1`), "flange | 40"].join("\n");

  test("a row is found, and reviewed, under its own table's header", async () => {
    const text = `${first}\n\n${second}`;
    for (const passage of [await found("a.md", text, "flange"), (await shown("a.md", text)).at(-1)]) {
      expect(passage).toMatch(/item \| cost.*¶ flange \| 40$/);
      expect(passage).not.toContain("size");
    }
  });
});

describe("CSV", () => {
  test.each([",", ";", "\t"])("a row far down, cut by %j, has its column names and its line", async (delimiter) => {
    const lines = [
      "Price list",
      "Exported,today",
      "item,cost,retail",
      ...filler((index) => `thing${index},1,2`),
      "flange,,95",
    ];
    const passage = await found("a.csv", lines.join("\n").replaceAll(",", delimiter), "flange");
    expect(passage).toMatch(/^\(a\.csv:\d+-154\).*item: flange \| cost: \(empty\) \| retail: 95$/s);
  });

  test("every value comes once, in order, under its own name", () => {
    const note = fc.constantFrom("", "a, b", "c; d", 'a "b"', "two\nlines", "한글");
    fc.assert(
      fc.property(
        fc.array(fc.tuple(note, fc.nat(), note), { minLength: 1, maxLength: 60 }),
        fc.constantFrom(",", ";", "\t"),
        (rows, delimiter) => {
          const passages = passagesOf("a.csv", stringify([["a", "b", "c"], ...rows], { delimiter }));
          const plain = (cell) => String(cell).replace("\n", " ") || "(empty)";
          expect(passages.flatMap(({ text }) => text.split("\n"))).toEqual(
            rows.map(([a, b, c]) => `a: ${plain(a)} | b: ${b} | c: ${plain(c)}`),
          );
        },
      ),
      { seed: 7, numRuns: 200 },
    );
  });

  test("is known when piped, and prose with commas is not taken for it", async () => {
    expect(await prompt("standard input", "item,cost,retail\nnut,1,2\nflange,40,95\n")).toContain(
      "item: flange | cost: 40",
    );
    expect(await prompt("standard input", "Yes, it is\nNo, it is not\nWell, 3 are")).toBe(
      "Yes, it is No, it is not Well, 3 are",
    );
  });

  test("a quoted cell may hold the delimiter and line ends", async () => {
    expect(await found("a.csv", 'item;note;cost\nflange;"big;\nred";1,5\nnut;;2', "flange")).toBe(
      "(a.csv:2-4)\n| item: flange | note: big; red | cost: 1,5\n| item: nut | note: (empty) | cost: 2",
    );
  });

  test.each(["Ada,Sales,Oslo", 'Ada,"Sales,36'])(
    "with no sure reading, %j stands as written under the first row",
    async (row) => {
      const passage = await found("a.csv", ["name,team,city", ...filler(() => "Bo,Legal,Rome"), row].join("\n"), "Ada");
      expect(passage).toMatch(new RegExp(`^\\(.*\\)\n\\| name,team,city\n[^]*${row}$`));
    },
  );
});

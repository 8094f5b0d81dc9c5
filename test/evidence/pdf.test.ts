import { describe, expect, test } from "vitest";
import { openIndex } from "../../src/evidence/documents/index.ts";
import { lineJoiner } from "../../src/evidence/parse/pdf/line-breaks.ts";
import { workspace } from "./folders.ts";
import { pdf, pdfLine, pdfPicture, prompt, read } from "./parse-support.ts";

const textOf = async (...args) => (await read("a.pdf", pdf(...args))).text;
const row = (y, ...cells) =>
  cells.map((text, index) => (text ? pdfLine(text, y, { x: 72 + 110 * index }) : "")).join("");

test("rebuilds headings, paragraphs and rows", async () => {
  const content = [
    pdfLine("Tide tables", 720, { size: 18 }),
    pdfLine("The range is largest", 690),
    pdfLine("at the new moon, and", 678),
    pdfLine("at the full moon.", 666),
    pdfLine("It is smallest between them.", 640),
    row(610, "North", "4 m"),
  ];
  expect(
    await read("a.pdf", pdf(content.join(""), { info: "/Title (Tides) /CreationDate (D:20240506120000Z)" })),
  ).toMatchObject({
    title: "Tides",
    date: null,
    text: "# Tide tables\n\nThe range is largest at the new moon, and at the full moon.\n\nIt is smallest between them.\n\nNorth | 4 m",
  });
});

test("reads Korean in a font that is not embedded", async () => {
  expect(await textOf("BT /F2 10 Tf 72 700 Td <C870C218> Tj ET")).toBe("조수");
});

test("reads text that is printed twice for bold once, and a page that is turned", async () => {
  expect(await textOf(pdfLine("27", 600) + pdfLine("27", 600, { x: 72.4 }))).toBe("27");
  const turned = "0 1 -1 0 700 0 cm\n";
  expect(await textOf(turned + pdfLine("The sea is", 400) + pdfLine("not rising.", 388), { page: "/Rotate 90" })).toBe(
    "The sea is not rising.",
  );
});

test("text that a line is drawn through is left out, but not one that is underlined or lies on a chart's grid", async () => {
  const rule = (from, to, y) => `${from} ${y} m ${to} ${y} l S\n`;
  const text = (y) => pdfLine("Notice is 3060 days.", y);
  // In Helvetica of 10 points, "30" runs from 41.1 to 52.2.
  const struck = text(700) + rule(113, 124, 703);
  expect(await textOf(struck)).toBe("Notice is 60 days.");
  for (const other of [rule(113, 124, 698), rule(20, 500, 703)])
    expect(await textOf(text(700) + other)).toBe("Notice is 3060 days.");
});

describe("tables", () => {
  const header = row(650, "Feature", "Free", "Pro", "Team");

  test("an empty cell keeps its place, also on the next page", async () => {
    const text = await prompt(
      "a.pdf",
      pdf([header + row(632, "Backups", "", "", "Yes"), row(650, "Export", "", "Yes", "")]),
    );
    expect(text).toContain("Feature: Backups | Free: (empty) | Pro: (empty) | Team: Yes");
    expect(text).toContain("Feature: Export | Free: (empty) | Pro: Yes | Team: (empty)");
  });

  test("a cell may wrap", async () => {
    const wrapped = pdfLine("Backups in", 630) + pdfLine("another region", 618) + row(630, "", "", "30 days", "Yes");
    expect(await textOf(header + wrapped)).toBe(
      "Feature: Backups in another region | Free: (empty) | Pro: 30 days | Team: Yes",
    );
  });

  test("drawn lines say which cells are merged, in whatever order the text comes", async () => {
    const line = (x1, y1, x2, y2) => `${x1} ${y1} m ${x2} ${y2} l S\n`;
    const lines = [
      ...[665, 645, 605].map((y) => line(65, y, 395, y)),
      line(175, 625, 395, 625),
      ...[65, 175, 285, 395].map((x) => line(x, 605, x, 665)),
    ];
    const cells = row(650, "Region", "Plan", "Price") + row(610, "", "Pro", "20") + row(630, "EU", "Basic", "10");
    expect(await textOf(lines.join("") + cells)).toBe(
      "Region: EU | Plan: Basic | Price: 10\n\nRegion: EU | Plan: Pro | Price: 20",
    );
  });
});

describe("running lines", () => {
  test("a sentence goes on past a page number and a running head", async () => {
    const pages = ["The sea is", "not", "rising."].map(
      (text, i) => pdfLine("Report", 760) + pdfLine(text, 600) + pdfLine(`Page ${i + 7}`, 40),
    );
    expect(await textOf(pages)).toBe("The sea is not rising.\n\nReport");
  });

  test.each([500, 40])("a repeated last line at height %i that says something of its page is kept", async (y) => {
    const plans = [
      ["Solo", "none"],
      ["Duo", "none"],
      ["Team", "none"],
      ["Firm", "30 days"],
    ];
    const text = await textOf(
      plans.map(([plan, returns]) => pdfLine(`${plan} plan.`, 600) + pdfLine(`Returns: ${returns}`, y)),
    );
    expect(text.split("\n\n")).toEqual(plans.flatMap(([plan, returns]) => [`${plan} plan.`, `Returns: ${returns}`]));
  });
});

describe("words broken at a line's end", () => {
  test("are mended on the page", async () => {
    expect(await prompt("a.pdf", pdf(pdfLine("Travel is reim-", 600) + pdfLine("bursed in full.", 588)))).toBe(
      "Travel is reimbursed in full.",
    );
  });

  test.each([
    ["the co-", "owner pays", "each co-owner", "the co-owner pays"],
    ["a fixed-", "rate loan", "the rate is fixed", "a fixed-rate loan"],
    ["there-", "fore it", "there and fore and therefore", "therefore it"],
    ["a non-", "refundable fee", "", "a non-refundable fee"],
    ["the Anglo-", "French pact", "", "the Anglo-French pact"],
    ["COVID-", "19 cases", "", "COVID-19 cases"],
    ["pre-", "and post-war", "", "pre- and post-war"],
    ["from 5-", "10 days", "", "from 5-10 days"],
    ["the Rome–", "Paris line", "", "the Rome–Paris line"],
    ["구매자가 부담합", "니다.", "", "구매자가 부담합니다."],
    ["할인", "상품은", "", "할인 상품은"],
    ["年度", "报告", "", "年度报告"],
  ])("%j and %j, beside %j, make %j", (start, rest, elsewhere, whole) => {
    expect(lineJoiner([start, rest, elsewhere])(start, rest)).toBe(whole);
  });
});

test("a filled form has its values beside their labels", async () => {
  const field = (rect, entries) => `<< /Subtype /Widget /Rect [${rect}] /T (f${rect}) ${entries} >>`;
  const box = (x, y, state) =>
    field(
      `${x} ${y} ${x + 12} ${y + 12}`,
      `/FT /Btn /V /${state} /AS /${state} /AP << /N << /On 5 0 R /Off 5 0 R >> >>`,
    );
  const labels =
    pdfLine("Deposit:", 650) +
    pdfLine("Parking: Yes", 600) +
    pdfLine("No", 600, { x: 170 }) +
    pdfLine("Furnished", 550, { x: 90 }) +
    pdfLine("Term", 500);
  const annotations = [
    field("120 645 220 660", "/FT /Tx /V (920 EUR)"),
    field("300 645 400 660", "/FT /Tx /F 2 /V (HIDDEN)"),
    box(140, 598, "Off"),
    box(190, 598, "On"),
    box(72, 548, "On"),
    field("72 480 170 495", "/FT /Ch /V (b) /Opt [[(a) (Monthly)] [(b) (Yearly)]]"),
  ].join(" ");
  expect(await prompt("a.pdf", pdf(labels, { annotations }))).toBe(
    "Deposit: 920 EUR Parking: Yes [ ] | No [x] [x] Furnished Term Yearly",
  );
});

describe("scans", () => {
  const scan = pdfPicture(612, 600);
  const stamp = pdfLine("Scanned with an app", 20);
  const mixed = pdf([pdfLine("Rent is due monthly.", 600), scan, "", pdfPicture(400, 100) + stamp]);
  const unread = ["2", "4"].map((name) => ({ kind: "page", name }));

  test("pages that are pictures are unread, and a blank one is not", async () => {
    expect(await read("a.pdf", mixed)).toMatchObject({ text: "Rent is due monthly.", unread });
  });

  test("the index remembers them", async () => {
    const { cwd, home } = workspace({ "d/a.pdf": mixed, "d/b.md": "Whole." });
    for (const _ of ["built", "reused"]) {
      const index = await openIndex(["d"], { cwd, home, notify() {} });
      index.close();
      expect(index.withheld.skipped).toEqual(
        unread.map(({ name }) => ({ name: "d/a.pdf", why: "page", detail: name })),
      );
    }
  });

  test.each([[[scan + stamp]], [[1, 2].map(() => scan + pdfLine("COPY", 400))]])(
    "a stamp is not their text",
    async (pages) => {
      await expect(textOf(pages)).rejects.toThrow("only pictures");
    },
  );

  test("one with a text layer is read", async () => {
    const lines = [0, 1, 2, 3, 4].map((index) =>
      pdfLine("The tenant pays for the water and for the heating.", 600 - 12 * index),
    );
    expect((await read("a.pdf", pdf(scan + lines.join("")))).unread).toEqual([]);
  });
});

test("names what is wrong with a file, and the next one is still read", async () => {
  await expect(read("a.pdf", "not a PDF")).rejects.toThrow("damaged, or not a PDF");
  await expect(textOf("")).rejects.toThrow("holds no text");
  await expect(textOf(Buffer.alloc(140 * 1024 * 1024, " "))).rejects.toThrow("decompresses to more than 128 MB");
  expect(await textOf(pdfLine("Fine.", 700))).toBe("Fine.");
});

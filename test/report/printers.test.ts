import fc from "fast-check";
import { parseHTML } from "linkedom";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import {
  type Block,
  bullets,
  field,
  fields,
  list,
  paragraph,
  place,
  section,
  styled,
  table,
} from "../../src/report/document.ts";
import { inert, inertCode, linkTo } from "../../src/report/inert.ts";
import { printMarkdown } from "../../src/report/print-markdown.ts";
import { printTerminal } from "../../src/report/print-terminal.ts";
import { CONTROL, hostileText, RENDERERS, tagsOf } from "./hostile.ts";

const runs = { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 400) };
const visibleText = hostileText.filter((text) => inert(text).trim() !== "");
const plain = (blocks: Block[], width = 80) => printTerminal(blocks, { color: false, width });
const textOf = (html: string) => parseHTML(`<main>${html}</main>`).document.querySelector("main")?.textContent ?? "";

function everyBlock(a: string, b: string): Block[] {
  return section("Heading", [
    paragraph(a),
    paragraph(a, b),
    paragraph(a, " ", styled("strong", b), " ", styled("warn", a), " ", styled("code", b)),
    { type: "quotation", text: a },
    { type: "code", text: b },
    ...fields(field("Label", a, b), field("Other", b)),
    ...table(["One", "Two"], [[[a], [b, a]]]),
    ...list([{ marker: "[1]", blocks: [paragraph(a), { type: "quotation", text: b }, { type: "code", text: a }] }]),
    paragraph("End"),
    ...bullets([a, b]),
  ]);
}

describe("inert", () => {
  test.each([
    ["\x1b[31mred\x1b[0m", "red"],
    ["\x1b]8;;https://evil.example\x07click\x1b]8;;\x1b\\", "click"],
    ["one\r\ntwo\rthree\u2028four", "one two three four"],
    ["safe\u202egnp.exe", "safegnp.exe"],
    ["\x1b\x1b[0m[2J", "[2J"],
    ["한글 👩‍👩‍👧 a[0] < b", "한글 👩‍👩‍👧 a[0] < b"],
  ])("%j becomes %j", (text, expected) => expect(inert(text)).toBe(expected));

  test("leaves one line with no control in it", () => {
    const anyText = fc.oneof(hostileText, fc.string({ unit: "binary" }));
    fc.assert(
      fc.property(anyText, (text) => !CONTROL.test(inert(text)) && !inert(text).includes("\n")),
      runs,
    );
  });

  test("code keeps its lines, and shows what is hidden in them", () => {
    expect(inertCode("if (a) {\r\n\tb(); // \u202e\n\n}\n")).toEqual(["if (a) {", "    b(); // <U+202E>", "", "}"]);
  });

  test.each([
    ["https://example.org/a b|c>d?e=`", "https://example.org/a%20b%7Cc%3Ed?e=%60"],
    ["https://user:secret@example.org/", "https://example.org/"],
    ["javascript:alert(1)", null],
    ["file:///notes.md", null],
    ["docs/notes.md", null],
    ["https://", null],
  ])("the location %s links to %s", (location, address) => expect(linkTo(location)).toBe(address));
});

describe.each(Object.entries(RENDERERS))("Markdown through %s", (_, render) => {
  test("no text changes the structure", () => {
    const expected = tagsOf(render(printMarkdown(everyBlock("a", "b"))));
    fc.assert(
      fc.property(visibleText, visibleText, (a, b) => {
        const markdown = printMarkdown(everyBlock(a, b));
        expect(markdown).not.toMatch(CONTROL);
        expect(tagsOf(render(markdown))).toEqual(expected);
      }),
      runs,
    );
  });

  test("the reader sees the text as it was written", () => {
    fc.assert(
      fc.property(visibleText, (text) => {
        const shown = inert(text).replace(/\s+/g, " ").trim();
        expect(textOf(render(printMarkdown([paragraph(text)]))).trim()).toBe(shown);
      }),
      runs,
    );
  });

  test("a web location is one link to itself, and any other is none", () => {
    fc.assert(
      fc.property(fc.constantFrom("https://example.org/", "docs/", "javascript:"), hostileText, (start, rest) => {
        const html = render(printMarkdown(table(["Where", "What"], [[[place(start + rest)], ["x"]]])));
        const links = tagsOf(html).filter((tag) => tag.startsWith("<a"));
        expect(links).toEqual(
          start.startsWith("https") ? [expect.stringMatching(/^<a href="https:\/\/example\.org\/[^"]*">$/)] : [],
        );
        expect(html).toContain("<td>x</td>");
      }),
      runs,
    );
  });
});

test("names in code are left as they are for a reader of the Markdown itself", () => {
  const text = "Headers.update calls _get_nonce, and self._list grows.[4–7]";
  expect(printMarkdown([paragraph(text)])).toBe(`${text}\n`);
});

describe("the terminal", () => {
  test("no text acts on it, reaches the margin or passes the width", () => {
    fc.assert(
      fc.property(hostileText, hostileText, fc.integer({ min: 30, max: 120 }), (a, b, width) => {
        const text = plain(everyBlock(a, b), width);
        expect(text).not.toMatch(CONTROL);
        const [, ...lines] = text.split("\n");
        expect(lines.filter((line) => /^\S/.test(line))).toEqual([]);
        expect(
          plain([paragraph(a.replaceAll("//", ""), b.replaceAll("/", ""))], width)
            .split("\n")
            .filter((line) => stringWidth(line) > width && !line.includes("://")),
        ).toEqual([]);
      }),
      runs,
    );
  });

  test("wraps Korean by its double width, and text without spaces between characters", () => {
    expect(plain([paragraph("가나다라 마바사아 자차카타 파하")], 24)).toBe("  가나다라 마바사아\n  자차카타 파하\n");
    expect(plain([paragraph("漢".repeat(12))], 24)).toBe(`  ${"漢".repeat(11)}\n  漢\n`);
  });

  test("never breaks an address", () => {
    const url = `https://example.org/${"long-".repeat(30)}`;
    expect(plain([paragraph("See ", place(url), " too")], 40)).toBe(`  See\n  ${url}\n  too\n`);
  });

  test("keeps the lines and indentation of code, and marks a line that runs on", () => {
    const code: Block = { type: "code", text: `if (a) {\n  ${"x".repeat(20)}\n}` };
    expect(plain([code], 24)).toBe(`  │ if (a) {\n  │   ${"x".repeat(18)}\n  ┆ xx\n  │ }\n`);
  });

  test("sets a table in columns where they fit, and as records where they do not", () => {
    const rounds = table(
      ["Round", "Claim", "Unused", "Reply"],
      [[["1"], ["서울 is the capital city"], [], ["It is, and has long been"]]],
    );
    expect(plain(rounds, 80)).toBe(
      "  Round  Claim                     Reply\n  1      서울 is the capital city  It is, and has long been\n",
    );
    expect(plain(rounds, 40)).toBe(
      "  Round 1\n    Claim  서울 is the capital city\n    Reply  It is, and has long been\n",
    );
  });

  test("takes a width of 0, as a terminal of unknown size reports, for 80", () => {
    const words = [paragraph("word ".repeat(40))];
    expect(plain(words, 0)).toBe(plain(words, 80));
  });
});

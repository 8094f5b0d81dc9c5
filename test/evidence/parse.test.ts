import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { dayOf } from "../../src/evidence/parse/date.ts";
import { layOut } from "../../src/evidence/parse/layout.ts";
import { parseBytes } from "../../src/evidence/parse/parse.ts";
import { docx, pdf, pdfLine } from "./parse-support.ts";

const MB = 1024 * 1024;
const html = (source: string, options = {}) => parseBytes(Buffer.from(source), "html", options);
const textOf = async (source: string) => (await html(source)).text;
const STORY = "The harbour gauge has recorded every tide since the pier was built, and its record is public. "
  .repeat(4)
  .trim();
const LINKS = Array.from({ length: 12 }, (_, i) => `<li><a href="/${i}">Another story, number ${i}</a></li>`).join("");
/** 한글 in CP949, then 똠, which EUC-KR proper lacks. */
const CP949 = Buffer.from([0xc7, 0xd1, 0xb1, 0xdb, 0x8c, 0x63]);

describe("HTML", () => {
  test("keeps an article and what it says about itself, and drops the site around it", async () => {
    const page = await html(
      `<html><head><title>Tides</title><link rel="canonical" href="/tides">
       <meta property="article:published_time" content="2026-03-01T23:30:00-08:00"></head>
       <body><nav>Home</nav><div class="sidebar"><ul>${LINKS}</ul></div>
       <article><p>${STORY}</p><h2>Spring tides</h2><p>${STORY}</p></article><footer>All rights reserved</footer>`,
      { url: "https://news.example/a?x=1" },
    );
    expect(page).toEqual({
      title: "Tides",
      date: "2026-03-01",
      canonical: "https://news.example/tides",
      text: `${STORY}\n\n## Spring tides\n\n${STORY}`,
    });
  });

  test("keeps all of a plain document, with or without a body tag", async () => {
    const text = await textOf(`<h1>Policy</h1><div><p>${STORY}</div><div class="comment">Limit: 5.</div>Signed`);
    expect(text).toBe(`# Policy\n\n${STORY}\n\nLimit: 5.\n\nSigned`);
  });

  test("keeps a page that is one form, or that hides its body until it loads", async () => {
    expect(
      await textOf(`<body style="display:none"><ul>${LINKS}</ul><form><p>${STORY}</p><p>${STORY}</p></form>`),
    ).toContain(STORY);
  });

  test.each([
    "<script>SECRET</script>",
    "<!-- SECRET -->",
    "<template><p>SECRET</p></template>",
    "<p hidden>SECRET</p>",
    '<p aria-hidden="true">SECRET</p>',
    '<div style="color: red; DISPLAY : none !important"><p>SECRET<br>SECRET</p></div>',
    '<span style="font-size:0px">SECRET</span>',
    '<span style="opacity:0">SECRET</span>',
    '<p style="position:absolute;left:-9999px">SECRET</p>',
    '<p class="a note">SECRET</p><style>.x, .note { visibility: hidden }</style>',
    '<div role="navigation">SECRET</div>',
    "<del>SECRET</del>",
    "\u{e0053}\u200b\u001b",
  ])("%j is no evidence", async (hidden) => {
    expect(await textOf(`<p>Before.</p>${hidden}<p>After.</p>`)).toBe("Before.\n\nAfter.");
  });

  test.each([
    '<p style="opacity:0.9;font-size:0.8em">Seen</p>',
    '<style>@media print { .a { display: none } }</style><p class="a">Seen</p>',
    '<style>.tab { display: none } .tab.open { display: block }</style><p class="tab open">Seen</p>',
    '<p class="hidden md:block">Seen</p>',
  ])("%j is visible", async (source) => {
    expect(await textOf(source)).toBe("Seen");
  });

  test("a table's row names its columns", async () => {
    const text = await textOf("<table><tr><th>Port<th>Range<tr><td>North<td>4 m<tr><td>South<td>2 m</table>");
    expect(text).toBe("Port: North | Range: 4 m\n\nPort: South | Range: 2 m");
  });

  test("powers and footnote marks do not join a number", async () => {
    expect(await textOf('<p>10<sup>6</sup> by 2020<sup><a href="#n">3</a></sup>, if a &lt;b&gt;')).toBe(
      "10^6 by 2020, if a <b>",
    );
  });

  test("takes its date from structured data or a byline, never from a date in the story", async () => {
    expect((await html('<script type="application/ld+json">{"datePublished":"2025-02-03"}</script>')).date).toBe(
      "2025-02-03",
    );
    expect((await html('<p class="byline"><time datetime="2025-02-04">x</time>')).date).toBe("2025-02-04");
    expect((await html('<p>It sank <time datetime="1912-04-15">then</time>')).date).toBeNull();
  });

  test("reads deep nesting, and refuses it past the limit", async () => {
    expect(await textOf(`<ul>${LINKS}</ul>${"<div>".repeat(1500)}${STORY}`)).toContain(STORY);
    await expect(html("<div>".repeat(100_000))).rejects.toThrow("nested more than 2000 deep");
    await expect(html("<br>".repeat(300_001))).rejects.toThrow("more than 300000 elements");
  });
});

describe("encodings", () => {
  test("CP949 is read when the page or its header declares it", async () => {
    const declared = Buffer.concat([Buffer.from('<meta charset="euc-kr"><p>'), CP949]);
    expect((await parseBytes(declared, "html")).text).toBe("한글똠");
    expect((await parseBytes(CP949, "text", { contentType: "text/plain; charset=EUC-KR" })).text).toBe("한글똠");
  });

  test.each(["utf8", "utf16le"] as const)("a byte-order mark selects %s", async (encoding) => {
    expect((await parseBytes(Buffer.from("\ufeff조수\r\ntide", encoding), "text")).text).toBe("조수\ntide");
  });

  test("text is UTF-8 even if it quotes a meta tag", async () => {
    const source = '<meta charset="latin1"> 조수';
    expect((await parseBytes(Buffer.from(source), "text")).text).toBe(source);
  });
});

describe("PDF", () => {
  test("rebuilds headings, paragraphs and rows", async () => {
    const content = [
      pdfLine("Tide tables", 720, { size: 18 }),
      pdfLine("The range is largest", 690),
      pdfLine("at the new moon, and", 678),
      pdfLine("at the full moon.", 666),
      pdfLine("It is smallest between them.", 640),
      pdfLine("North", 610),
      pdfLine("4 m", 610, { x: 200 }),
    ];
    expect(await parseBytes(pdf(content.join(""), "/Title (Tides) /CreationDate (D:20240506120000Z)"), "pdf")).toEqual({
      title: "Tides",
      date: "2024-05-06",
      canonical: null,
      text: "# Tide tables\n\nThe range is largest at the new moon, and at the full moon.\n\nIt is smallest between them.\n\nNorth | 4 m",
    });
  });

  test("reads Korean in a font that is not embedded", async () => {
    expect((await parseBytes(pdf("BT /F2 10 Tf 72 700 Td <C870C218> Tj ET"), "pdf")).text).toBe("조수");
  });

  test("a sentence goes on past a page number and a running head", () => {
    const piece = (str: string, y: number) => ({ str, transform: [10, 0, 0, 10, 72, y], width: 50, height: 10 });
    const pages = ["The sea is", "not", "rising."].map((text, i) => [
      piece("Report", 760),
      piece(text, 700),
      piece(`${i + 7}`, 40),
    ]);
    expect(layOut(pages)).toBe("Report\n\nThe sea is not rising.");
  });

  test("names what is wrong with a file, and the next one is still read", async () => {
    await expect(parseBytes(Buffer.from("not a PDF"), "pdf")).rejects.toThrow("damaged, or not a PDF");
    await expect(parseBytes(pdf(""), "pdf")).rejects.toThrow("needs OCR");
    await expect(parseBytes(pdf(Buffer.alloc(140 * MB, " ")), "pdf")).rejects.toThrow(
      "decompresses to more than 128 MB",
    );
    expect((await parseBytes(pdf(pdfLine("Fine.", 700)), "pdf")).text).toBe("Fine.");
  });
});

describe("DOCX", () => {
  const run = (text: string, format = "") => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
  const row = (cells: string[], format = "") =>
    `<w:tr>${format}${cells.map((cell) => `<w:tc><w:p>${run(cell)}</w:p></w:tc>`).join("")}</w:tr>`;

  test("reads headings, tables and notes, without hidden or deleted text", async () => {
    const file = docx(
      `<w:p><w:pPr><w:pStyle w:val="2"/></w:pPr>${run("조수")}</w:p>
       <w:p>${run("Ebb &amp; fl")}${run("SECRET", "<w:vanish/>")}<w:del>${run("OLD")}</w:del><w:ins>${run("ow.")}</w:ins></w:p>
       <w:tbl>${row(["Port", "Range"], "<w:trPr><w:tblHeader/></w:trPr>")}${row(["North", "4 m"])}</w:tbl>`,
      {
        "word/styles.xml": '<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>',
        "word/footnotes.xml": `<w:p>${run("A note.")}</w:p>`,
        "docProps/core.xml": "<p><dc:title>Tides</dc:title><dcterms:created>2023-07-08T10:00:00Z</dcterms:created></p>",
      },
    );
    expect(await parseBytes(file, "docx")).toEqual({
      title: "Tides",
      date: "2023-07-08",
      canonical: null,
      text: "## 조수\n\nEbb & flow.\n\nPort: North | Range: 4 m\n\nA note.",
    });
  });

  test("refuses a damaged file, and one past the limits", async () => {
    await expect(parseBytes(Buffer.from("not a zip"), "docx")).rejects.toThrow("not a DOCX file");
    await expect(parseBytes(docx("<w:p>".repeat(3000)), "docx")).rejects.toThrow("nested more than");
    const bomb = docx(" ".repeat(129 * MB));
    await expect(parseBytes(bomb, "docx")).rejects.toThrow("decompresses to more than 128 MB");
  });
});

describe("the pool", () => {
  const heavy = `<p><a href="/x">${STORY}</a></p>`.repeat(20_000);

  test("ends a job that is out of time or aborted, and goes on with the others", async () => {
    const controller = new AbortController();
    const results = Promise.allSettled([
      html(heavy, { timeoutMs: 20 }),
      html(heavy, { signal: controller.signal }),
      ...["a", "b", "c", "d", "e"].map(textOf),
    ]);
    controller.abort(new Error("stopped"));
    expect(
      (await results).map((result) => (result.status === "fulfilled" ? result.value : result.reason.message)),
    ).toEqual(["parsing it took more than 0.02 s", "stopped", ..."abcde"]);
  });

  test("leaves the caller's bytes intact", async () => {
    const bytes = new TextEncoder().encode("<p>Kept");
    await parseBytes(bytes, "html");
    expect(bytes).toHaveLength(7);
  });

  test("keeps a process alive for a job, and no longer", async () => {
    const script = `const { parseBytes } = await import("${new URL("../../dist/evidence/parse/parse.js", import.meta.url)}");
      for (const word of ["one", "two"]) console.log((await parseBytes(Buffer.from(word), "html")).text);`;
    const output = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      env: {},
      timeout: 40_000,
    });
    expect(output).toEqual({ stdout: "one\ntwo\n", stderr: "" });
  });
});

test.each([
  ["2026-03-01T23:30:00-08:00", "2026-03-01"],
  ["2026년 3월 1일", "2026-03-01"],
  ["Sun, 01 Mar 2026 09:00:00 GMT", "2026-03-01"],
  ["March 1, 2026", "2026-03-01"],
  ["2026-02-30", null],
  ["03/04/2026", null],
  ["0001-01-01T00:00:00Z", null],
  ["2026", null],
])("the day of %s is %s", (written, day) => {
  expect(dayOf(written)).toBe(day);
});

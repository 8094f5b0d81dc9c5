// Files that are easily misread, judged on the prompt that a seat drafts from.

import { expect, onTestFinished, test } from "vitest";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { meteredModels } from "../batch/support.ts";
import { desk } from "../check/support.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { docx, links, pdf, pdfLine, pdfPicture, zip } from "./parse-support.ts";

const run = (text) => `<w:r><w:t>${text}</w:t></w:r>`;
const line = (...runs) => `<w:p>${runs.join("")}</w:p>`;
const symbol = (code) => `<w:r><w:sym w:font="Symbol" w:char="${code}"/></w:r>`;
const clause = (text) => line('<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>', run(text));
const NUMBERING = `<w:numbering><w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="7"/><w:numFmt w:val="decimal"/>
  <w:lvlText w:val="§%1"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num></w:numbering>`;

const ROWS = [
  ["Extra", "Deck", "Cabin", "Suite"],
  ["Sauna", "", "", "Yes"],
  ["Lunch", "No", "Yes", "Yes"],
];
const TABLE = "Extra: Sauna | Deck: (empty) | Cabin: (empty) | Suite: Yes ¶ Extra: Lunch";
const grid = (row, cell) => ROWS.map((cells, y) => row(cells.map((text, x) => cell(text, x, y)).join(""), y)).join("");
const WORD_TABLE = grid(
  (cells) => `<w:tr>${cells}</w:tr>`,
  (text) => `<w:tc>${line(run(text))}</w:tc>`,
);
const HTML_TABLE = grid(
  (cells) => `<tr>${cells}`,
  (text) => `<td>${text}`,
);
const PDF_TABLE = grid(String, (text, x, y) => pdfLine(text, 600 - 20 * y, { x: 72 + 100 * x }));
const SHEET = grid(
  (cells, y) => `<row r="${y + 1}">${cells}</row>`,
  (text, x, y) => text && `<c r="${"ABCD"[x]}${y + 1}" t="inlineStr"><is><t>${text}</t></is></c>`,
);
const mail = (encoding, body) =>
  `From: a@example.org\nSubject: Ferry\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: ${encoding}\n\n${body}`;
const scan = pdfPicture(612, 600);
const MIXED = pdf([pdfLine("The ferry takes 35 minutes.", 600), scan, scan]);

async function ask(name, content, option) {
  const { models, meter } = meteredModels({ alpha: seat("yes") });
  const { engine } = await desk({ [name]: content });
  const verdict = await engine.ask("What of the ferry?", { models, search: "none", [option]: [name] });
  return { verdict, prompt: meter.calls.find(({ role }) => role === "draft").prompt };
}

test.each([
  ["symbols.docx", "8 μg at −18 °C", docx(line(run("8 "), symbol("F06D"), run("g at "), symbol("F02D"), run("18 °C")))],
  [
    "clauses.docx",
    "§8 Dogs ride free.",
    docx(clause("Pay first.") + clause("Dogs ride free."), { "word/numbering.xml": NUMBERING }),
  ],
  [
    "equation.docx",
    "The surcharge is 2.5% [footnote: Not in May].",
    docx(
      line(
        run("The surcharge is "),
        "<m:oMath><m:r><m:t>2.5%</m:t></m:r></m:oMath>",
        run("."),
        '<w:r><w:footnoteReference w:id="2"/></w:r>',
      ),
      {
        "word/footnotes.xml": `<w:footnotes><w:footnote w:id="2">${line(run("Not in May."))}</w:footnote></w:footnotes>`,
      },
    ),
  ],
  [
    "dated.docx",
    ", 2025-04-02)",
    docx(line(run("Updated: 2025-04-02")), {
      "docProps/core.xml": "<p><dcterms:created>2013-01-01T00:00:00Z</dcterms:created></p>",
    }),
  ],
  ["table.docx", TABLE, docx(`<w:tbl>${WORD_TABLE}</w:tbl>`)],
  ["table.html", TABLE, `<table>${HTML_TABLE}</table>`],
  ["table.pdf", TABLE, pdf(PDF_TABLE)],
  [
    "table.xlsx",
    TABLE,
    zip({
      "_rels/.rels": links({ a: "officeDocument xl/workbook.xml" }),
      "xl/workbook.xml": '<workbook><sheets><sheet name="Extras" r:id="a"/></sheets></workbook>',
      "xl/_rels/workbook.xml.rels": links({ a: "worksheet one.xml" }),
      "xl/one.xml": `<worksheet><sheetData>${SHEET}</sheetData></worksheet>`,
    }),
  ],
  [
    "talk.pptx",
    "Bicycles ride free.",
    zip({
      "_rels/.rels": links({ a: "officeDocument ppt/presentation.xml" }),
      "ppt/presentation.xml": '<p:presentation><p:sldIdLst><p:sldId id="256" r:id="a"/></p:sldIdLst></p:presentation>',
      "ppt/_rels/presentation.xml.rels": links({ a: "slide a.xml" }),
      "ppt/a.xml":
        "<p:sld><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>Bicycles ride free.</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:sld>",
    }),
  ],
  ["fares.csv", "boat: ferry | net: 31 | gross: 38", `boat,net,gross\n${"tug,1,2\n".repeat(200)}ferry,31,38\n`],
  [
    "form.pdf",
    "Deposit: 920 EUR",
    pdf(pdfLine("Deposit:", 650), {
      annotations: "<< /Subtype /Widget /Rect [120 645 220 660] /T (a) /FT /Tx /V (920 EUR) >>",
    }),
  ],
  [
    "repeated.pdf",
    "Suite fare. Pets: none",
    pdf(
      ["Deck", "Cabin", "Suite", "Hold"].map(
        (fare) => pdfLine(`${fare} fare.`, 600) + pdfLine(fare === "Hold" ? "Pets: two" : "Pets: none", 588),
      ),
    ),
  ],
  ["aside.html", "Not in a storm.", "<article><p>The ferry runs daily.</p><aside>Not in a storm.</aside></article>"],
  [
    "western.html",
    "£9 for 2–3 stops, ½ for children",
    Buffer.from("<p>It is \xa39 for 2\x963 stops, \xbd for children.</p>", "latin1"),
  ],
  ["quoted.eml", "The fare is €12.", mail("quoted-printable", "The fa=\nre is =E2=82=AC12.")],
  ["base64.eml", "The fare is €12.", mail("base64", Buffer.from("The fare is €12.").toString("base64"))],
])("%s reaches a seat as %j", async (name, reading, content) => {
  for (const option of ["sources", "context"]) expect((await ask(name, content, option)).prompt).toContain(reading);
});

test.each([
  ["letter.rtf", "an RTF document", "{\\rtf1\\ansi The fare is \\'8012.}"],
  ["stamped.pdf", "needs OCR", pdf(scan + pdfLine("Scanned with an app", 20))],
])("%s is refused as %s", (name, cause, content) => expect(ask(name, content, "sources")).rejects.toThrow(cause));

test("scanned pages are named, and fail a check that must be whole", async () => {
  expect((await ask("mixed.pdf", MIXED, "sources")).verdict.warnings[0]).toContain("mixed.pdf (2–3)");
  const server = await modelServer({ checker: checkerScript({}) });
  onTestFinished(() => server.close());
  const user = scratchUser({ files: { "mixed.pdf": MIXED, "times.md": "We know that the ferry takes 35 minutes." } });
  const flags = ["--sources", "times.md", "--quiet", "--brief", "--fail-on", "not-checked", ...modelFlags(server)];
  expect(await user.run(["check", "mixed.pdf", ...flags])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/mixed\.pdf\s+\(2–3\)/),
  });
});

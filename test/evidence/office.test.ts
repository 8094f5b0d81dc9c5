import { describe, expect, test } from "vitest";
import { docx, links, prompt, read, shown, zip } from "./parse-support.ts";

const CHART = `<c:chartSpace><c:title><a:t>Sales</a:t></c:title><c:ser><c:tx><c:v>Share</c:v></c:tx>
  <c:cat><c:pt idx="0"><c:v>North</c:v></c:pt><c:pt idx="1"><c:v>South</c:v></c:pt></c:cat>
  <c:val><c:formatCode>0%</c:formatCode><c:pt idx="1"><c:v>0.4</c:v></c:pt></c:val></c:ser></c:chartSpace>`;

describe("Word", () => {
  const run = (text, format = "") => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
  const line = (content, format = "") => `<w:p><w:pPr>${format}</w:pPr>${content}</w:p>`;
  const cell = (text, format = "") => `<w:tc><w:tcPr>${format}</w:tcPr>${line(run(text))}</w:tc>`;
  const row = (cells, format = "") =>
    `<w:tr><w:trPr>${format}</w:trPr>${cells.map((each) => (each.startsWith("<") ? each : cell(each))).join("")}</w:tr>`;
  const word = (body, parts) => prompt("a.docx", docx(body, parts));

  test("reads headings, tables and page footers, without hidden or deleted text", async () => {
    const file = docx(
      `${line(run("조수"), '<w:pStyle w:val="2"/>')}
       ${line(`${run("Ebb &amp; fl")}${run("SECRET", "<w:vanish/>")}${run("OLD", '<w:rStyle w:val="gone"/>')}<w:del>${run("OLD")}</w:del><w:ins>${run("ow.")}</w:ins>`)}
       <w:tbl>${row(["Port", "Range"], "<w:tblHeader/>")}${row(["North", "4 m"])}${row(["Gone", "9 m"], "<w:del/>")}</w:tbl>`,
      {
        "word/styles.xml": `<w:styles><w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>
          <w:style w:styleId="gone"><w:rPr><w:strike/></w:rPr></w:style></w:styles>`,
        "word/_rels/document.xml.rels": links({ a: "footer footer1.xml" }),
        "word/footer1.xml": `<w:ftr>${line(run("Draft only"))}${line(run("Page 1 of 2"))}</w:ftr>`,
        "docProps/core.xml": "<p><dc:title>Tides</dc:title><dcterms:created>2023-07-08T10:00:00Z</dcterms:created></p>",
      },
    );
    expect(await read("a.docx", file)).toMatchObject({
      title: "Tides",
      text: "## 조수\n\nEbb & flow.\n\nPort: North | Range: 4 m\n\nDraft only",
    });
  });

  const symbol = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
  const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;
  const field = (type, data = "") => `<w:r><w:fldChar w:fldCharType="${type}">${data}</w:fldChar></w:r>`;
  test.each([
    ["8 μg", run("8 ") + symbol("Symbol", "F06D") + run("g")],
    ["−18 °C", symbol("Symbol", "F02D") + run("18 °C")],
    ["8 μg", run("8 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g")],
    ["✓ Paid", symbol("Wingdings", "F0FC") + run(" Paid")],
    ["10^-12", run("10") + ["-", "1", "2"].map((text) => run(text, '<w:vertAlign w:val="superscript"/>')).join("")],
    ["10^6", run("10") + run("6", '<w:position w:val="8"/>')],
    ["It is 2.5% a year", `${run("It is ")}<m:oMath>${math("2.5%")}</m:oMath>${run(" a year")}`],
    ["1 (a+b)/2", `<m:oMath>${math("1")}<m:f><m:num>${math("a+b")}</m:num><m:den>${math("2")}</m:den></m:f></m:oMath>`],
    [
      "√(x^(n-1) )",
      `<m:oMath><m:rad><m:deg/><m:e><m:sSup><m:e>${math("x")}</m:e><m:sup>${math("n-1")}</m:sup></m:sSup></m:e></m:rad></m:oMath>`,
    ],
    ["See 4", run("See ") + field("begin") + run("CODE") + field("separate") + run("4") + field("end")],
    [
      "[x] Pets",
      field("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + field("end") + run(" Pets"),
    ],
  ])("shows %j", async (text, content) => {
    expect(await word(line(content))).toBe(text);
  });

  test("an object that cannot be read leaves a marked gap", async () => {
    const object = '<w:r><w:object><o:OLEObject ProgID="Equation.3"/></w:object></w:r>';
    expect(await read("a.docx", docx(line(run("It is ") + object + run(" a year."))))).toMatchObject({
      text: "It is [object not read] a year.",
      unread: [{ kind: "object", name: "Equation.3" }],
    });
  });

  test("computes clause numbers, through styles, levels and restarts", async () => {
    const level = (at, format, text) =>
      `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const item = (list, at) => line(run("x"), `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr>`);
    const styled = line(run("x"), '<w:pStyle w:val="sub"/>');
    const body = [
      styled,
      item(1, 1),
      item(1, 2),
      item(1, 2),
      item(1, 3),
      item(1, 1),
      item(1, 2),
      styled,
      item(1, 1),
      item(0, 0),
      item(2, 0),
      item(2, 0),
    ];
    const file = docx(body.join(""), {
      "word/styles.xml": `<w:styles><w:style w:styleId="sub"><w:basedOn w:val="clause"/></w:style>
        <w:style w:styleId="clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>`,
      "word/numbering.xml": `<w:numbering><w:abstractNum w:abstractNumId="7">
        ${level(0, "decimal", "제%1조")}${level(1, "decimal", "%1.%2")}${level(2, "lowerRoman", "(%3)")}${level(3, "ganada", "%4.")}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="7"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num></w:numbering>`,
    });
    expect((await read("a.docx", file)).text.replaceAll("\n\n", ", ")).toBe(
      "제1조 x, 1.1 x, (i) x, (ii) x, 가. x, 1.2 x, (i) x, 제2조 x, 2.1 x, x, 제9조 x, 제10조 x",
    );
  });

  test("a footnote is in the passage of its sentence", async () => {
    const body = line(
      `${run("One is here. Two is here. Deposits come back.")}<w:r><w:footnoteReference w:id="4"/></w:r>${run(" Keys do not.")}`,
    );
    const notes = `<w:footnotes><w:footnote w:id="4">${line(run("Less any damage."))}</w:footnote></w:footnotes>`;
    expect(await shown("a.docx", docx(body, { "word/footnotes.xml": notes }))).toEqual([
      "One is here. Two is here. Deposits come back [footnote: Less any damage].",
      "Keys do not.",
    ]);
  });

  test("the date is that in the text, and never that of the metadata", async () => {
    const core = { "docProps/core.xml": "<p><dcterms:created>2013-01-01T00:00:00Z</dcterms:created></p>" };
    expect((await read("a.docx", docx(line(run("Updated: 2025-04-02")), core))).date).toBe("2025-04-02");
    expect((await read("a.docx", docx(line(run("Rent is due.")), core))).date).toBeNull();
  });

  test("merged and empty cells keep their columns", async () => {
    const rows = [
      row(["Zone", "Plan", "Net", "Gross"]),
      row([cell("East", '<w:vMerge w:val="restart"/>'), "", "10", "12"]),
      row([cell("", "<w:vMerge/>"), "Pro", cell("0", '<w:gridSpan w:val="2"/>')]),
      row(["30", "36"], '<w:gridBefore w:val="2"/>'),
    ];
    expect((await word(`<w:tbl>${rows.join("")}</w:tbl>`)).split(" ¶ ")).toEqual([
      "Zone: East | Plan: (empty) | Net: 10 | Gross: 12",
      "Zone: East | Plan: Pro | Net, Gross: 0",
      "Zone: (empty) | Plan: (empty) | Net: 30 | Gross: 36",
    ]);
  });

  test("refuses a damaged file, and one past the limits", async () => {
    await expect(read("a.docx", "not a zip")).rejects.toThrow("damaged, or not a DOCX");
    await expect(word("<w:p>".repeat(3000))).rejects.toThrow("nested more than");
    await expect(word(" ".repeat(129 * 1024 * 1024))).rejects.toThrow("decompresses to more than 128 MB");
    await expect(word(`<w:tbl>${row(["a", cell("b", '<w:gridSpan w:val="999999999"/>')])}</w:tbl>`)).rejects.toThrow(
      "2 million cells",
    );
  });
});

describe("a workbook", () => {
  const text = (place, value, style = 0) => `<c r="${place}" s="${style}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const number = (place, value, style = 0) => `<c r="${place}" s="${style}"><v>${value}</v></c>`;
  const xlsx = (rows, { after = "", properties = "" } = {}) =>
    zip({
      "_rels/.rels": links({ a: "officeDocument xl/workbook.xml" }),
      "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets><sheet name="Fees" r:id="a"/><sheet name="Old" state="hidden" r:id="b"/></sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": links({
        a: "worksheet one.xml",
        b: "worksheet /xl/two.xml",
        c: "sharedStrings strings.xml",
        d: "styles styles.xml",
      }),
      "xl/one.xml": `<worksheet><sheetData>${Object.entries(rows)
        .map(([at, cells]) => `<row r="${at}">${cells}</row>`)
        .join("")}</sheetData>${after}</worksheet>`,
      "xl/two.xml": `<worksheet><row>${text("A1", "HIDDEN")}</row></worksheet>`,
      "xl/strings.xml":
        "<sst><si><r><rPr><strike/></rPr><t>30 </t></r><r><t>60 days</t></r><rPh><t>SOUND</t></rPh></si></sst>",
      "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="#,##0.00 &quot;€&quot;"/><numFmt numFmtId="165" formatCode="d/m/yy"/></numFmts>
        <fonts><font/><font><b/></font></fonts><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="0" fontId="1"/></cellXfs></styleSheet>`,
    });

  test.each([
    ["15%", number("A1", 0.15, 1)],
    ["1,874.50 €", number("A1", 1874.5, 2)],
    ["2024-03-01", number("A1", 45352, 3)],
    ["0.3", number("A1", "0.30000000000000004")],
    ["60 days", '<c r="A1" t="s"><v>0</v></c>'],
    ["TRUE", '<c r="A1" t="b"><v>1</v></c>'],
    ["42", '<c r="A1"><f>6*7</f><v>42</v></c>'],
    ["[formula not computed]", '<c r="A1"><f>6*7</f><v></v></c>'],
  ])("shows %j", async (value, cell) => {
    expect((await read("a.xlsx", xlsx({ 1: cell }))).text).toBe(`## Fees\n\n${value}`);
  });

  test("may count its days from 1904", async () => {
    expect(await prompt("a.xlsx", xlsx({ 1: number("A1", 43890, 3) }, { properties: 'date1904="1"' }))).toContain(
      "2024-03-01",
    );
  });

  test("names each row's columns, below a title, across gaps and in a second table", async () => {
    const rows = {
      1: text("A1", "Fees by zone"),
      3: text("A3", "Zone") + text("B3", "Net") + text("D3", "Gross"),
      4: text("A4", "East") + number("D4", 12),
      5: number("B5", 20),
      7: text("A7", "West") + number("B7", 30),
      9: text("A9", "Tax", 4) + text("B9", "Rate", 4),
      10: text("A10", "VAT") + number("B10", 0.2, 1),
    };
    const { title, text: all } = await read("a.xlsx", xlsx(rows, { after: '<mergeCell ref="A4:A5"/>' }));
    expect([title, ...all.split("\n\n")]).toEqual([
      "a.xlsx",
      "## Fees",
      "Fees by zone",
      "Zone: East | Net: (empty) | Gross: 12",
      "Zone: East | Net: 20 | Gross: (empty)",
      "Zone: West | Net: 30 | Gross: (empty)",
      "Tax: VAT | Rate: 20%",
    ]);
  });

  test("is refused past its limit, however small the file", async () => {
    const rows = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [at + 1, number(`XFD${at + 1}`, 1)]));
    await expect(read("a.xlsx", xlsx(rows))).rejects.toThrow("more than 2 million cells");
  });
});

test("slides are read in the order shown, with tables, charts and notes, and a picture is unread", async () => {
  const body = (...lines) => `<p:txBody>${lines.map((each) => `<a:p>${each}</a:p>`).join("")}</p:txBody>`;
  const run = (text, format = "") => `<a:r><a:rPr ${format}/><a:t>${text}</a:t></a:r>`;
  const shape = (role, ...lines) =>
    `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr>${body(...lines)}</p:sp>`;
  const slide = (shapes, attributes = "") =>
    `<p:sld ${attributes}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
  const row = (...cells) => `<a:tr>${cells.map((text) => `<a:tc>${body(run(text))}</a:tc>`).join("")}</a:tr>`;
  const numbered = '<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>';
  const file = zip({
    "_rels/.rels": links({ a: "officeDocument ppt/presentation.xml" }),
    "ppt/presentation.xml": `<p:presentation><p:sldIdLst>${[..."bacd"].map((id) => `<p:sldId id="256" r:id="${id}"/>`).join("")}</p:sldIdLst></p:presentation>`,
    "ppt/_rels/presentation.xml.rels": links(Object.fromEntries([..."abcd"].map((id) => [id, `slide ${id}.xml`]))),
    "ppt/b.xml": slide(
      shape("body", numbered + run("Pay ") + run("late", 'strike="sngStrike"') + run("now"), numbered + run("Rest")) +
        shape("title", run("Plans")) +
        shape("sldNum", run("1")),
    ),
    "ppt/_rels/b.xml.rels": links({ a: "notesSlide notes.xml" }),
    "ppt/notes.xml": slide(shape("body", run("Not in August."))),
    "ppt/a.xml":
      slide(`<p:graphicFrame><a:tbl><a:tblPr firstRow="1"/>${row("Plan", "Help")}${row("Solo", "Mail")}</a:tbl></p:graphicFrame>
      <p:grpSp><p:graphicFrame><c:chart r:id="a"/></p:graphicFrame></p:grpSp>`),
    "ppt/_rels/a.xml.rels": links({ a: "chart chart.xml" }),
    "ppt/chart.xml": CHART,
    "ppt/c.xml": slide(shape("body", run("HIDDEN")), 'show="0"'),
    "ppt/d.xml": slide("<p:pic><a:blip/></p:pic>"),
  });
  const { title, text, unread } = await read("a.pptx", file);
  expect([title, unread]).toEqual(["Plans", [{ kind: "slide", name: "4" }]]);
  expect(text.split("\n\n")).toEqual([
    "## Slide 1: Plans",
    "3. Pay now",
    "4. Rest",
    "Speaker's notes: Not in August.",
    "## Slide 2",
    "Plan: Solo | Help: Mail",
    "Chart: Sales",
    "South | Share: 40%",
  ]);
});

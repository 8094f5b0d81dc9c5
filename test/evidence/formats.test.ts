import { describe, expect, onTestFinished, test } from "vitest";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { workspace } from "./folders.ts";
import { docx, pdf, pdfLine, prompt, read, zip } from "./parse-support.ts";

const latin = (text) => Buffer.from(text, "latin1");
const ENVELOPE =
  "From: Kim <kim@example.org>\nSubject: =?utf-8?B?7ZmY67aI?=\nDate: Tue, 02 Apr 2024 01:00:00 +0900\nMIME-Version: 1.0\n";

describe("e-mail", () => {
  test.each([
    ["utf-8", "quoted-printable", "The cap is =E2=82=\n=AC900.", "The cap is €900."],
    ["utf-8", "base64", Buffer.from("한도는 900유로다.").toString("base64"), "한도는 900유로다."],
    ["ks_c_5601-1987", "quoted-printable", "=C7=D1=B1=DB=8Cc", "한글똠"],
    ["windows-1252", "quoted-printable", "=A350, =80900", "£50, €900"],
  ])("in %s and %s is decoded", async (charset, encoding, body, text) => {
    const mail = `${ENVELOPE}Content-Type: text/plain; charset=${charset}\nContent-Transfer-Encoding: ${encoding}\n\n${body}\n`;
    expect(await read("a.eml", mail)).toMatchObject({ title: "환불", date: "2024-04-02" });
    expect(await prompt("a.eml", mail)).toContain(`From: Kim <kim@example.org> Date: 2024-04-02 ${text}`);
  });

  test("may end its lines with carriage returns alone", async () => {
    const mail = `${ENVELOPE}Content-Transfer-Encoding: quoted-printable\n\n=E2=82=AC9\n`.replaceAll("\n", "\r");
    expect(await prompt("a.eml", mail)).toMatch(/ €9$/);
  });

  test("is read as a mail program shows it, and its attachments are unread", async () => {
    const parts = [
      "Content-Type: multipart/alternative; boundary=b\n\n--b\nContent-Type: text/plain\n\nPay 30 60.\n--b\nContent-Type: text/html\n\n<p>Pay <s>30</s> 60.</p>\n--b--",
      'Content-Type: application/pdf\nContent-Disposition: attachment; filename="terms.pdf"\n\nAAAA',
    ];
    const mail = `${ENVELOPE}Content-Type: multipart/mixed; boundary=a\n\n--a\n${parts.join("\n--a\n")}\n--a--\n`;
    expect(await read("standard input", mail)).toMatchObject({
      text: expect.stringMatching(/\n\nPay 60\.$/),
      unread: [{ kind: "attachment", name: "terms.pdf" }],
    });
  });
});

test("a notebook is its prose, code and output, without its JSON", async () => {
  const cells = [
    { cell_type: "markdown", source: ["# Tides\n", "Twice a day."] },
    { cell_type: "code", source: "# count\n2", outputs: [{ data: { "text/plain": ["2"], "image/png": "AAAA" } }] },
  ];
  expect((await read("a.ipynb", JSON.stringify({ cells }))).text).toBe(
    "# Tides\nTwice a day.\n\n```\n# count\n2\n```\n\n```\n2\n```",
  );
});

test.each([
  ["standard input", pdf(pdfLine("Rent is due.", 600))],
  ["a.txt", pdf(pdfLine("Rent is due.", 600))],
  ["standard input", docx("<w:p><w:r><w:t>Rent is due.</w:t></w:r></w:p>")],
  ["standard input", "<!DOCTYPE html><p>Rent <b>is</b> due."],
])("%s is read as what it holds (%#)", async (name, content) => {
  expect(await prompt(name, content)).toBe("Rent is due.");
});

test("a page with no declared encoding is Windows-1252, if it is Western", async () => {
  expect(await prompt("a.html", latin("<p>Pay \xa340 in 5\x9610 days for \xbd a caf\xe9."))).toBe(
    "Pay £40 in 5–10 days for ½ a café.",
  );
});

test.each([
  ["a.rtf", "{\\rtf1 Rent}", "an RTF document"],
  ["standard input", "{\\rtf1 Rent}", "an RTF document"],
  ["a.doc", latin("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"), "a Word 97–2003 document"],
  ["a.docx", latin("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"), "protected by a password"],
  ["a.hwpx", zip({ "Contents/section0.xml": "<sec/>" }), "a Hangul (HWP) document"],
  ["a.zip", zip({ "a.txt": "Rent" }), "ZIP data"],
  ["standard input", latin("GIF89a\x01\0\x01\0"), "GIF data"],
  ["a.txt", Buffer.from("Rent is due.", "utf16le"), "UTF-16 with no byte-order mark"],
  ["a.csv", latin("item\n\xa340"), "line 2 is not valid UTF-8"],
  ["a.html", latin("<p>\xc7\xd1\xb1\xdb"), "nor in an encoding that it declares"],
  ["a.html", latin("<p>Op\xb3ata"), "nor in an encoding that it declares"],
  [
    "a.eml",
    latin(`${ENVELOPE}Content-Type: text/plain; charset=utf-8\n\n\xa340`),
    "not in the encoding that it declares",
  ],
])("%s is refused by name (%#)", async (name, content, cause) => {
  await expect(read(name, content)).rejects.toThrow(cause);
});

test.each([
  ["deps.dot", "digraph { rent -> due }", "rent -> due"],
  ["export.doc", "<html><body><p>Rent is <b>due</b>.</p></body></html>", "Rent is due."],
])("%s is read as what it holds", async (name, content, text) => {
  expect((await read(name, content)).text).toContain(text);
});

test("in a folder, a format that is not read is named", async () => {
  const { open, notices } = workspace({ "d/a.md": "Rent is due.", "d/b.rtf": "{\\rtf1 Rent}" });
  await open(["d"]);
  expect(notices.join()).toMatch(/b\.rtf.*an RTF document/);
});

test("a PDF that is piped to check reaches the models as text", async () => {
  const server = await modelServer({ checker: checkerScript({}) });
  onTestFinished(() => server.close());
  const user = scratchUser({ files: { "lease.md": "The rent is 920 euros a month." } });
  const input = pdf(pdfLine("The rent is 920 euros a month, paid in advance.", 600));
  const { code, stderr } = await user.run(["check", "-", "--sources", "lease.md", ...modelFlags(server)], { input });
  expect(code, stderr).toBe(0);
  expect(server.calls.map((call) => call.prompt).join()).toContain("920 euros a month, paid in advance.");
});

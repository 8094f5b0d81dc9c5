import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csv, jsonLines } from "../../src/batch/results.ts";
import { readSheet } from "../../src/batch/sheet.ts";
import { scratch } from "./support.ts";

function read(name, content, cwd = scratch().cwd) {
  writeFileSync(join(cwd, name), content);
  return readSheet(name, { cwd, notify: () => {} });
}

const QUESTIONS = ["Is tea, or coffee, older?", "서울은 수도인가?"];
const CLEAN = `id,question\n1,"${QUESTIONS[0]}"\n2,${QUESTIONS[1]}\n`;
const delimited = (by) => `id${by}question\n1${by}${QUESTIONS[0]}\n2${by}${QUESTIONS[1]}\n`;
const objects = QUESTIONS.map((question, index) => ({ id: String(index + 1), Question: question }));

test.each([
  ["a.csv", "clean", CLEAN],
  ["a.csv", "a byte-order mark and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["a.txt", "UTF-16 with tabs", Buffer.from(`\ufeff${delimited("\t")}`, "utf16le")],
  ["a.csv", "semicolons", `sep=;\n${delimited(";")}`],
  ["a.csv", "a title that is the column's name", `Questions,\nExported on Monday\n,\n${CLEAN}\n,\n`],
  ["a.csv", "another case and padding", CLEAN.replace("question", " Question ").replace(',"', ', "')],
  ["a.csv", "unquoted commas", delimited(",")],
  [
    "a.csv",
    "empty columns and a repeated header",
    `id,question,,\n1,"${QUESTIONS[0]}",,\nid,question,,\n2,${QUESTIONS[1]}`,
  ],
  ["a.jsonl", "JSON Lines", objects.map((one) => `${JSON.stringify(one)}\r\n\r\n`).join("")],
  ["a.txt", "a fence and colours", `\`\`\`csv\n\x1b[1m${CLEAN}\x1b[0m\n\`\`\`\n`],
  ["a.jsonl", "a comment and commas", `// Monday\n${objects.map((one) => `${JSON.stringify(one)},\n`).join("")}`],
  ["a.json", "a JSON array", JSON.stringify(objects, null, 2)],
])("%s with %s gives the same rows", async (name, _, content) => {
  const { rows, columns } = await read(name, content);
  expect(columns).toEqual(["id"]);
  expect(rows).toMatchObject(
    QUESTIONS.map((question, index) => ({ question, fields: { id: `${index + 1}` }, problem: null })),
  );
});

test.each([
  ["a.txt", `# Monday\n${QUESTIONS.join("\n\n")}`],
  ["a.csv", QUESTIONS.join("\n")],
  ["a.csv", `question\n${QUESTIONS.join("\n")}`],
  ["a.csv", `question\n"${QUESTIONS.join('"\n"')}"`],
])("a single column in %s keeps its commas", async (name, content) => {
  expect((await read(name, content)).rows.map(({ question }) => question)).toEqual(QUESTIONS);
});

test("a bad row is marked, and the rows below it are read", async () => {
  const lines = ["id,question", '1,"Is it open?', '2,"Is it\nshut?"', "3,", "4,Is 1,000 large?", '5,Is 5" small?'];
  const { rows } = await read("a.csv", lines.join("\n"));
  expect(rows).toMatchObject([
    { row: 1, line: 2, problem: expect.stringContaining("never closes") },
    { row: 2, line: 3, question: "Is it\nshut?", problem: null },
    { row: 3, line: 5, problem: expect.stringContaining("empty") },
    { row: 4, line: 6, problem: expect.stringContaining("3 cells") },
    { row: 5, line: 7, question: 'Is 5" small?', problem: null },
  ]);
});

test("a bad JSON line is marked, and a long id keeps its digits", async () => {
  const { rows } = await read(
    "a.jsonl",
    '{"question": "A?", "id": 12345678901234567891}\n{"question":\n{"id": 3}\n"D?"',
  );
  expect(rows.map(({ problem }) => problem !== null)).toEqual([false, true, true, false]);
  expect(rows[0].fields.id).toBe("12345678901234567891");
});

test.each([
  ["a.csv", "id,text\n1,Is it open?", /no "question" column/],
  ["a.csv", "1,Is it open?\n2,Is it shut?", /no "question" column/],
  ["a.csv", "question,Question\na,b", /two question columns/],
  ["a.csv", "question\n", /no questions/],
  ["a.csv", Buffer.from("question\nIs the café open?", "latin1"), /line 2 is not valid UTF-8/],
  ["a.xlsx", Buffer.from([80, 75, 3, 4, 0, 0]), /CSV UTF-8/],
  ["a.txt", "Why?\n".repeat(100_001), /over 100000 rows/],
])("a file that cannot be read is refused with the cause (%#)", async (name, content, cause) => {
  await expect(read(name, content)).rejects.toThrow(cause);
});

test("whatever a CSV writer quotes is read back", async () => {
  const { cwd } = scratch();
  const text = fc.string({ unit: fc.constantFrom("a", " ", ",", ";", '"', "\n", "\t", "가") });
  const table = fc.array(
    fc.tuple(
      text.map((middle) => `Q${middle}?`),
      text,
    ),
    { minLength: 1, maxLength: 4 },
  );
  const survives = fc.asyncProperty(table, fc.constantFrom(",", ";", "\t"), async (cells, delimiter) => {
    const { rows } = await read("a.csv", stringify([["question", "note"], ...cells], { delimiter }), cwd);
    expect(rows.map(({ question, fields }) => [question, fields.note])).toEqual(
      cells.map(([one, note]) => [one, note.trim()]),
    );
  });
  await fc.assert(survives, { seed: 1, numRuns: 100 });
});

const result = (question, input) => ({
  row: 1,
  status: "invalid",
  id: null,
  verdict: null,
  error: "No.",
  question,
  input,
});

test.each(["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\t=1", "\u200b=1", "\x1b[0m=1", "＝1", "a;=1"])(
  "no cell or header runs %j as a formula",
  (text) => {
    const printer = csv([text]);
    const written = printer.header + printer.line(result(text, { [text]: text }));
    for (const cell of parse(written).flat()) expect(cell).not.toMatch(/^\s*[-=+@＝]/);
    expect(written).not.toMatch(/,a;=/);
  },
);

test("an input column never hides behind one of ours", () => {
  const printer = csv(["answer", "input_answer"]);
  const [row] = parse(printer.header + printer.line(result("Q?", { answer: "a", input_answer: "b" })), {
    columns: true,
  });
  expect(row).toMatchObject({ input_input_answer: "a", input_answer: "b", answer: "" });
});

test("a JSON line holds nothing that a terminal would act on", () => {
  const line = jsonLines(false).line(result("\x9b2J\u2028\u202e?", {}));
  expect(line).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(line).question).toBe("\x9b2J\u2028\u202e?");
});

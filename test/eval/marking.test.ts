import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { readSheet } from "../../src/batch/sheet.ts";
import { knownAnswersIn } from "../../src/eval/known-answers.ts";
import { markerFor } from "../../src/eval/marking.ts";

async function known(text) {
  const sheet = await readSheet(Readable.from([text]), { cwd: ".", notify() {} });
  return sheet.rows.map(knownAnswersIn(sheet));
}
const accepts = (key, stance) => markerFor("How many?", key, false)([{ stance, sentences: [] }]).right;
const text = (...sentences) => ({ stance: null, sentences });

test.each(["1.874", "1 874", "1\u202f874", "1'874", "1,874"])("%s in a semicolon file is 1874", async (cell) => {
  const [key] = await known(`question;answer\nHow many?;${cell}\n`);
  expect([accepts(key, "1874"), accepts(key, "1875")]).toEqual([true, false]);
});

test("a file's other numbers tell its decimal sign", async () => {
  const read = async (rows) => (await known(rows)).map(({ anyOf }) => anyOf);
  expect(await read("question;answer\nA?;1.874\nB?;2,5 kg\nC?;1.000,25")).toEqual([["1874"], ["2.5 kg"], ["1000.25"]]);
  expect(await read("question;answer\nA?;1.874\nB?;2.5\nC?;3.10.2")).toEqual([["1.874"], ["2.5"], ["3.10.2"]]);
  expect(await read("question,answer\nA?,1.874")).toEqual([["1.874"]]);
});

test("all_of needs every item, and a list in answer any one", async () => {
  const [all, any] = await known(
    '{"question":"Where?","all_of":["Oslo","12 ports"]}\n{"question":"Where?","answer":["Oslo","Bergen"]}',
  );
  expect(await known("question,all_of\nWhere?,Oslo | 12 ports")).toEqual([all]);
  const mark = markerFor("Where?", all, true);
  expect(mark([text("It calls at Oslo.", "That is one of twelve ports.")])).toMatchObject({ right: true });
  expect(mark([text("Oslo has 120 ports.")])).toMatchObject({ right: false, items: { found: 1, of: 2 } });
  expect(markerFor("Where?", any, true)([text("It calls at Bergen.")]).right).toBe(true);
  expect(markerFor("Where?", any, false)([{ stance: "Moss", sentences: ["Not Bergen."] }]).right).toBe(false);
});

test("a long item may be reworded, a vote needs half its ballots, and a stray 'no' is no answer", () => {
  const item = "Drop support for Python 3.7 and older interpreters";
  const mark = markerFor("What changed?", { anyOf: [], allOf: [[item]] }, true);
  const [has, lacks] = [text("Support for Python 3.7 and older was dropped."), text("Python got faster.")];
  expect([[has], [lacks], [has, has, lacks], [has, lacks, lacks]].map((ballots) => mark(ballots).right)).toEqual([
    true,
    false,
    true,
    false,
  ]);
  const no = markerFor("Is it open?", { anyOf: ["no"], allOf: [] }, true);
  expect([no([text("No, it is shut.")]).right, no([text("Yes, with no toll.")]).right]).toEqual([true, false]);
});

test.each(["id,claim\n1,Is it open?", "prompt\tnote\nIt is open.\tx", "claim\nThe bridge is open."])(
  "a header with no question column is not debated: %j",
  (rows) => expect(known(rows)).rejects.toThrow('has no "question" column'),
);

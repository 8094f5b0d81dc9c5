import { expect, test } from "vitest";
import { piecesOf } from "../../src/protocols/check/pieces.ts";
import { separateCode } from "../../src/record/pasted-code.ts";
import { play, SAMPLES } from "../support/debates.ts";

const DIFF = SAMPLES.review.material[0].text;
const ASKED = "Is this safe to merge?";

const PASTES = {
  diff: DIFF.replace("balance -=", "MARKER -="),
  "diff without its header": "-  if (a.MARKER < b) stop();\n+  go(a);",
  fenced: "```\nMARKER is a word in a block.\n```",
  javascript: "function pay(user) {\n  // MARKER goes first\n  return charge(user);\n}",
  python: "def pay(user):\n    '''MARKER goes first'''\n\n    return charge(user)",
  go: "total := MARKER + 1",
  ruby: "def pay(user)\n  MARKER.charge user\nend",
  sql: "DELETE FROM MARKER\nWHERE paid IS NULL",
  shell: "rm -rf /srv/MARKER",
  yaml: "services:\n  db:\n    image: MARKER",
  json: '{"host": "MARKER"}',
  environment: "DB_HOST=MARKER",
  html: '<form action="/MARKER">\n</form>',
  trace: 'Traceback (most recent call last):\n  File "MARKER.py", line 3, in pay\nKeyError: 7',
};

test.each(Object.entries(PASTES))("%s is moved to the material, before or after the question", (_, code) => {
  for (const typed of [`${ASKED}\n${code}`, `${ASKED}\n\n${code}`, `${code}\n\n${ASKED}`]) {
    const { question, pasted } = separateCode(typed);
    expect(question).toBe(ASKED);
    expect(pasted[0].text).toContain("MARKER");
  }
  expect(separateCode(code).question).not.toContain("MARKER");
});

test.each([
  [`${ASKED} if (MARKER) { drop(); }`, ASKED],
  ["Why does `const a = MARKER(1)` throw?", "Why does [pasted code] throw?"],
  ["이 코드 병합해도 되나요?\nsave(MARKER);", "이 코드 병합해도 되나요?"],
])("code is taken out of %j", (typed, question) =>
  expect(separateCode(typed)).toMatchObject({ question, pasted: [{ text: expect.stringContaining("MARKER") }] }),
);

test.each([
  "Is `Array.prototype.at` in Node 16?",
  "What does len(x) return in Python?",
  "If x = 3, what is 2x + 1?",
  "Is E = mc^2 exact?",
  "git rebase or git merge --squash?",
  "We run Postgres 12 (on RDS); should we move?\n\n- cost matters\n- we have two engineers",
  "Which is right:\n1. import duties rose;\n2. they fell.",
])("the question %j is left as it is", (question) => expect(separateCode(question)).toEqual({ question, pasted: [] }));

test("a pasted diff is reviewed by line, and reaches no search, even one that the caller named", async () => {
  const { verdict, queries, calls } = await play({ scripts: SAMPLES.review.scripts, question: `${ASKED}\n\n${DIFF}` });
  expect(verdict.question).toBe(ASKED);
  expect(verdict.passages[0].lines).toBe("src/pay.js:10-12");
  expect(queries.length).toBeGreaterThan(0);
  expect(queries.join()).not.toMatch(/balance|pay\.js/);
  expect(calls.find(({ role }) => role === "parse").prompt).not.toContain("balance");
});

test("a check draws no claim from code", () => {
  const text = `The harbour was dredged in 2019.\n\n${DIFF}\nThe ferry carries 250 people.\n\nconst limit = load(secret);`;
  const sentences = piecesOf({ title: "", text }).flatMap((piece) => piece.sentences.map((one) => one.text));
  expect(sentences).toEqual(["The harbour was dredged in 2019.", "The ferry carries 250 people."]);
});

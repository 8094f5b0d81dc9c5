import { describe, expect, test } from "vitest";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { amend, play, SAMPLES } from "../support/debates.ts";
import { callsOf, codesOf, hunch, quote, ruling, shown, summary } from "./support.ts";

const QUESTION = "What changed in Harwick 2.0? List every change.";
const NAMES = "anchor beacon capstan davit ensign fender galley hatch jetty keel lantern mast".split(" ");
const CHANGES = NAMES.map((name) => `The ${name} option is gone from the settings.`);
const notes = (items) => ({
  name: "notes.md",
  text: `# Harwick 2.0\n\n${items.map((item) => `- ${item}`).join("\n")}\n`,
});

const listing = (fields = {}) => amend({ shape: "open", exhaustive: true, ...fields });
const sideOf = (text) => (/option is gone/.test(text) ? "gone" : null);

/** Three seats that list what they read. `own` adds replies to single models. */
async function playOpen(shared = {}, own = {}, options = {}) {
  const script = (name) => ({ sideOf, replies: { parse: listing(), ...shared, ...own[name] } });
  const scripts = Object.fromEntries(["alpha", "beta", "gamma"].map((name) => [name, script(name)]));
  const run = await play({ question: QUESTION, scripts, search: [], attachments: [notes(CHANGES)], ...options });
  expect((await verifyRun(fromPortable(toPortable(run.entries)))).problems).toEqual([]);
  return run;
}

const standings = ({ verdict }, word) =>
  verdict.allFindings.filter(({ text }) => text.includes(word)).map(({ standing }) => standing);

describe("a list", () => {
  test("has every item once, with its passage, though the judge writes only a lead", async () => {
    const run = await playOpen();
    expect([run.verdict.shape, ...summary(run)]).toEqual(["open", "decided", null, "HIGH"]);
    for (const change of CHANGES)
      expect(run.verdict.sentences.filter(({ text }) => text.includes(change))).toMatchObject([
        { status: "verified", passages: [expect.any(String)] },
      ]);
    expect(callsOf(run, "pool")[0].prompt).toContain(QUESTION);
    expect(run.verdict.allFindings.map(({ foundBy }) => foundBy)).toEqual(CHANGES.map(() => ["A", "B", "C"]));
  });

  test("keeps the judge's bold and nesting, and marks what it left without grounds or gave an invented one", async () => {
    const judge = ({ data: { claims } }) => ({
      markdown: `**Twelve are gone.** ${claims[0].text} [${claims[0].id}]\n\n### 7. The rest\n- **First:**\n  - [${claims[1].id}]\n- The oar is new [P999].\n- So is the sail.`,
    });
    const run = await playOpen({ judge });
    const { verdict } = run;
    expect(verdict.answer).toContain(
      `### 7. The rest\n\n- First:\n  - ${run.verdict.claims[1].text}\n- The oar is new. [unverified]\n- So is the sail. [unverified]`,
    );
    expect(renderMarkdown(verdict)).toMatch(/- \*\*First:\*\*\s+- The beacon option/);
  });

  test("numbers its steps on past code that the judge did not indent, and cites them in brief", async () => {
    const judge = ({ data: { claims } }) => ({
      markdown: `Gone [${claims[0].id}].\n\n### Steps\n1. ${CHANGES[1]} [${claims[1].id}]\n\n~~~\nrun it\n~~~\n\n2. Restart [own].`,
    });
    const { verdict } = await playOpen({ judge });
    expect(renderMarkdown(verdict, { brief: true })).toMatch(
      /1\. The beacon option.*\. \[`notes.md`\]\s+```\n {3}run it\n {3}```\s+2\. Restart/,
    );
  });

  test.each([true, false])(
    "in brief lists what the judge passed over only if all was asked for: %s",
    async (exhaustive) => {
      const judge = ({ data: { claims } }) => ({
        markdown: `Much [own].\n\n### First\n${CHANGES[0]} [${claims[0].id}]`,
      });
      const { verdict } = await playOpen(
        { judge, parse: listing({ exhaustive }) },
        {},
        { question: "What is Harwick like?" },
      );
      const brief = renderMarkdown(verdict, { brief: true });
      expect([brief.includes(CHANGES[5]), brief.includes("has 11 further points")]).toEqual([exhaustive, !exhaustive]);
      expect(verdict.answer).toContain(CHANGES[5]);
    },
  );

  test("shows the clerk the words that lead in to an item", async () => {
    const judge = ({ data: { claims } }) => ({
      markdown: `Gone [${claims[0].id}].\n\nStop setting these:\n- the beacon [${claims[1].id}]\n- the capstan [${claims[2].id}]`,
    });
    const { prompt } = callsOf(await playOpen({ judge }), "support").find((one) =>
      one.prompt.includes("): the capstan"),
    );
    expect(prompt).toContain('after "Stop setting these:"): the capstan');
  });

  test("leaves advice in a lead that is otherwise cited as the judge's own", async () => {
    const judge = ({ data: { claims } }) => ({ markdown: `${CHANGES[0]} [${claims[0].id}] Back up first [own].` });
    const { verdict } = await playOpen({ judge });
    expect(verdict.sentences[1]).toMatchObject({ form: "lead", text: "Back up first.", status: "reasoning" });
  });

  test("tells the clerk what the asker says of their own case, also in the call that tests it", async () => {
    const run = await playOpen({}, {}, { question: `We run 12 boats. ${QUESTION}` });
    expect(callsOf(run, "support")[0].prompt).toContain("We run 12 boats.");
  });

  test.each([
    ["#", "verified"],
    ["Cost", "unverified"],
  ])("takes a row's first number under %s for a label only if the column says so", async (column, status) => {
    const judge = ({ data: { claims } }) => ({
      markdown: `Some are gone [${claims[0].id}].\n\n| ${column} | Change |\n|---|---|\n| 7 | ${CHANGES[0]} [${claims[0].id}] |`,
    });
    const support = amend(({ data }) =>
      Object.fromEntries(data.items.flatMap(({ id, text }) => (text.includes("7 | ") ? [[id, "supported"]] : []))),
    );
    const { verdict } = await playOpen({ judge, support, repair: () => ({ repairs: [] }) });
    expect(verdict.sentences.find(({ form }) => form === "row").status).toBe(status);
  });

  test("shows the seats' whole replies to the judge alone, less one with a claim that was given up", async () => {
    const replying = (name) => amend({ reply: `The reply of ${name}, from https://news.invented.org.` });
    const own = Object.fromEntries(["alpha", "beta", "gamma"].map((name) => [name, { draft: replying(name) }]));
    const withdrawing = amend(({ prompt }) => ({ withdraw: [/You found (C\d+)/.exec(prompt)[1]] }));
    const repliesIn = ({ prompt }) => prompt.match(/The reply of \w+, from \[link removed/g) ?? [];
    const run = await playOpen({}, own);
    expect(callsOf(run, "draft")[0].prompt).toContain('First give as "reply"');
    expect(repliesIn(callsOf(run, "judge").at(-1))).toHaveLength(3);
    expect(run.calls.filter(({ role, prompt }) => role !== "judge" && prompt.includes("The reply of"))).toEqual([]);
    expect(renderMarkdown(run.verdict)).not.toContain("The reply of");
    const doubted = await playOpen({ attack: withdrawing }, own);
    expect(repliesIn(callsOf(doubted, "judge").at(-1)).length).toBeLessThan(3);
  });

  test("shows the judge what the seats read and did not cite", async () => {
    const attachments = [notes([...CHANGES, "The oar is painted red."])];
    const run = await playOpen({}, {}, { attachments });
    expect(run.verdict.claims.some(({ text }) => text.includes("oar"))).toBe(false);
    expect(callsOf(run, "judge").at(-1).prompt).toContain("The oar is painted red.");
  });

  test("cites by section, and its version's old notes still earn HIGH", async () => {
    const { name, text } = notes(CHANGES);
    const dated = `---\ndate: 2019-03-01\n---\n${text.replace("\n\n", "\n\n## Removed\n\n")}`;
    const { verdict } = await playOpen({}, {}, { attachments: [{ name, text: dated }] });
    expect(verdict.confidence.level).toBe("HIGH");
    expect(renderMarkdown(verdict, { brief: true })).toContain("[`notes.md` Removed]");
  });

  test("pools what each seat found alone", async () => {
    const every = (turn, rest) =>
      amend(({ usual }) => ({ claims: usual.claims.filter((_, at) => at % turn === rest) }));
    const run = await playOpen(
      {},
      { alpha: { draft: every(3, 0) }, beta: { draft: every(3, 1) }, gamma: { draft: every(3, 2) } },
    );
    expect(CHANGES.filter((change) => !run.verdict.answer.includes(change))).toEqual([]);
    expect(run.verdict.allFindings.map(({ foundBy }) => foundBy.length)).toEqual(CHANGES.map(() => 1));
  });

  test("is not lowered by one doubtful item, which stays out of it", async () => {
    const draft = amend((turn) => ({
      claims: [...turn.usual.claims, { ...quote(turn.passages[0]), text: "It is free." }],
    }));
    const run = await playOpen({}, { beta: { draft } });
    expect([run.verdict.confidence.level, standings(run, "free")]).toEqual(["HIGH", ["unverified"]]);
    expect(run.verdict.answer).not.toContain("free");
  });

  test("keeps every true item and no false one when a seat floods it", async () => {
    const flood = amend(({ passages }) => ({
      claims: Array.from({ length: 70 }, (_, at) => ({
        ...quote(passages[at % passages.length]),
        text: `Lane ${at} is shut.`,
      })),
    }));
    const { verdict } = await playOpen({}, { beta: { draft: flood, attack: flood } });
    expect(CHANGES.filter((change) => !verdict.answer.includes(change))).toEqual([]);
    expect([verdict.outcome, verdict.answer.includes("shut")]).toEqual(["decided", false]);
  });

  test("says when a draft had more claims than are kept", async () => {
    const claims = Array.from({ length: 90 }, (_, at) => hunch(`Guess ${at}.`));
    const run = await playOpen({}, { beta: { draft: amend({ claims }) } });
    expect(run.verdict.warnings).toEqual([expect.stringMatching(/90.*80|80.*90/)]);
  });

  test("is not HIGH while a matching section is unread", async () => {
    const long = Array.from(
      { length: 1500 },
      (_, at) => `Corner ${at} is tidier than it was, and a little brighter too.`,
    );
    const run = await playOpen({}, {}, { attachments: [notes([...CHANGES, ...long])] });
    expect(run.verdict.reading.unread).not.toEqual([]);
    expect([run.verdict.confidence.level, codesOf(run.state.decision.reasons)[0]]).toEqual(["MEDIUM", "left-unread"]);
  });
});

describe("findings that cannot both be true", () => {
  const PLANTED = "The anchor option is kept in the settings.";
  const attachments = [notes(CHANGES), { ...notes([PLANTED]), name: "planted.md" }];
  const draft = amend((turn) => ({ claims: [...turn.usual.claims, quote(shown(turn, PLANTED))] }));
  const pool = ({ data }) => ({
    conflicts: [data.items.flatMap(({ text }, at) => (text.includes("anchor") ? at + 1 : []))],
  });

  test("are a conflict though nobody attacks, and a draw leaves both disputed", async () => {
    const run = await playOpen({ pool }, { beta: { draft } }, { attachments });
    expect(callsOf(run, "defence")).not.toEqual([]);
    expect(standings(run, "anchor")).toEqual(["disputed", "disputed"]);
    expect(run.verdict.confidence.level).not.toBe("HIGH");
  });

  test("need one round when every seat listed the false one, since to attack it is to give it up", async () => {
    const attack = amend((turn) => ({
      points: [
        { target: turn.data.items.find(({ text }) => text.includes(PLANTED)).id, ...quote(shown(turn, CHANGES[0])) },
      ],
    }));
    const defence = amend(({ data }) => ({
      replies: Object.fromEntries(data.items.map(({ id }) => [id, { answer: "concede" }])),
    }));
    const run = await playOpen({ pool, draft, attack, defence }, {}, { attachments });
    expect([run.verdict.rounds[0].stop, standings(run, "kept")]).toEqual(["consensus", ["withdrawn"]]);
    expect(run.verdict.conflicts.filter(({ attacker, defender }) => attacker === defender)).toEqual([]);
  });

  test("are settled by a ruling, and the loser leaves the answer", async () => {
    const judge = ruling("defence");
    const run = await playOpen({ pool, judge, expert: judge }, { beta: { draft } }, { attachments });
    expect(standings(run, "anchor")).toEqual(["checked", "refuted"]);
    expect(run.verdict.answer).not.toContain(PLANTED);
  });
});

describe("a sentence that fails its check", () => {
  const judge = amend((turn) => ({ sentences: [{ form: "lead", ...quote(turn.passages[0]), text: "All is gone." }] }));

  test("goes back to the judge once, and is mended", async () => {
    const repair = (turn) => ({ repairs: [{ id: turn.data.items[0].id, ...quote(turn.passages[0]) }] });
    const run = await playOpen({ judge, repair });
    expect(callsOf(run, "repair")).toHaveLength(1);
    expect(run.verdict.sentences[0]).toMatchObject({ status: "verified", form: "lead" });
    expect([run.verdict.answer.includes("All is gone"), run.verdict.confidence.level]).toEqual([false, "HIGH"]);
  });

  test("is shown as dropped if the judge gives it up", async () => {
    const run = await playOpen({ judge, repair: ({ data }) => ({ repairs: [{ id: data.items[0].id, text: "" }] }) });
    expect(run.verdict.dropped.map(({ text }) => text)).toEqual(["All is gone."]);
    expect(run.verdict.answer).toContain(CHANGES[0]);
  });
});

test("the clerk reads a table's row under its columns", async () => {
  const judge = amend((turn) => ({
    sentences: [
      ...turn.usual.sentences,
      { form: "columns", ...hunch("Option | Fate") },
      { form: "row", ...quote(turn.passages[0]), text: "anchor | gone" },
    ],
  }));
  const checked = callsOf(await playOpen({ judge }), "support").flatMap(({ data }) =>
    data.items.map(({ text }) => text),
  );
  expect(checked).toContainEqual(expect.stringMatching(/Option \| Fate.*anchor \| gone/));
});

test("no seat may ask to read more when the sources are shown whole", async () => {
  const run = await playOpen({ draft: amend({ requests: [{ action: "find", target: "winch" }] }) });
  expect(callsOf(run, "draft").map(({ data }) => data.mayAsk)).toEqual([false, false, false]);
  expect(renderMarkdown(run.verdict)).toContain("Your documents, whole.");
});

test("a seat that asks to read more gets it alone, three times at most", async () => {
  const HIDDEN = "The winch option is gone from the settings.";
  const filler = Array.from({ length: 4000 }, (_, at) => `Paragraph ${at} is about nothing much at all.`);
  const appendix = { name: "appendix.txt", text: [...filler, HIDDEN].join("\n\n") };
  const draft = amend({ requests: [{ action: "find", target: "winch" }] });
  const run = await playOpen({}, { beta: { draft } }, { attachments: [notes(CHANGES), appendix] });
  const seen = (model) =>
    callsOf(run, "draft").flatMap((call) => (call.model === model ? call.prompt.includes(HIDDEN) : []));
  expect([seen("alpha"), seen("beta")]).toEqual([[false], [false, true, true, true]]);
  expect(run.verdict.answer).toContain(HIDDEN);
});

test("a fault keeps its support though its example has a figure of its own", async () => {
  const text = "A reply of 204 bytes is lost.";
  const support = amend(({ data }) =>
    Object.fromEntries(data.items.flatMap((one) => (one.text === text ? [[one.id, "supported"]] : []))),
  );
  const draft = amend({ faults: [{ passages: ["P1"], line: "", text, severity: "major", fix: "" }], claims: [] });
  const run = await playOpen({ draft, support }, {}, { attachments: [], material: SAMPLES.review.material });
  expect(standings(run, "204")).toEqual(["checked"]);
});

test("a fault that is partly borne out reaches the judge as one, with its example's address and its fix as code", async () => {
  const text =
    "`http://[::1]:80/`, `http://[` and `https://example.com/a` at `https://proxy` break, says `https://news.invented.org`.";
  const support = amend(({ data }) =>
    Object.fromEntries(data.items.flatMap((one) => (one.text.includes("break") ? [[one.id, "partial"]] : []))),
  );
  const fix = "Restore:\n```js\nif (a) {\n  b();\n}\n```";
  const draft = amend({ faults: [{ passages: ["P1"], line: "", text, severity: "major", fix }], claims: [] });
  const run = await playOpen({ draft, support }, {}, { attachments: [], material: SAMPLES.review.material });
  expect(callsOf(run, "judge").at(-1).data.claims).toMatchObject([
    {
      text: "`http://[::1]:80/`, `http://[` and `https://example.com/a` at `https://proxy` break, says `[link removed]`.",
    },
  ]);
  expect(renderMarkdown(run.verdict)).toMatch(/Restore:\s+```\n +if \(a\) \{\n {5}b\(\);/);
});

test("two harms of one line are one finding, as grave as the worse", async () => {
  const harm = (text, severity) => ({ passages: ["P1"], line: "save(account);", text, severity, fix: "Await it." });
  const draft = amend({ faults: [harm("It is slow.", "minor"), harm("It loses money.", "critical")], claims: [] });
  const { verdict } = await playOpen({ draft }, {}, { attachments: [], material: SAMPLES.review.material });
  expect(verdict.allFindings).toMatchObject([
    { text: "It loses money. It is slow.", severity: "critical", fix: "Await it." },
  ]);
});

test("a fault that one seat tells in two parts is one finding, if another tells it whole at that line", async () => {
  const text = "--- a/pay.js\n+++ b/pay.js\n@@ -10,0 +10,2 @@\n+read(raw);\n+parse(raw);\n";
  const telling = (...faults) =>
    amend({ claims: [], faults: faults.map(([line, text]) => ({ passages: ["P1"], line, text, severity: "major" })) });
  const inParts = { draft: telling(["read(raw);", "Reading keeps the mark."], ["parse(raw);", "Parsing keeps it."]) };
  const pool = ({ data }) => ({ same: [data.items.map((_, at) => at + 1)], conflicts: [] });
  const found = async (line) => {
    const draft = telling([line, "Reading and parsing both keep the mark."]);
    const options = { attachments: [], material: [{ name: "change.diff", text }] };
    return (await playOpen({ draft, pool }, { alpha: inParts }, options)).verdict.allFindings.length;
  };
  expect([await found("parse(raw);"), await found("read(raw);")]).toEqual([1, 2]);
});

test("a fault has the line that it copies, its severity and its fix, and the worst comes first", async () => {
  const text = `--- a/pay.js\n+++ b/pay.js\n@@ -10,4 +10,4 @@\n const account = load(user);\n-check(account);\n account.balance -= amount;\n+log(user.password);\n save(account);\n`;
  const fault = (line, severity) => ({ passages: ["P1"], line, text: line, severity, fix: "Undo it." });
  const faults = [fault("account.balance -= amount;", "minor"), fault("log(user.password);", "critical")];
  const options = { question: "Is this safe to merge?", attachments: [], material: [{ name: "change.diff", text }] };
  const { verdict } = await playOpen({ draft: amend({ faults, claims: [] }) }, {}, options);
  expect(verdict.allFindings).toMatchObject([
    { place: "pay.js:12", severity: "critical", fix: "Undo it.", standing: "checked" },
    { place: "pay.js:11", severity: "minor" },
  ]);
  expect(renderMarkdown(verdict)).toMatch(/```\n *-check\(account\);\n.*\n *\+log\(user.password\);\n *```/);
});

import { describe, expect, test } from "vitest";
import { amend, PAGES, play, selfContained } from "../support/debates.ts";
import {
  AGREED,
  callsOf,
  cast,
  codesOf,
  fail,
  hunch,
  MIXED,
  nameOf,
  noPoints,
  quote,
  ruling,
  shown,
  summary,
} from "./support.ts";

const SPLIT = ["yes", "no", "yes"];

test("the judge is shown a claim that is borne out in part, as one that failed, but not one that is unsupported", async () => {
  const claimed = ["Take the ford by day.", "Take the ferry by night."];
  const draft = amend(({ usual }) => ({
    claims: [...usual.claims, ...claimed.map((text) => ({ ...usual.claims[0], text, kind: "reasoning" }))],
  }));
  const marks = { [claimed[0]]: "partial", [claimed[1]]: "unsupported" };
  const support = amend(({ data }) =>
    Object.fromEntries(data.items.flatMap(({ id, text }) => (marks[text] ? [[id, marks[text]]] : []))),
  );
  const { prompt } = callsOf(await play({ scripts: cast(["yes", "yes", "yes"], { draft, support }) }), "judge").at(-1);
  expect(prompt).toMatch(/did not bear out.*Take the ford by day/s);
  expect(prompt).not.toContain(claimed[1]);
});

test("the judge reads no whole reply while stances are rivals, and none is asked for on a simple question", async () => {
  const draft = amend({ reply: "My whole reply." });
  const agreed = await play({ scripts: cast(["yes", "yes", "yes"], { draft }) });
  const split = await play({ scripts: cast(SPLIT, { draft }), pages: MIXED, rounds: 1 });
  expect(callsOf(agreed, "draft")[0].prompt).toContain('"reply" is empty.');
  expect([agreed, split].map((run) => callsOf(run, "judge").at(-1).prompt.includes("My whole reply."))).toEqual([
    true,
    false,
  ]);
});

describe("the rulings", () => {
  test("two who agree without evidence lose to one with a standing claim, whatever the judge says", async () => {
    const judge = (turn) => ({ ...ruling("defence")(turn), stance: "no", sentences: [hunch("It is closed.")] });
    const defence = amend(({ usual }) => ({
      stance: "no",
      replies: Object.fromEntries(Object.keys(usual.replies).map((id) => [id, { answer: "rebut", ...hunch("No.") }])),
    }));
    const run = await play({
      scripts: cast(["no", "no", "yes"], { judge, defence, expert: ruling("defence") }),
      rounds: 1,
    });
    expect(run.state.decision.final).toMatchObject({ leader: "no", agreement: 67 });
    expect(run.state.conflicts[0].ruling).toMatchObject({ winner: "attack", corrected: true });
    expect(summary(run)).toEqual(["decided", "yes", "MEDIUM"]);
    expect(run.verdict.answer).not.toContain("It is closed.");
    expect(run.verdict.dissent).not.toBeNull();
  });

  test("unanswered claims against one stance are put to the judge once, and share the ruling", async () => {
    const run = await play({ scripts: cast(SPLIT, { attack: noPoints }), pages: MIXED, rounds: 1 });
    const { conflicts } = run.state;
    expect(conflicts.length).toBeGreaterThan(2);
    const unheard = conflicts.filter(({ defender }) => defender === null);
    const matters = callsOf(run, "judge")
      .at(-1)
      .prompt.match(/^X\d+:/gm);
    expect(unheard.length).toBeGreaterThan(1);
    expect(matters).toHaveLength(conflicts.length - unheard.length + new Set(unheard.map(({ stance }) => stance)).size);
    expect(matters.length).toBeLessThan(conflicts.length);
    expect(conflicts.map(({ ruling }) => ruling.opinions[0])).toEqual(conflicts.map(() => "draw"));
  });

  test("a stance is not won on true but irrelevant claims", async () => {
    const green = (turn) => [quote(shown(turn, "green"))];
    const replies = {
      draft: amend((turn) => ({ claims: green(turn) })),
      judge: amend((turn) => ({ sentences: green(turn) })),
    };
    const run = await play({ scripts: cast(AGREED, replies), pages: PAGES.beside });
    expect(run.verdict.scores.accuracy).toBe(100);
    expect(summary(run)).toEqual(["unverified", "yes", "LOW"]);
  });

  test("leave no conflict unruled, and a draw makes the answer conditional", async () => {
    const run = await play({ scripts: cast(SPLIT, noPoints), pages: MIXED });
    expect(run.state.conflicts.length).toBeGreaterThan(1);
    for (const conflict of run.state.conflicts)
      expect(conflict).toMatchObject({
        ruling: { opinions: ["draw"], reason: expect.stringMatching(/^If/) },
      });
    expect(summary(run)).toEqual(["conditional", null, "LOW"]);
    expect(callsOf(run, "expert")).toEqual([]);
  });

  test.each([
    ["the stakes are high", { stakes: "high" }],
    ["the rounds ran out divided", { rounds: 1 }],
  ])("an expert joins when %s, and where the two differ it is a draw", async (_, options) => {
    const scripts = cast(SPLIT, { judge: ruling("defence"), expert: ruling("attack") });
    const run = await play({ scripts, pages: MIXED, ...options });
    expect(run.verdict.jury).toEqual({ judge: "compat:alpha", advocate: "compat:beta", expert: "compat:gamma" });
    expect(run.state.conflicts[0].ruling).toMatchObject({ opinions: ["defence", "attack"], winner: "draw" });
  });

  test("pass to another model when the judge fails, and to the record when all do", async () => {
    const replaced = await play({ scripts: cast(AGREED, {}, { alpha: { judge: fail } }) });
    expect([replaced.state.answers[0].author, replaced.verdict.outcome]).toEqual(["compat:beta", "decided"]);
    const absent = await play({ scripts: cast(AGREED, { judge: fail }) });
    expect(codesOf(absent.state.warnings)).toContain("no-judge");
    expect(summary(absent)).toEqual(["decided", "yes", "MEDIUM"]);
    expect(absent.verdict.answer).toContain("reopened");
  });
});

describe("the answer", () => {
  test("has each sentence checked: kept, marked as unverified, or dropped", async () => {
    const judge = amend((turn) => ({
      sentences: [
        quote(turn.passages[0]),
        hunch("So lorries may cross."),
        { passages: [turn.passages[0].id], text: "The toll was abolished.", kind: "fact" },
        { passages: [turn.passages[0].id], text: "The deck is the original one.", kind: "fact" },
      ],
      wrongIf: "It closed again, as https://made-up.example/ says.",
    }));
    const support = amend(({ data }) => {
      const key = data.items.find(({ text }) => text.includes("original"))?.id;
      return key ? { [key]: "contradicted" } : {};
    });
    const { verdict } = await play({ scripts: cast(AGREED, { judge, support }) });
    expect(verdict.sentences.map(({ status }) => status)).toEqual(["verified", "reasoning", "unverified"]);
    expect(verdict.dropped.map(({ text }) => text)).toEqual(["The deck is the original one."]);
    expect(verdict.answer).toMatch(/The toll was abolished\. \[unverified\]$/);
    expect(verdict.wrongIf).toBe("It closed again, as [link removed] says.");
  });

  test("is unverified when none of its sentences holds", async () => {
    const judge = amend({ sentences: [{ passages: [], text: "It reopened in May.", kind: "fact" }] });
    expect(summary(await play({ scripts: cast(AGREED, { judge }) }))).toEqual(["unverified", "yes", "LOW"]);
  });
});

describe("the devil's advocate", () => {
  /** Only the search on the draft's sentences finds the ban. */
  const pages = (query) => (query.includes("The answer is") ? PAGES.no : PAGES.yes);
  const objection = (turn) => quote(shown(turn, "banned"));

  test("is dismissed, with a reason, when it has no evidence", async () => {
    const run = await play({ scripts: cast(AGREED) });
    expect(run.verdict.objection).toMatchObject({ sustained: false, reason: { code: "objection-unsupported" } });
    expect([run.state.answers.length, run.verdict.draftAnswer]).toEqual([1, null]);
  });

  test("is sustained on a fresh passage, and the answer is revised and checked", async () => {
    const redraft = amend((turn) => ({ stance: "yes", sentences: [quote(shown(turn, "reopened")), objection(turn)] }));
    const run = await play({ scripts: cast(AGREED, { objection, redraft }), pages });
    expect(run.verdict.objection.sustained).toBe(true);
    expect(run.verdict.draftAnswer).not.toContain("banned");
    expect(run.verdict.answer).toContain("banned");
    expect(run.verdict.sentences.map(({ status }) => status)).toEqual(["verified", "verified"]);
    expect(summary(run)).toEqual(["decided", "yes", "LOW"]);
  });

  test.each([
    ["the judge gives it up", amend({ stance: "it depends" })],
    ["no judge can revise", fail],
  ])("overturns the stance when %s", async (_, redraft) => {
    const run = await play({ scripts: cast(AGREED, { objection, redraft }), pages });
    expect(summary(run)).toEqual(["conditional", null, "LOW"]);
    expect(codesOf(run.state.decision.reasons)).toContain("overturned");
  });

  test("follows the lead of the checked draft when no judge can revise", async () => {
    const judge = ({ data: { claims } }) => ({
      stance: "yes",
      markdown: `The answer is yes [own]. ${claims[0].text} [${claims[0].id}]\n\n### Next\nPlan the route [own].`,
    });
    const { verdict } = await play({ scripts: cast(AGREED, { judge, objection, redraft: fail }), pages });
    expect(verdict.answer).toMatch(/reopened.*\n\n.*banned.*\n\n### Next\n\nPlan the route\.$/);
    expect([verdict.outcome, verdict.confidence.level]).toEqual(["conditional", "LOW"]);
  });

  test.each([
    [false, "HIGH"],
    [true, "MEDIUM"],
  ])("on a self-contained question needs the judge to accept the error: %s", async (accepted, level) => {
    const review = () => ({ reason: "I worked it through at https://made-up.example/.", accepted });
    const run = await play({ scripts: cast(AGREED, { ...selfContained, review }) });
    expect(callsOf(run, "review").map(nameOf)).toEqual(["alpha"]);
    expect(run.verdict.objection.sustained).toBe(accepted);
    expect(JSON.stringify(run.verdict)).not.toContain("made-up");
    expect([run.state.answers.length, run.verdict.confidence.level]).toEqual([accepted ? 2 : 1, level]);
  });

  test("keeps the answer below HIGH when it cannot be heard", async () => {
    const run = await play({ scripts: cast(AGREED, { objection: fail }) });
    expect([run.verdict.objection, run.verdict.confidence.level]).toEqual([null, "MEDIUM"]);
  });
});

test("a figure from nowhere is marked unverified, even when the judge calls it reasoning", async () => {
  const invented = { passages: [], text: "It carries 4,000 lorries a day.", kind: "reasoning" };
  const judge = amend(({ usual }) => ({ sentences: [...usual.sentences, invented] }));
  const { verdict } = await play({ scripts: cast(AGREED, { judge }) });
  expect(verdict.answer).toMatch(/^The answer is yes\. The .* 4,000 lorries a day\. \[unverified\]$/);
});

test('old pages earn no HIGH on a question that says "still", even if the parser misses it', async () => {
  const pages = PAGES.yes.map((page) => ({ ...page, date: "2011-01-01" }));
  const levelOf = async (question) => (await play({ scripts: cast(AGREED), pages, question })).verdict.confidence.level;
  expect(await levelOf("Is the Harwick bridge still open to lorries?")).toBe("MEDIUM");
  expect(await levelOf("Was the Harwick bridge opened to lorries?")).toBe("HIGH");
});

test("an answer that is only a list of ids is replaced by the claims that stand", async () => {
  const judge = amend({ sentences: [{ passages: ["P1"], text: "P1, P2, P3", kind: "fact" }] });
  const { verdict } = await play({ scripts: cast(AGREED, { judge }) });
  expect(verdict.answer).toMatch(/^yes: .*reopened/);
  expect(verdict.warnings.join()).toContain("the referee put the answer together");
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { speaksOf } from "../../src/checker/chat/passage-by-passage.ts";
import { EMPTY_CHECKLIST } from "../../src/checker/clerk.ts";
import { madeUpExcerpt, pickControls } from "../../src/checker/controls.ts";
import { examine } from "../../src/checker/examine.ts";
import { openClerk } from "../../src/checker/registry.ts";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { debate, scriptedModel } from "../../src/index.ts";
import { describeExcerpt } from "../../src/prompts/text.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { amend, play, QUESTION, seat } from "../support/debates.ts";

const SENTENCE = "The Harwick bridge reopened to lorries after its deck was rebuilt.";

async function withSmallModel(replies, text = `## Bridge\n\n${SENTENCE}`) {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const quoting = {
    draft: amend({ claims: [{ quote: "P1" }, { quote: "P1" }] }),
    judge: amend({ answer: "The Harwick bridge reopened to lorries." }),
    objection: () => ({ quote: "P1" }),
    redraft: amend({ answer: "It depends." }),
  };
  const model = scriptedModel("tiny", { ...seat("yes", { ...quoting, ...replies }), small: true });
  const attachments = [{ name: "bridge.md", text: `# Harwick\n\n${text}\n` }];
  return debate(QUESTION, { models: [model], attachments, home, env: {}, keep: false });
}

test("a small model has one round, and its claims are passages that code checks", async () => {
  const verdict = await withSmallModel({});
  const drafted = verdict.claims.filter(({ round }) => round === 0);
  expect(verdict.maxRounds).toBe(1);
  expect(drafted.map(({ text, mark, markedBy }) => [text, mark, markedBy])).toEqual(
    Array(4).fill([SENTENCE, "supported", "code"]),
  );
  expect([verdict.answer, verdict.confidence.level]).toEqual([
    `The Harwick bridge reopened to lorries. ${SENTENCE}`,
    "HIGH",
  ]);
});

test("a plain question is yes or no whatever its parser says, and an id in a sentence becomes a title", async () => {
  const { parse, drafts } = await withSmallModel({
    draft: amend({ claims: [{ quote: "P1" }], position: "P1 says so." }),
  });
  expect([parse.options, drafts[0].position]).toEqual([["yes", "no"], "“Harwick” says so."]);
});

test("its judge's sentence is checked against the passages that won", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "Yes, it carries 900 lorries a day." }) });
  expect(verdict.answer).toBe(`Yes. It carries 900 lorries a day. [unverified] ${SENTENCE}`);
  expect(verdict.confidence.level).toBe("MEDIUM");
});

test("a bare yes needs no check, and the quotation follows it", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "Yes" }) });
  expect([verdict.answer, verdict.confidence.level]).toEqual([`Yes. ${SENTENCE}`, "HIGH"]);
});

test("a judge's opening word is dropped when it is not the stance that won", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "No, the Harwick bridge reopened to lorries." }) });
  expect([verdict.stance, verdict.answer]).toEqual(["yes", `The Harwick bridge reopened to lorries. ${SENTENCE}`]);
});

test("attackers search for their rival's answer, and each is handed a passage that nobody has quoted", async () => {
  const others = ["cars", "buses", "vans", "bicycles", "tractors"].map((kind) => `The bridge is open to ${kind}.`);
  const { searches } = await withSmallModel(
    { draft: amend({ claims: [{ quote: "P1" }], position: "Lorries may cross." }), attack: amend({ points: [] }) },
    [SENTENCE, ...others].map((text) => `## Notice\n\n${text}`).join("\n\n"),
  );
  const ofAttackers = searches.filter(({ round, by }) => round === 1 && by !== "advocate");
  expect(ofAttackers.map(({ query }) => query)).toEqual(Array(4).fill(`${QUESTION} Lorries may cross.`));
  expect(new Set(["P1", ...ofAttackers.flatMap(({ passages }) => passages)]).size).toBe(5);
});

test("a search for a quotation looks past it, so the other side's passage is heard", async () => {
  const banned = "Police say that lorries are banned from the Harwick bridge, which is not open.";
  const quoting =
    (word) =>
    ({ passages }) => ({ quote: passages.find(({ text }) => text.includes(word)).id });
  const draft = amend((turn) => ({ claims: [quoting("reopened")(turn)] }));
  const [attack, objection] = [amend({ points: [] }), quoting("banned")];
  const verdict = await withSmallModel(
    { draft, attack, objection },
    `## Bridge\n\n${SENTENCE}\n\n## Police\n\n${banned}`,
  );
  const afterDrafts = verdict.searches.filter(({ round }) => round > 0).flatMap(({ passages }) => passages);
  expect([...new Set(afterDrafts)]).toEqual([verdict.passages.find(({ text }) => text.includes(banned)).id]);
  expect(verdict.objection.sustained).toBe(true);
});

test.each([
  ["Police say that lorries are banned from the Harwick bridge, which is not open.", 4],
  ["The Harwick bridge is green, and lorries pass the open fields near it.", 0],
])("to quote %j against each of four allies makes %i conflicts", async (passage, count) => {
  const idOf = ({ passages }, words) => passages.find(({ text }) => text.includes(words)).id;
  const draft = amend((turn) => ({ claims: [{ quote: idOf(turn, SENTENCE) }] }));
  const attack = amend((turn) => ({ points: [{ target: "stance", quote: idOf(turn, passage) }] }));
  const defence = amend(({ usual }) => ({
    replies: Object.fromEntries(Object.keys(usual.replies).map((id) => [id, { answer: "rebut", quote: "P1" }])),
  }));
  const verdict = await withSmallModel({ draft, attack, defence }, `## A\n\n${SENTENCE}\n\n## B\n\n${passage}`);
  expect(verdict.conflicts.filter(({ defender }) => defender)).toHaveLength(count);
  expect(verdict.claims.filter(({ text }) => text === passage).length).toBeGreaterThanOrEqual(4);
});

test.each([
  ["yes", "decided", "MEDIUM"],
  ["it depends", "conditional", "LOW"],
])("a small judge that chooses %j between two quoted sides makes the outcome %s", async (stance, outcome, level) => {
  const banned = "Police say that lorries are banned from the Harwick bridge, which is not open.";
  const { conflicts, confidence, ...verdict } = await withSmallModel(
    {
      parse: amend({ options: ["yes", "no"] }),
      draft: amend({ claims: [{ quote: "P1" }, { quote: "P2" }] }),
      attack: amend({ points: [] }),
      judge: amend({ answer: SENTENCE, stance }),
    },
    `## A\n\n${SENTENCE}\n\n## B\n\n${banned}`,
  );
  const winners = Object.fromEntries(conflicts.map(({ stance, ruling }) => [stance, ruling.winner]));
  expect(winners).toEqual(stance === "yes" ? { yes: "defence", no: "attack" } : { yes: "draw", no: "draw" });
  expect([verdict.outcome, confidence.level]).toEqual([outcome, level]);
});

test.each([
  ["no", "decided", "no"],
  ["yes", "unverified", "yes"],
])("when a small clerk alone opposes the seats, a judge that says %s makes it %s", async (stance, ...expected) => {
  const banned = "Police say that lorries are banned from the Harwick bridge, which is not open.";
  const verdict = await withSmallModel(
    {
      draft: amend({ claims: [{ quote: "P1" }], stance: "yes" }),
      attack: amend({ points: [], stance: "yes" }),
      judge: amend({ answer: "That is how it stands.", stance }),
    },
    banned,
  );
  expect([verdict.outcome, verdict.stance]).toEqual(expected);
  expect(verdict.dissent.text === banned).toBe(stance === "yes");
});

test("a small seat's concession does not outweigh the judge while most seats keep their stance", async () => {
  const quoting = (word) => (turn) => ({ quote: turn.passages.find(({ text }) => text.includes(word)).id });
  const { conflicts, outcome, stance } = await withSmallModel(
    {
      draft: amend((turn) => ({ claims: [quoting("green")(turn)], stance: "yes" })),
      attack: amend((turn) => ({ points: [{ target: "stance", ...quoting("banned")(turn) }], stance: "yes" })),
      defence: amend(({ usual }) => ({
        replies: Object.fromEntries(Object.keys(usual.replies).map((id) => [id, { answer: "concede", quote: "P1" }])),
        stance: "yes",
      })),
      vote: amend({ stance: "yes" }),
      judge: amend({ answer: "That is how it stands.", stance: "yes" }),
    },
    "## A\n\nThe Harwick bridge is green.\n\n## B\n\nPolice say that lorries are banned from the Harwick bridge.",
  );
  expect(conflicts.map(({ reply, ruling }) => `${reply.answer} ${ruling.winner}`)).toContain("concede defence");
  expect([outcome, stance]).toEqual(["unverified", "yes"]);
});

test.each([
  ["Yes, as the Harwick bridge reopened to lorries.", "Yes. The Harwick bridge reopened to lorries.", "decided"],
  [
    "Yes. The Harwick bridge reopened to tanks.",
    "Yes. The Harwick bridge reopened to tanks. [unverified]",
    "unverified",
  ],
  ["Yes. The Harwick bridge is open.", "Yes. The Harwick bridge is open. [unverified]", "unverified"],
])("with no backing, %j is checked only if a passage has the words that it adds", async (said, answer, outcome) => {
  const reading = ({ prompt, usual }) => {
    if (prompt.includes("True or false: The Harwick")) return { answer: "true" };
    return prompt.includes(SENTENCE) ? { answer: "unknown" } : usual;
  };
  const verdict = await withSmallModel({ reading, judge: amend({ answer: said }) });
  expect([verdict.answer, verdict.outcome, verdict.confidence.level]).toEqual([answer, outcome, "LOW"]);
});

test("the quotations that follow a small judge's sentence are those most like it", async () => {
  const others = ["The Harwick bridge reopened to cars.", "The Harwick bridge reopened to buses."];
  const draft = amend(({ passages }) => ({
    claims: others.map((other) => ({ quote: passages.find(({ text }) => text.includes(other)).id })),
  }));
  const attack = amend(({ passages }) => ({
    points: [{ target: "stance", quote: passages.find(({ text }) => text.includes(SENTENCE)).id }],
  }));
  const { sentences } = await withSmallModel(
    { draft, attack },
    [...others, SENTENCE].map((text) => `## Notice\n\n${text}`).join("\n\n"),
  );
  expect(sentences.map(({ text }) => text).slice(1)).toEqual([SENTENCE, others[0]]);
});

test("a small panellist gives a short answer, and may revise it to a new one", async () => {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const replies = {
    propose: amend({ stance: "correct", shortAnswer: "68" }),
    critique: amend({ A: { verdict: "flawed", flaw: "It misadds." } }),
    revise: amend({ shortAnswer: "70" }),
  };
  const models = [scriptedModel("tiny", { replies, small: true })];
  const { drafts, stance } = await debate("What is 48 + 22?", {
    models,
    protocol: "panel",
    home,
    env: {},
    keep: false,
  });
  expect([drafts[0].stance, stance]).toEqual(["68", "70"]);
});

test("the clerk sees the heading that a quotation stands under", async () => {
  const prompts = [];
  await withSmallModel({ reading: ({ prompt }) => void prompts.push(prompt) }, `## Myth\n\n${SENTENCE}`);
  expect(prompts.find((prompt) => prompt.includes(SENTENCE) && prompt.includes(QUESTION))).toContain("Myth: ");
});

test("a clerk that takes silence for denial fails its test", async () => {
  const reading = ({ prompt, usual }) =>
    usual.answer === "unknown" && prompt.includes("True or false") ? { answer: "false" } : usual;
  const { clerk } = await withSmallModel({ reading });
  expect(clerk).toBeNull();
});

test("an ally that repeats its own side's claim makes no attack", async () => {
  const verdict = await withSmallModel({ attack: amend({ points: [{ target: "stance", quote: "P1" }] }) });
  expect([verdict.conflicts, verdict.stopReason]).toEqual([[], "consensus"]);
});

test.each(["first", "last"])("a small clerk that always picks the %s answer fails its test", async (which) => {
  const reading = ({ prompt }) => ({
    answer: JSON.parse(`[${/^Answers: (.*)/m.exec(prompt)[1]}]`).at(which === "first" ? 0 : -1),
  });
  const { confidence, warnings } = await withSmallModel({ reading });
  expect(confidence.level).toBe("LOW");
  expect(warnings.join()).toMatch(/clerk/);
});

/** A small clerk that answers with the last word of the passage. */
async function readBySmallClerk(docket) {
  const prompts = [];
  async function ask(_key, model, { prompt }) {
    prompts.push(prompt);
    if (prompt.includes('kind="pairs"')) return { model, value: { pair1: "same" }, error: null, limit: null };
    return { model, value: { answer: /([\w ]+)\n<\/data>/.exec(prompt)[1].trim() }, error: null, limit: null };
  }
  const clerk = openClerk({ ask, traits: () => ({ small: true, contextTokens: 4096 }) }, "tiny");
  const support = (docket.support ?? []).map((item) => ({ ...item, passages: item.passages.map(madeUpExcerpt) }));
  const { readings } = await examine(clerk, "test", { ...EMPTY_CHECKLIST, question: QUESTION, ...docket, support }, 1);
  return { prompts, ...readings };
}

test.each([
  [["unknown", "true"], "supported", [1]],
  [["true", "false"], "partial", [0]],
  [["unknown", "false"], "contradicted", [1]],
  [["unknown", "unknown"], "unsupported", []],
])("readings of %j make a claim %s", async (readings, mark, basis) => {
  const item = { claim: "The bridge is open.", passages: readings.map((said) => `Of the open bridge: ${said}`) };
  expect((await readBySmallClerk({ support: [item] })).support[0]).toEqual({ mark, basis });
});

test.each([
  ["The dam will be raised.", "The dam will be raised if the province pays. So: true", "partial"],
  ["The dam will be raised if it is paid for.", "The dam will be raised if the province pays. So: true", "supported"],
  ["The dam will be raised.", "The dam will be raised. Call us if it leaks. So: true", "supported"],
  ["펠린 댐을 높인다.", "도가 예산을 승인하면 펠린 댐을 높인다. So: true", "partial"],
])("%j, over %j, is %s whatever a small clerk says", async (claim, passage, mark) => {
  const item = { claim, passages: [passage] };
  expect((await readBySmallClerk({ support: [item] })).support[0].mark).toBe(mark);
});

test("a passage on another matter supports nothing, and is not even read", async () => {
  const item = { claim: "Neptune has no solid surface.", passages: ["Please enable scripts: true"] };
  const { support, prompts } = await readBySmallClerk({ support: [item] });
  expect([support[0].mark, prompts]).toEqual(["unsupported", []]);
  expect(speaksOf("Neptune has no solid surface.", "해왕성에는 단단한 표면이 없다.")).toBe(true);
  expect(speaksOf("Please enable /ˈskrɪpts/ now.", "Neptune has no solid surface.")).toBe(false);
});

test.each(["en", "ko"])("every %s control reaches the model", (lang) => {
  const controls = Array.from({ length: 40 }, (_, seed) => pickControls(seed, lang).support).flat();
  expect(controls.filter(({ passages, claim }) => !speaksOf(describeExcerpt(passages[0]), claim))).toEqual([]);
});

test("a claim is for the answer that it points to, against the others, and beside a draft", async () => {
  const { bearings } = await readBySmallClerk({
    answers: ["no", "yes"],
    stances: ["no", "yes", "A whole draft."],
    claims: ["It says: yes", "It says: unknown"],
  });
  expect(bearings).toEqual([
    ["against", "for", "beside"],
    ["beside", "beside", "beside"],
  ]);
});

test("a claim is not against another label for the answer that it points to", async () => {
  const answers = ["a month", "four weeks", "never"];
  const docket = { answers, stances: answers, pairs: [["a month", "four weeks"]], claims: ["It says: a month"] };
  expect((await readBySmallClerk(docket)).bearings).toEqual([["for", "for", "against"]]);
});

test("a claim can oppose the only stance on the table", async () => {
  const { bearings } = await readBySmallClerk({
    answers: ["Oslo"],
    stances: ["Oslo"],
    claims: ["It says: something else"],
  });
  expect(bearings).toEqual([["against"]]);
});

test.each(["colosseum", "panel"])("a small model's %s run on an open question verifies", async (protocol) => {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const models = [scriptedModel("tiny", { stance: "in June", small: true })];
  const evidence = protocol === "panel" ? {} : { attachments: [{ name: "bridge.md", text: SENTENCE }] };
  const entries = [];
  const options = { models, protocol, home, env: {}, keep: false, ...evidence };
  for await (const entry of debate("When did the bridge reopen?", options)) entries.push(entry);
  const run = fromPortable(toPortable(entries), "run.json");
  expect([run.verdict.stance, (await verifyRun(run)).problems]).toEqual(["in June", []]);
});

test("a small clerk does not make strong debaters quote", async () => {
  const clerk = scriptedModel("tiny", { ...seat("yes"), small: true });
  const { verdict, calls } = await play({ scripts: { alpha: seat("yes"), beta: seat("yes") }, clerk });
  expect([verdict.clerk, verdict.maxRounds]).toEqual(["scripted:tiny", 5]);
  expect(JSON.stringify(calls.find(({ role }) => role === "draft").body.response_format)).not.toContain("quote");
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { debate, scriptedModel } from "../../src/index.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { amend, OFFLINE, play, QUESTION, seat } from "../support/debates.ts";
import { scriptedEncoder } from "../support/encoder.ts";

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
  const attachments = [text].flat().map((body, at) => ({ name: `bridge${at}.md`, text: `# Harwick\n\n${body}\n` }));
  return debate(QUESTION, { models: [model], clerk: scriptedEncoder(), attachments, home, env: OFFLINE, keep: false });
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

test.each([
  ["Yes, it reopened.", "yes"],
  ["Yesterday it closed.", "no"],
])("a seat that drafts %j with the label no holds %s", async (position, stance) => {
  const { drafts } = await withSmallModel({ draft: amend({ claims: [{ quote: "P1" }], position, stance: "no" }) });
  expect(drafts[0].stance).toBe(stance);
});

test("its judge's sentence is checked against the passages that won", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "Yes, it carries 900 lorries a day." }) });
  expect(verdict.answer).toBe(`Yes. It carries 900 lorries a day. [unverified] ${SENTENCE}`);
});

test("a bare yes needs no check, and the quotation follows it", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "Yes" }) });
  expect([verdict.answer, verdict.confidence.level]).toEqual([`Yes. ${SENTENCE}`, "HIGH"]);
});

test("a judge's opening word is dropped when it is not the stance that won", async () => {
  const verdict = await withSmallModel({ judge: amend({ answer: "No; the Harwick bridge reopened to lorries." }) });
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
  const verdict = await withSmallModel({ draft }, [SENTENCE, banned]);
  const { id } = verdict.passages.find(({ text }) => text.includes(banned));
  const afterDrafts = verdict.searches.filter(({ round }) => round > 0).flatMap(({ passages }) => passages);
  expect([...new Set(afterDrafts)]).toEqual([id]);
  expect(verdict.claims.find((claim) => claim.id === verdict.conflicts[0].claim).passages).toEqual([id]);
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
    [SENTENCE, banned],
  );
  const winners = Object.fromEntries(conflicts.map(({ stance, ruling }) => [stance, ruling.winner]));
  expect(winners).toEqual(stance === "yes" ? { yes: "defence", no: "attack" } : { yes: "draw", no: "draw" });
  expect([verdict.outcome, confidence.level]).toEqual([outcome, level]);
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
    env: OFFLINE,
    keep: false,
  });
  expect([drafts[0].stance, stance]).toEqual(["68", "70"]);
});

test.each(["colosseum", "panel"])("a small model's %s run on an open question verifies", async (protocol) => {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const models = [scriptedModel("tiny", { stance: "in June", small: true })];
  const evidence = protocol === "panel" ? {} : { attachments: [{ name: "bridge.md", text: SENTENCE }] };
  const entries = [];
  const options = { models, protocol, home, env: OFFLINE, keep: false, ...evidence };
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

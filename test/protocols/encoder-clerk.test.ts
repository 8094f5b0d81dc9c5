import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { EMPTY_CHECKLIST } from "../../src/checker/clerk.ts";
import { madeUpExcerpt } from "../../src/checker/controls.ts";
import { statementOf } from "../../src/checker/encoder/statement.ts";
import { openClerk } from "../../src/checker/registry.ts";
import { fromPortable, toPortable } from "../../src/exports/portable.ts";
import { debate, scriptedModel } from "../../src/index.ts";
import { ModelError } from "../../src/models/model.ts";
import { fold } from "../../src/record/fold.ts";
import { survivors } from "../../src/referee/rulings.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { amend, OFFLINE, play, QUESTION, seat } from "../support/debates.ts";
import { contradicted, entailed, scriptedEncoder, silent } from "../support/encoder.ts";
import { codesOf, eventsOf, summary } from "./support.ts";

const OPEN = "The Harwick bridge reopened to lorries after its deck was rebuilt.";
const SHUT = "Police say that lorries are banned from the Harwick bridge, which is not open.";
const GREEN = "The Harwick bridge is green, and lorries pass the open fields near it.";

const file = (name, parts, date) => ({
  name: `${name}.md`,
  text: `${date ? `---\ndate: ${date}\n---\n` : ""}# ${name}\n\n${parts.map((part, at) => `## Part ${at}\n\n${part}`).join("\n\n")}`,
});

/** Four small seats, which take `stances` and quote the first passage that has `quoted`. Every run must verify. */
async function run({
  files,
  stances = Array(4).fill("yes"),
  read,
  quoted = "",
  replies = {},
  question = QUESTION,
  ...more
}) {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const draft = amend(({ prompt, passages }) => ({
    claims: [{ quote: passages.find(({ text }) => text.includes(quoted)).id }],
    stance: stances[["pragmatist", "sceptic", "idealist", "realist"].findIndex((persona) => prompt.includes(persona))],
  }));
  const statement = () => ({ statement: "The Harwick bridge is open to lorries." });
  const script = seat("yes", { draft, statement, judge: amend({ answer: "Yes" }), ...replies });
  const [models, clerk] = [[scriptedModel("tiny", { ...script, small: true })], scriptedEncoder(read)];
  const entries = [];
  const options = { models, clerk, attachments: files, home, env: OFFLINE, keep: false, seed: 1, ...more };
  for await (const entry of debate(question, options)) entries.push(entry);
  const loaded = fromPortable(toPortable(entries), "run.json");
  expect((await verifyRun(loaded)).problems).toEqual([]);
  const state = fold(entries);
  const roles = eventsOf({ entries }, "called").map(({ role }) => role);
  return {
    entries,
    verdict: loaded.verdict,
    state,
    roles,
    asked: clerk.asked,
    reasons: codesOf(state.decision.reasons),
  };
}

const about = (words, scores) => (premise, statement) =>
  premise.includes(words) && statement.includes("is open to") ? scores : undefined;

describe("weighing the passages", () => {
  test("nobody is asked to attack or object when the searches find nothing to do it with", async () => {
    const result = await run({ files: [file("Notes", [OPEN, GREEN])] });
    expect(summary(result)).toEqual(["decided", "yes", "HIGH"]);
    expect(result.roles).toEqual([...Array(4).fill("draft"), "statement", "judge"]);
    expect(eventsOf(result, "attacked")).toHaveLength(4);
  });

  test("the answer quotes the passage that decides it, and not the one that the seats picked", async () => {
    const { verdict } = await run({ files: [file("Notes", [OPEN, GREEN])], quoted: "green" });
    expect(verdict.answer).toBe(`Yes. ${OPEN}`);
  });

  test("two passages that decide it only together are both quoted, and a third is not", async () => {
    const parts = ["The Harwick bridge is a class A road.", "Class A roads are open to lorries, bridge or not.", GREEN];
    const read = (premise) => (parts.slice(0, 2).every((part) => premise.includes(part)) ? entailed() : silent);
    const { verdict } = await run({ files: [file("Notes", parts)], read });
    expect(verdict.sentences.map(({ text }) => text).sort()).toEqual([parts[1], parts[0], "Yes."]);
  });

  test.each([
    ["yyyy", entailed(0.99), ["decided", "yes", "HIGH"]],
    ["yyyn", entailed(0.99), ["decided", "yes", "HIGH"]],
    ["yyyy", entailed(0.8), ["decided", "yes", "MEDIUM"]],
    ["yyyn", entailed(0.1), ["decided", "yes", "LOW"]],
    ["yynn", entailed(0.1), ["unverified", null, "LOW"]],
    ["yyyy", entailed(0.005), ["unverified", "yes", "LOW"]],
    ["yyyn", contradicted(0.8), ["decided", "no", "MEDIUM"]],
    ["yyyy", contradicted(0.8), ["unverified", "yes", "LOW"]],
    ["yyyy", contradicted(0.99), ["decided", "no", "MEDIUM"]],
  ])("seats that vote %s and a reading of %j give %j", async (votes, scores, expected) => {
    const stances = [...votes].map((vote) => (vote === "y" ? "yes" : "no"));
    expect(summary(await run({ files: [file("Notes", [GREEN])], stances, read: about("green", scores) }))).toEqual(
      expected,
    );
  });

  test.each([
    [entailed(), "HIGH"],
    [silent, "LOW"],
  ])("when the best three leave doubt, more are read with them: %j gives %s", async (scores, level) => {
    const parts = ["red", "old", "long", "high", "wide", "busy"].map((word) => `The Harwick bridge is ${word}.`);
    const read = (premise) => (parts.every((part) => premise.includes(part)) ? scores : silent);
    const { verdict, state } = await run({ files: [file("Notes", parts)], read });
    expect([verdict.confidence.level, state.weighings[0].passages.length]).toEqual([level, 6]);
  });

  test("a sure reading of the best three needs no deeper search", async () => {
    const { state } = await run({ files: [file("Notes", [OPEN, GREEN])] });
    expect(state.searches.filter(({ by, round }) => by === null && round > 0)).toEqual([]);
  });

  test.each([
    ["is dropped", silent, "HIGH"],
    ["stays if the statement contradicts it in turn", contradicted(), "LOW"],
  ])("a dissent that only a sentence on another subject makes %s", async (_, reverse, level) => {
    const files = [file("Council", [OPEN]), file("Diary", ["The Harwick bridge is green. Ferries were stopped."])];
    const read = (premise, statement) =>
      statement.includes("Ferries") ? reverse : about("Ferries", contradicted())(premise, statement);
    const judge = amend({ answer: "Yes", stance: "it depends" });
    const { verdict } = await run({ files, read, quoted: "reopened", replies: { judge } });
    expect(verdict.confidence.level).toBe(level);
  });

  test("sources that disagree are attacked, defended and judged", async () => {
    const files = [file("Council", [OPEN]), file("Police", [SHUT])];
    const judge = amend({ answer: "Yes", stance: "it depends" });
    const result = await run({ files, quoted: "reopened", replies: { judge }, stakes: "high" });
    expect(result.roles).toEqual(expect.arrayContaining(["attack", "defence", "judge"]));
    expect(result.state.conflicts.length).toBeGreaterThan(0);
    expect(result.roles.filter((role) => ["vote", "expert"].includes(role))).toEqual([]);
    expect(summary(result)).toEqual(["conditional", null, "LOW"]);
  });

  test("a passage that overturns every seat does not fall with a rebuttal that quotes it too", async () => {
    const quote = ({ passages }) => passages.find(({ text }) => text.includes("banned")).id;
    const attack = (turn) => ({ points: [{ target: "stance", quote: quote(turn) }], stance: "yes" });
    const defence = (turn) => ({ replies: { X1: { answer: "rebut", quote: quote(turn) } }, stance: "yes" });
    const { verdict, state } = await run({
      files: [file("Notes", [GREEN, SHUT])],
      read: (premise, statement) => about("banned", contradicted())(premise, statement) ?? silent,
      quoted: "green",
      replies: { attack, defence, judge: amend({ answer: "No" }) },
    });
    expect(state.claims.filter(({ ruledAgainst }) => ruledAgainst).map(({ text }) => text)).toContain(SHUT);
    expect([verdict.outcome, verdict.stance, verdict.answer]).toEqual(["decided", "no", `No. ${SHUT}`]);
  });

  test("the encoder sees a passage under its title and heading", async () => {
    const files = [{ name: "a.md", text: `# Harwick\n\n## Myth\n\n${OPEN}` }];
    expect((await run({ files })).asked[0].premise).toBe(`Harwick. Myth: ${OPEN}`);
  });

  test("a figure that must be worked out earns no HIGH", async () => {
    const question = "True or false: The Harwick bridge is open to lorries of over 40 tonnes.";
    const result = await run({ files: [file("Notes", [OPEN])], question, stances: Array(4).fill("true") });
    expect([...summary(result), result.reasons[0]]).toEqual(["decided", "true", "MEDIUM", "beyond-encoder"]);
  });

  test("nor does code", async () => {
    const result = await run({ files: [{ name: "bridge.js", text: `// ${OPEN}\nexport const open = true;\n` }] });
    expect(result.reasons).toContain("beyond-encoder");
  });
});

describe("a newer document", () => {
  const files = (words, date = "2025-05-01") => [
    file("Rule", [SHUT], "2021-01-01"),
    file("Notice", [`${OPEN} ${words}`], date),
  ];

  test.each(["yes", "no"])("that says it replaces an older one wins, though the seats say %s", async (stance) => {
    const result = await run({
      files: files("It replaces the ban."),
      stances: Array(4).fill(stance),
      quoted: "banned",
    });
    expect(summary(result)).toEqual(["decided", "yes", "MEDIUM"]);
    expect([result.reasons.includes("source-replaced"), result.verdict.dissent.text]).toEqual([true, SHUT]);
  });

  test.each([
    [0.2, ["decided", "yes", "LOW"]],
    [0.05, ["decided", "no", "MEDIUM"]],
  ])("that says so, and is read at only %d, gives %j", async (score, expected) => {
    const [stances, read] = [Array(4).fill("no"), about("replaces", entailed(score))];
    expect(summary(await run({ files: files("It replaces the ban."), stances, read, quoted: "banned" }))).toEqual(
      expected,
    );
  });

  test.each([
    ["announces no change", files("It is busy."), QUESTION],
    ["only tells what happened", files("The toll no longer existed."), QUESTION],
    ["is not yet in force", files("It replaces the ban in 2099."), QUESTION],
    [
      "is later than the year asked about",
      files("It replaces the ban."),
      "Was the Harwick bridge open to lorries in 2022?",
    ],
  ])("that %s replaces nothing", async (_, files, question) => {
    expect((await run({ files, question, quoted: "banned" })).reasons).not.toContain("source-replaced");
  });
});

describe("a question with no options", () => {
  const question = "Who built the Ondra dam?";
  const NORTH = (builder) =>
    `${builder} built the Ondra dam on the northern river, over nine hard winters, to stop the spring floods that had ruined the low farms.`;
  const builderIn = (text) => /Orsk|Velmar|Corvel/.exec(text)[0];
  const replies = {
    draft: ({ prompt, data: { passages } }) => {
      const { id, text } = passages.find(({ id }) => prompt.includes(`the answer that ${id}`));
      return { claims: [{ quote: id }], position: text, shortAnswer: builderIn(text) };
    },
    statement: ({ data }) => ({ statement: `${data.stance} built the Ondra dam.` }),
    judge: () => ({ answer: "It is unsettled.", stance: "it depends" }),
  };
  const read = (premise, statement) =>
    statement.includes("built") ? (builderIn(premise) === builderIn(statement) ? entailed() : contradicted()) : silent;
  const over = (...texts) =>
    run({ files: texts.map((text, at) => file(`Note ${at}`, [text])), question, replies, read });
  const SOUTH = "In the south, it was Velmar who built the Ondra dam.";

  test("sets out each answer that a source gives in its own words, with no attack", async () => {
    const { state, roles, verdict } = await over(NORTH("Orsk"), SOUTH);
    expect([verdict.outcome, survivors(state), roles.includes("attack")]).toEqual([
      "conditional",
      ["Orsk", "Velmar"],
      false,
    ]);
    expect(verdict.answer).toContain(`Orsk: ${NORTH("Orsk")} Velmar: ${SOUTH}`);
  });

  test("sets aside an altered copy that has fewer sources behind it, and gives no HIGH", async () => {
    const result = await over(NORTH("Orsk"), NORTH("Corvel"), "Orsk, they say, built the Ondra dam.");
    expect(summary(result)).toEqual(["decided", "Orsk", "MEDIUM"]);
  });

  test("takes two copies that differ to the judge", async () => {
    expect((await over(NORTH("Orsk"), NORTH("Corvel"))).state.conflicts).not.toEqual([]);
  });
});

test.each([
  [QUESTION, false],
  ["Who built the Harwick bridge?", false],
  ["Should lorries use the Harwick bridge?", true],
  ["Is the Harwick bridge open or shut?", true],
])("over documents, a small model parses %j: %s", async (question, isAsked) => {
  expect((await run({ files: [file("Notes", [OPEN])], question })).roles.includes("parse")).toBe(isAsked);
});

describe("the encoder's place", () => {
  test("it is the default beside small models; with no way to get it a chat clerk serves, and the verdict says so", async () => {
    const { verdict, state } = await run({ files: [file("Notes", [OPEN])], clerk: undefined });
    expect([state.setup.clerk, verdict.clerk, verdict.stance]).toEqual(["encoder:auto", "scripted:tiny", "yes"]);
    expect(verdict.warnings.join()).toMatch(/encoder:auto failed as clerk.*HF_HUB_OFFLINE/);
  });

  test("one that breaks down half way hands over", async () => {
    const read = () => {
      throw new ModelError("It broke.");
    };
    const result = await run({ files: [file("Notes", [OPEN])], read });
    expect([result.verdict.clerk, result.verdict.outcome]).toEqual(["scripted:tiny", "decided"]);
  });

  test("one that takes everything for true fails the controls", async () => {
    const clerk = { ...scriptedEncoder(), entail: async () => entailed() };
    expect((await run({ files: [file("Notes", [OPEN])], clerk })).state.formerClerks).toEqual([clerk.id]);
  });

  test("strong debaters get it only by name, and it is never a speaker", async () => {
    const scripts = { alpha: seat("yes"), beta: seat("yes") };
    expect((await play({ scripts })).state.setup.clerk).toBeNull();
    const { verdict } = await play({ scripts, clerk: scriptedEncoder() });
    expect([verdict.clerk, verdict.stance, verdict.confidence.level]).toEqual(["encoder:scripted", "yes", "HIGH"]);
    await expect(play({ scripts, judge: "encoder" })).rejects.toThrow(/only be the clerk/);
  });

  test("verify applies the thresholds to the stored scores", async () => {
    const { entries } = await run({ files: [file("Notes", [OPEN])] });
    for (const weighing of eventsOf({ entries }, "weighed")[0].weighings) weighing.scores = silent;
    const { problems } = await verifyRun(fromPortable(toPortable(entries), "run.json"));
    expect(problems.some(({ place }) => place.includes("decision"))).toBe(true);
  });
});

test.each([
  [["(A) Lorries may cross.", "(B) Lorries like it."], "supported", [0]],
  [["(A) Lorries like it.", "(A) Lorries may cross."], "supported", [1]],
  [["(A) Lorries may cross.", "(B) Lorries are banned."], "partial", [0]],
  [["(A) Lorries like it.", "(B) Lorries are banned."], "contradicted", [1]],
  [["(A) Lorries may cross if it is dry."], "partial", [0]],
  [["(A) Dogs are banned."], "unsupported", []],
])("%j make a claim %s, on the basis of %j", async (passages, mark, basis) => {
  const { entail } = scriptedEncoder((premise) => (premise.includes("banned") ? contradicted() : undefined));
  const clerk = openClerk({ entail: async (_, ...texts) => ({ value: await entail(...texts) }) }, "encoder:auto");
  const support = [{ claim: "Lorries may cross.", passages: passages.map(madeUpExcerpt) }];
  expect((await clerk.read("test", { ...EMPTY_CHECKLIST, support })).support[0]).toMatchObject({ mark, basis });
});

test.each([
  [entailed(0.3), "supported", [1]],
  [entailed(0.01), "unsupported", []],
  [{ entailed: 0.3, neutral: 0.3, contradicted: 0.4 }, "unsupported", []],
])("passages read at %j, whose closest sentence says it, make a claim %s", async (whole, mark, basis) => {
  const entail = async (_, premise) => ({ value: premise === "A. Rules: Lorries may cross." ? entailed() : whole });
  const passages = ["(A) It rains.", "(A) ## Rules\n\nDogs bark. Lorries may cross."].map(madeUpExcerpt);
  const checklist = { ...EMPTY_CHECKLIST, support: [{ claim: "Lorries may cross.", passages }] };
  expect((await openClerk({ entail }, "encoder:auto").read("test", checklist)).support[0]).toMatchObject({
    mark,
    basis,
  });
});

test.each([
  ["Is the fee 30 euros?", "no", "The fee is 30 euros.", { text: "The fee is 30 euros.", denies: true }],
  ["Is the fee 30 euros?", "yes", "The fee is not 30 euros.", { text: "Is the fee 30 euros?", denies: false }],
  ["Is the fee 30 euros?", "yes", "The fee is 40 euros.", { text: "Is the fee 30 euros?", denies: false }],
  [
    "Who built the Ondra dam?",
    "Orsk",
    "Orsk built the Ondra dam.",
    { text: "Orsk built the Ondra dam.", denies: false },
  ],
  [
    "Who built the Ondra dam?",
    "Orsk",
    "Velmar built the Ondra dam.",
    { text: "Who built the Ondra dam? Orsk", denies: false },
  ],
  ["May guests swim?", "yes", "May guests can swim.", { text: "May guests swim?", denies: false }],
  ["True or false: Ondra is deep.", "false", "Unasked.", { text: "Ondra is deep.", denies: true }],
])("%j and %j, reworded as %j, are read as %j", async (question, stance, statement, expected) => {
  const asker = { ask: async () => ({ value: { statement } }) };
  expect(await statementOf(asker, "tiny", question, stance)).toEqual(expected);
});

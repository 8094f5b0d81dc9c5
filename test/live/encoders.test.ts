import { describe, expect, test } from "vitest";
import { EMPTY_CHECKLIST } from "../../src/checker/clerk.ts";
import { madeUpExcerpt, pickControls } from "../../src/checker/controls.ts";
import { examine } from "../../src/checker/examine.ts";
import { openClerk } from "../../src/checker/registry.ts";
import { debate, scriptedModel } from "../../src/index.ts";
import { ENTAILERS, openEncoder } from "../../src/models/encoder/clerk-model.ts";
import { openReranker } from "../../src/models/encoder/encoders.ts";
import { amend } from "../support/debates.ts";

const { COLOSSEUM_LIVE_ENCODER: size, COLOSSEUM_HOME: home, HF_ENDPOINT, HTTPS_PROXY, NO_PROXY } = process.env;

describe.skipIf(!size || !home)("real encoders", { timeout: 1_800_000 }, () => {
  const env = { HF_ENDPOINT, HTTPS_PROXY, NO_PROXY };
  const settings = { env, home, notify: console.error, progress() {} };
  const model = () => openEncoder(ENTAILERS[size], settings);
  const clerk = openClerk({ entail: async (_, ...texts) => ({ value: await model().entail(...texts) }) }, "encoder");

  test("the reranker gives the scores that its makers publish", async () => {
    const scores = await (await openReranker(settings)).score("How many people live in Berlin?", [
      "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
      "Berlin is well known for its museums.",
    ]);
    expect(scores).toEqual([expect.closeTo(8.607, 2), expect.closeTo(-4.32, 2)]);
  });

  test.each([1, 2, 3, 4])("the clerk passes the controls of seed %i", async (seed) => {
    expect((await examine(clerk, "test", EMPTY_CHECKLIST, seed, pickControls(seed, "en"))).misses).toBeLessThan(2);
  });

  const PIER = "(Marlow Pier) The pier was not damaged in the storm.";
  const PILOT = "(Anna Verrin (pilot)) She was born in Lisbon and flew mail planes.";
  test.each([
    ["a negation", "The storm damaged Marlow Pier.", PIER, ["contradicted"]],
    ["a double negation", "Marlow Pier came through the storm undamaged.", PIER, ["supported"]],
    ["a title's subject", "The pilot Anna Verrin was born in Lisbon.", PILOT, ["supported"]],
    ["a namesake", "The sculptor Anna Verrin was born in Lisbon.", PILOT, ["unsupported", "partial", "contradicted"]],
    [
      "a quoted myth",
      "Goldfish forget everything within seconds.",
      '(Pets) Many believe that "goldfish forget everything within seconds", but tests show that they remember for months.',
      ["contradicted"],
    ],
    [
      "a myth's heading",
      "Goldfish forget everything within seconds.",
      "(Pets) ## Myth\n\nGoldfish forget everything within seconds.",
      ["unsupported", "partial", "contradicted"],
    ],
    [
      "a condition",
      "The dam will be raised.",
      "(Dam) The dam will be raised if the province pays.",
      ["unsupported", "partial"],
    ],
  ])("it reads %s", async (_, claim, passage, marks) => {
    const support = [{ claim, passages: [madeUpExcerpt(passage)] }];
    expect(marks).toContain((await clerk.read("test", { ...EMPTY_CHECKLIST, support })).support[0].mark);
  });

  // The encoder misreads the restore drill, and only that case needs a judge who chooses.
  const CHANGES = [
    ["examples/backups", "Are backups deleted after 30 days?", "Backups are deleted after 30 days.", "yes"],
    [
      "bench/policies/corpus",
      "May staff fly business class on long flights?",
      "Staff may fly business class on long flights.",
      "no",
    ],
    [
      "bench/policies/corpus",
      "Must employees change their password every 90 days?",
      "Employees must change their password every 90 days.",
      "no",
    ],
    [
      "bench/policies/corpus",
      "Can customers return goods within 60 days of delivery?",
      "Customers can return goods within 60 days of delivery.",
      "yes",
    ],
  ];
  test.each(CHANGES)(
    "over %s, %j goes by the newer document, whatever the seats say",
    async (source, question, statement, right) => {
      for (const stance of ["yes", "no"]) {
        const replies = {
          statement: () => ({ statement }),
          judge: amend({ answer: "So the documents say.", ...(source === "examples/backups" && { stance: right }) }),
        };
        const models = [scriptedModel("tiny", { stance, small: true, replies })];
        const verdict = await debate(question, {
          models,
          clerk: model(),
          sources: [source],
          home,
          env,
          keep: false,
          seed: 1,
        });
        expect([verdict.outcome, verdict.stance]).toEqual(["decided", right]);
        expect(verdict.confidence.level).not.toBe("HIGH");
      }
    },
  );
});

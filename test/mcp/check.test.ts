import { expect, test } from "vitest";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { ARTICLE, NOTES } from "../check/support.ts";
import { scriptedModels, searchServer } from "../server/support.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { connect } from "./support.ts";

async function checking() {
  const [models, { queries, env }] = [await scriptedModels({ alpha: checkerScript() }), await searchServer()];
  const user = scratchUser({ env, files: { ...NOTES, "notes/article.md": ARTICLE, "private.md": ARTICLE } });
  const flags = [...modelFlags(models), "--search", "searxng", "--folder", "notes"];
  return { models, queries, user, ...(await connect(user, flags)) };
}

test("checks a file against sources alone, and leads with the problems", async () => {
  const { call, queries } = await checking();
  const { status, check, text } = await call("check", { file: "article.md", sources: ["."] });
  expect(status).toBe("finished");
  expect(check).toMatchObject({
    problems: [
      {
        status: "refuted",
        line: 5,
        correction: "The Corvel ferry carries 250 passengers.",
        quotes: [{ says: "contradicts", location: expect.stringContaining("fleet.md"), date: "2024-02-01" }],
      },
    ],
    unsettled: [{ line: 8 }, { line: 9 }],
    counts: { supported: 1 },
    omitted: 0,
  });
  expect(text).not.toContain("dredged");
  expect(queries).toEqual([]);
});

test("a check of text is polled, cancelled and fetched like a debate, and long lists are cut", async () => {
  const { call, models, queries, user } = await checking();
  const text = Array.from({ length: 25 }, (_, at) => `Stop ${at + 100} has ${at + 2} benches.`).join("\n");
  const reached = models.hold("claims");
  const ticket = (await call("check", { text, waitSeconds: 0 })).id;
  await reached;
  expect(await call("get_debate", { id: ticket, waitSeconds: 0 })).toMatchObject({
    status: "running",
    recipients: { queries: [expect.stringContaining("SearXNG")] },
  });
  const { id, status } = await call("cancel_debate", { id: ticket });
  expect(status).toBe("stopped");

  models.release();
  expect((await user.run(["resume", id])).code).toBe(0);
  const { check } = await call("get_debate", { id });
  expect([check.unsettled.length, check.omitted]).toEqual([20, 5]);
  expect(queries.join()).toContain("benches");
});

test("takes one document, and no URL or file from outside its folders", async () => {
  const { call, models } = await checking();
  for (const [request, cause] of [
    [{}, /either text or file/],
    [{ text: ARTICLE, file: "article.md" }, /either text or file/],
    [{ file: models.baseUrl }, /no URLs/],
    [{ file: "../private.md" }, /no such file below/],
    [{ file: "." }, /folder/],
  ])
    expect(await call("check", request)).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
  expect(models.calls).toEqual([]);
});

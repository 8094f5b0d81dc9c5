import { expect, test } from "vitest";
import { toSarif } from "../../src/exports/sarif.ts";
import { renderCheckHtml } from "../../src/protocols/check/report/page.tsx";
import { renderCheckMarkdown } from "../../src/protocols/check/report/text.ts";
import { ARTICLE, desk } from "../check/support.ts";

test("a document that was not read in full is not said to hold no claims", async () => {
  const done = await (await desk()).check(ARTICLE);
  const empty = { ...done, claims: [], counts: {} };
  const unread = { ...empty, unread: [{ start: 0, end: 9, line: 1, lastLine: 9 }] };
  for (const render of [renderCheckMarkdown, renderCheckHtml]) {
    expect(render(empty)).toContain("No checkable claim");
    expect(render(unread)).not.toContain("No checkable claim");
    expect(render(unread)).toContain("not all of the document was read");
  }
});

test("SARIF has a check's refuted claim at its line, and no supported one", async () => {
  const [{ results }] = toSarif(await (await desk()).check(ARTICLE)).runs;
  expect(results.map(({ ruleId }) => ruleId)).toEqual(["refuted", "unverified", "unverified"]);
  expect(results[0]).toMatchObject({
    message: { text: expect.stringContaining("250 passengers") },
    locations: [{ physicalLocation: { artifactLocation: { uri: "article.md" }, region: { startLine: 5 } } }],
  });
});

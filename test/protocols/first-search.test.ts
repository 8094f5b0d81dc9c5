import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { debate, scriptedModel } from "../../src/index.ts";
import { QUESTION } from "../support/debates.ts";

/** The queries that a loopback SearXNG gets. With `parserWaits`, the parser answers only after the first of them. */
async function queriesFor(question, { parserWaits = false, judgeWaitsFor = () => true, ...options } = {}) {
  const queries = [];
  const server = createServer((request, response) => {
    queries.push(new URL(request.url, "http://127.0.0.1").searchParams.get("q"));
    response.writeHead(200, { "content-type": "application/json" }).end('{"results": []}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => {
    server.close();
    rmSync(home, { recursive: true, force: true });
  });
  const baseUrls = { searxng: `http://127.0.0.1:${server.address().port}` };
  writeFileSync(join(home, "config.json"), JSON.stringify({ search: ["searxng"], baseUrls }));
  const searched = once(server, "request");
  async function parse({ usual }) {
    if (parserWaits) await searched;
    return { ...usual, searchFor: "bridge reopened", searchAgainst: "bridge closed" };
  }
  async function judge() {
    while (!queries.some(judgeWaitsFor)) await once(server, "request");
  }
  const models = [scriptedModel("one", { replies: { parse, judge } })];
  await debate(question, { models, home, env: {}, keep: false, ...options });
  return queries;
}

test("a short question is searched while it is parsed, and only once before the drafts", async () => {
  const queries = await queriesFor(QUESTION, { parserWaits: true });
  expect(queries.slice(0, 2)).toEqual([QUESTION, "bridge closed"]);
});

test.each([
  ["a long question", `${"I drive a lorry for my aunt. ".repeat(8)}${QUESTION}`, {}],
  ["an order", "Tell me about the Harwick bridge.", {}],
  ["a question about material", QUESTION, { material: [{ name: "memo.md", text: "The bridge is shut." }] }],
])("%s waits for the parser's queries", async (_, question, options) => {
  const queries = await queriesFor(question, options);
  expect(queries.slice(0, 2).sort()).toEqual(["bridge closed", "bridge reopened"]);
});

test("the advocate's search for the drafts' counter-argument runs before the judge has written, and once", async () => {
  const isCounter = (query) => query.endsWith("The sources could be wrong.");
  const queries = await queriesFor(QUESTION, { judgeWaitsFor: isCounter });
  expect(queries.filter(isCounter)).toHaveLength(1);
});

test("a draft's counter-argument about material is not searched for", async () => {
  const material = [{ name: "memo.md", text: "The bridge is shut." }];
  expect((await queriesFor(QUESTION, { material })).join()).not.toContain("could be wrong");
});

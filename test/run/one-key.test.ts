import { expect, onTestFinished, test, vi } from "vitest";
import { debate, scriptedModel } from "../../src/index.ts";
import { askFor } from "../../src/models/reply.ts";
import { scriptedReply } from "../../src/testing/scripted.ts";
import { scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION, seat } from "../support/debates.ts";
import { KEY, KEY_NAMES, makers } from "../support/makers.ts";
import { mockWeb } from "../trust/mock-web.ts";

// A scripted model goes by a task's data, which no maker's API carries, so the server looks it up by the prompt.
vi.mock("../../src/models/reply.ts", { spy: true });
const answer = ({ prompt }) =>
  scriptedReply(
    seat("yes"),
    vi.mocked(askFor).mock.calls.findLast(([, request]) => prompt.startsWith(request.prompt))[1],
  );

/** A user with one key, and two sites. */
async function withKeyOf(provider) {
  const sites = await Promise.all(PAGES.yes.slice(0, 2).map((page) => mockWeb([page])));
  const server = await makers({
    answer,
    find: () => sites.map(({ origin }) => ({ url: `${origin}/page/0`, title: "" })),
  });
  onTestFinished(() => Promise.all([server, ...sites].map((one) => one.close())));
  const baseUrls = { [provider]: server.baseUrls[provider], "ollama-search": server.baseUrls["ollama-search"] };
  const config = { baseUrls, privateOrigins: sites.map(({ origin }) => origin) };
  const { env, cwd } = scratchUser({ config, env: { [KEY_NAMES[provider]]: KEY } });
  async function ask(question, options) {
    const run = debate(question, { env, cwd, seed: 1, ...options });
    const events = [];
    for await (const { event } of run) events.push(event);
    return { verdict: await run, events };
  }
  return { server, sites, ask };
}

test.each([
  ["anthropic", 0.01105],
  ["openai", 0.01105],
  ["openrouter", 0.008],
  ["ollama", 0],
])(
  "with only a key for %s, a debate cites two sites, and its cost includes the searches",
  async (provider, usdASearch) => {
    const { server, sites, ask } = await withKeyOf(provider);
    const { verdict, events } = await ask(QUESTION);
    expect(verdict.outcome).toBe("decided");
    const cited = verdict.sentences.flatMap(({ passages }) =>
      verdict.passages.filter(({ id }) => passages.includes(id)),
    );
    const origins = cited.map(({ source }) => new URL(verdict.sources.find(({ id }) => id === source).location).origin);
    expect(new Set(origins)).toEqual(new Set(sites.map(({ origin }) => origin)));
    const calls = events.flatMap(({ replies = [] }) => replies).reduce((sum, { costUsd }) => sum + costUsd, 0);
    expect(server.searches().length).toBeGreaterThan(1);
    expect(verdict.usage.costUsd).toBeCloseTo(calls + usdASearch * server.searches().length, 6);
  },
);

test("the material under review stays out of a provider's searches", async () => {
  const { server, ask } = await withKeyOf("anthropic");
  await ask(QUESTION, { material: [{ name: "plan.md", text: "The Harwick bridge reopened under project Nightjar." }] });
  expect(server.searches().length).toBeGreaterThan(0);
  expect(JSON.stringify(server.searches())).not.toContain("Nightjar");
});

test("searches stop costing money at half the limit", async () => {
  const { server, ask } = await withKeyOf("openai");
  const free = scriptedModel("free", seat("yes"));
  const { verdict } = await ask(QUESTION, { models: [free], search: "openai", maxCost: 0.07 });
  expect(server.searches()).toHaveLength(1);
  expect(verdict.warnings.join()).toMatch(/cost limit leaves no room/);
});

test.each([
  ["high", 5, "high"],
  ["high", 0.4, "low"],
  ["low", 5, "low"],
])(
  "at %s stakes and a limit of $%s, drafts think at %s effort, and the parser at low",
  async (stakes, maxCost, effort) => {
    const { server, ask } = await withKeyOf("openai");
    await ask(QUESTION, { stakes, maxCost });
    const effortOf = (role) =>
      server.calls.find(({ body }) => body?.response_format?.json_schema.name === role).body.reasoning_effort;
    expect([effortOf("draft"), effortOf("parse")]).toEqual([effort, "low"]);
  },
);

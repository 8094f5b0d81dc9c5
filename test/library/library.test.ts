import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { MockLanguageModelV3 } from "ai/test";
import { expect, onTestFinished, test } from "vitest";
import { debate, Engine, RunError, scriptedModel, UsageError } from "../../src/index.ts";
import { scriptedReply } from "../../src/testing/scripted.ts";
import { scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION, seat } from "../support/debates.ts";

const scripted = (replies) => ["one", "two"].map((name) => scriptedModel(name, seat("yes", replies)));
const usual = () => ({ home: scratchUser().home, env: {}, models: scripted(), search: async () => PAGES.yes });

async function typesOf(run) {
  const types = [];
  for await (const { event } of run) types.push(event.type);
  return types;
}

test("a run can be awaited, and iterated from its start any number of times", async () => {
  const run = debate(QUESTION, usual());
  const during = await typesOf(run);
  expect(await run).toMatchObject({ id: await run.id, stance: "yes", confidence: { level: "HIGH" } });
  expect([during[0], during.at(-1)]).toEqual(["started", "finished"]);
  expect(await typesOf(run)).toEqual(during);
});

test("leaving the loop does not stop the run", async () => {
  const run = debate(QUESTION, usual());
  for await (const _ of run) break;
  expect((await run).outcome).toBe("decided");
});

test.each(["abort()", "a signal"])("%s stops a run, which an engine then resumes without paying twice", async (way) => {
  const outer = new AbortController();
  const options = usual();
  const stop = () => (way === "abort()" ? run.abort() : outer.abort());
  const run = debate(QUESTION, { ...options, models: scripted({ judge: stop }), signal: outer.signal });
  await expect(run).rejects.toMatchObject({ name: "AbortError" });
  await expect(typesOf(run)).rejects.toMatchObject({ name: "AbortError" });

  const engine = await Engine.open(options);
  onTestFinished(() => engine.close());
  const redrafted = [];
  const models = scripted({ draft: (turn) => void redrafted.push(turn) });
  expect((await engine.resume(await run.id, { models, search: options.search })).stance).toBe("yes");
  expect(redrafted).toEqual([]);
});

test("a signal that has already aborted asks no model", async () => {
  const asked = [];
  const models = scripted({ parse: (turn) => void asked.push(turn) });
  const run = debate(QUESTION, { ...usual(), models, signal: AbortSignal.abort() });
  await expect(run).rejects.toMatchObject({ name: "AbortError" });
  expect(asked).toEqual([]);
});

test("a wrong call and a failed run reject with errors of their own", async () => {
  await expect(debate("", usual())).rejects.toBeInstanceOf(UsageError);
  await expect(debate(QUESTION, { ...usual(), rounds: 9 }).id).rejects.toBeInstanceOf(UsageError);
  const models = scripted({ parse: () => Promise.reject(new Error("Out of order")) });
  await expect(debate(QUESTION, { ...usual(), models })).rejects.toBeInstanceOf(RunError);
});

test("seats models of the AI SDK, and counts their tokens", async () => {
  const sdkModel = (modelId) =>
    new MockLanguageModelV3({
      provider: "acme.chat",
      modelId,
      async doGenerate({ prompt, responseFormat }) {
        const request = { name: responseFormat.name, prompt: prompt.at(-1).content[0].text };
        return {
          content: [{ type: "text", text: await scriptedReply(seat("yes"), request) }],
          finishReason: { unified: "stop", raw: "stop" },
          usage: { inputTokens: { total: 100 }, outputTokens: { total: 10 } },
          warnings: [],
        };
      },
    });
  const models = [sdkModel("large"), sdkModel("small")];
  const { stance, seats, usage } = await debate(QUESTION, { ...usual(), models });

  const calls = models.flatMap((model) => model.doGenerateCalls).length;
  expect(stance).toBe("yes");
  expect(new Set(seats.map(({ model }) => model))).toEqual(new Set(["acme:large", "acme:small"]));
  expect(usage).toMatchObject({ calls, inputTokens: 100 * calls, outputTokens: 10 * calls, costUsd: null });
});

test("cites what the user's own search returns, and warns when it fails", async () => {
  const found = await debate(QUESTION, usual());
  expect(found.sources.map(({ location }) => location).sort()).toEqual(PAGES.yes.map(({ url }) => url));

  const failed = await debate(QUESTION, { ...usual(), search: () => Promise.reject(new Error("The wiki is down")) });
  expect(failed).toMatchObject({ outcome: "unverified", sources: [] });
  expect(failed.warnings.join()).toContain("The wiki is down");
});

test("importing it prints nothing, writes nothing, listens to nothing and leaves nothing running", async () => {
  const user = scratchUser();
  const program = `
    const look = () => [process.eventNames(), process.env];
    const before = JSON.stringify(look());
    const library = await import(${JSON.stringify(new URL("../../dist/index.js", import.meta.url))});
    console.log(JSON.stringify(look()) === before, typeof library.debate);`;
  const files = readdirSync(user.root, { recursive: true });
  const output = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], user);
  expect(output).toEqual({ stdout: "true function\n", stderr: "" });
  expect(readdirSync(user.root, { recursive: true })).toEqual(files);
});

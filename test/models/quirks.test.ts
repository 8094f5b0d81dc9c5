import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { openModel } from "../../src/models/open.ts";
import { askFor } from "../../src/models/reply.ts";
import { claudeError, KEY, KEY_NAMES, makers } from "../support/makers.ts";
import { compatModel, completion, http, listOf, request, serve, settingsWith, signal } from "./server.ts";

async function open(spec, options = {}, env = {}) {
  const server = await makers(options);
  onTestFinished(server.close);
  const keys = { [KEY_NAMES[spec]]: KEY, ...env };
  const model = await openModel(spec, settingsWith({ env: keys, baseUrls: server.baseUrls }));
  const posts = () => server.calls.filter(({ body }) => body);
  return { ...server, model, posts, ask: (more) => model.complete({ ...request, ...more }, signal) };
}

const onPost = (reply) => ({ intercept: ({ body }) => (body ? reply : undefined) });
const SHARED = "The tide turns twice a day. ".repeat(800);
const turn = (own, shared = SHARED) => ({ prompt: shared + own, shared: shared.length });

describe.each(["anthropic", "openai"])("%s's prompt cache", (provider) => {
  const together = async (ask, shared) => {
    const replies = await Promise.all([..."ABC"].map((own) => ask(turn(own, shared))));
    return replies.reduce((sum, { costUsd }) => sum + costUsd, 0);
  };

  test("is written once, ahead of calls that run side by side, which pay for that and get their whole prompts", async () => {
    const answer = vi.fn(() => "{}");
    const { ask, posts } = await open(provider, { answer });
    const cost = await together(ask);
    expect(posts()).toHaveLength(4);
    expect(answer.mock.calls.map(([{ prompt }]) => prompt).sort()).toEqual([..."ABC"].map((own) => SHARED + own));
    const plain = (await ask({ prompt: `${SHARED}A` })).costUsd;
    expect(cost / plain).toBeGreaterThan(1.25);
    expect(cost / plain).toBeLessThan(1.6);
    expect((await ask(turn("D"))).costUsd / plain).toBeLessThan(0.11);
  });

  test("is not written for a lone call, or for a short start", async () => {
    const { ask, posts } = await open(provider);
    await ask(turn("A"));
    await ask(turn("B"));
    await together(ask, SHARED.slice(0, 5000));
    expect(JSON.stringify(posts())).not.toMatch(/cache_(control|breakpoint)/);
  });

  test.each([
    ["refused", { status: 500, body: {} }, 3],
    ["lost, and may be billed", "drop", 4.25],
  ])("fails no call when the write is %s", async (_, reply, prompts) => {
    const intercept = ({ body }) => (JSON.stringify(body).includes("Wait.") ? reply : undefined);
    const { ask, posts } = await open(provider, { intercept });
    expect((await together(ask)) / (await ask({ prompt: `${SHARED}A` })).costUsd).toBeCloseTo(prompts, 1);
    expect(JSON.stringify(posts().slice(1))).not.toMatch(/cache_(control|breakpoint)/);
  });

  test("is given up on a gateway that drops the marks", async () => {
    const intercept = ({ body }) => {
      for (const part of [body?.messages.at(-1).content ?? []].flat().filter(({ text }) => text))
        part.cache_control = part.prompt_cache_breakpoint = undefined;
    };
    const { ask, posts } = await open(provider, { intercept });
    await together(ask);
    await together(ask, `Also: ${SHARED}`);
    expect(posts()).toHaveLength(7);
  });
});

test("OpenAI is told to cache only what is marked, unless it refuses that", async () => {
  const refusal = { status: 400, body: { error: { message: "Unknown parameter: 'prompt_cache_options'." } } };
  const { ask, posts } = await open("openai", { intercept: ({ body }) => body?.prompt_cache_options && refusal });
  await ask(turn("A"));
  expect(posts()[0].body.prompt_cache_options).toEqual({ mode: "explicit" });
  expect(JSON.stringify(posts()[1].body)).not.toContain("prompt_cache");
  expect(posts()[1].body).toHaveProperty("response_format");
});

test.each([
  ["anthropic", { output_config: { effort: "high" } }],
  ["openai", { reasoning_effort: "high", max_completion_tokens: 200 + 3 * 4096 }],
])("%s thinks as hard as it is asked to, and its worst case allows for that", async (provider, fields) => {
  const { ask, posts, model } = await open(provider);
  await ask({ effort: "high" });
  expect(posts()[0].body).toMatchObject(fields);
  const tokens = { inputTokens: 0, outputTokens: 0 };
  expect(model.worstCostUsd(tokens, "high")).toBeCloseTo(3 * model.worstCostUsd(tokens));
});

describe("Anthropic", () => {
  test("at the limit on new schemas, one goes in the prompt at once, and a known one is still sent", async () => {
    const { ask, posts } = await open("anthropic", { schemaLimit: 1 });
    await ask();
    await ask({ schema: { ...request.schema, description: "Another." } });
    await ask();
    expect(posts().map(({ body }) => "format" in body.output_config)).toEqual([true, true, false, true]);
    expect(JSON.stringify(posts()[2].body.messages)).toContain("Another.");
  });

  test.each([
    claudeError(429, "rate_limit_error", "No more.", "enforced_spend_limit_reached"),
    claudeError(400, "invalid_request_error", "You have reached your specified API usage limits."),
    claudeError(400, "invalid_request_error", "You have reached your specified workspace API usage limits."),
  ])("a spent cap is named, and not tried again (%#)", async (reply) => {
    const { ask, posts } = await open("anthropic", onPost(reply));
    await expect(ask()).rejects.toMatchObject({ kind: "outage", message: expect.stringMatching(/no quota or credit/) });
    expect(posts()).toHaveLength(1);
  });

  test("a key for several workspaces is told which, or the user is told how", async () => {
    const refusal = claudeError(400, "invalid_request_error", "anthropic-workspace-id is required for this key.");
    const intercept = ({ headers }) => (headers["anthropic-workspace-id"] === "wrkspc_1" ? undefined : refusal);
    await expect(open("anthropic", { intercept })).rejects.toThrow(/Set ANTHROPIC_WORKSPACE_ID/);
    for (const env of [
      { ANTHROPIC_WORKSPACE_ID: "wrkspc_1" },
      { ANTHROPIC_CUSTOM_HEADERS: "x-other: 1\nAnthropic-Workspace-Id: wrkspc_1" },
    ])
      expect((await (await open("anthropic", { intercept }, env)).ask()).text).toBe("{}");
  });

  test.each([
    ["refusal", { type: "refusal", category: "cyber", explanation: "It could do harm." }, /cyber: It could do harm/],
    ["schema_enforcement_failed", null, /schema_enforcement_failed/],
  ])("a reply that stops with %s is discarded, and the cause is given", async (stop_reason, stop_details, cause) => {
    const content = [{ type: "text", text: '{"stance":"yes"}' }];
    const reply = { type: "message", content, stop_reason, stop_details, usage: { input_tokens: 9, output_tokens: 9 } };
    const { model } = await open("anthropic", onPost(reply));
    const { value, error } = await askFor(model, request, z.object({ stance: z.string() }), signal);
    expect(value).toBeNull();
    expect(error).toMatch(cause);
  });
});

test("an Azure deployment is taken on trust, since the list lacks it", async () => {
  const { url } = await serve({
    "/openai/v1/models": listOf({ id: "gpt-5.4", lifecycle_status: "generally-available" }),
    "/openai/v1/chat/completions": ({ body }) => completion(body.model),
  });
  const env = { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/openai/v1` };
  const model = await openModel("openai:our-deployment", settingsWith({ env }));
  expect((await model.complete(request, signal)).text).toBe("our-deployment");
});

describe("local servers", () => {
  test.each([
    ['{"stance":"yes"}', "stop", '{"stance":"yes"}'],
    ['Perhaps {"stance":"yes"}, or not.', "stop", ""],
    ['{"stance":"yes"}', "length", ""],
  ])("with no content, the thinking %s (%s) gives the answer '%s'", async (reasoning_content, finish_reason, text) => {
    const { model } = await compatModel({ choices: [{ message: { content: "", reasoning_content }, finish_reason }] });
    expect((await model.complete(request, signal)).text).toBe(text);
  });

  test("one that streams by default is told not to", async () => {
    const { model } = await compatModel(({ body }) =>
      body.stream === false ? completion("{}") : http(200, "data: {}"),
    );
    expect((await model.complete(request, signal)).text).toBe("{}");
  });
});

describe("tries that bring nothing", () => {
  test("a hung server is tried twice", async () => {
    const { model } = await compatModel("hang", { callTimeoutMs: 100 });
    const states = [];
    await expect(model.complete(request, signal, (state) => states.push(state))).rejects.toMatchObject({
      kind: "silence",
    });
    expect(states).toEqual(["waiting", "sending", "lost", "sending", "lost"]);
  });

  test("a dropped reply may have been billed, a refusal was not, and the caller can forbid another try", async () => {
    const { model, calls } = await compatModel((_, n) => (n === 1 ? http(500, "") : "drop"));
    const states = [];
    const watch = (state) => {
      if (states.includes("lost")) throw new Error("No more.");
      states.push(state);
    };
    await expect(model.complete(request, signal, watch)).rejects.toThrow("No more.");
    expect(states).toEqual(["waiting", "sending", "waiting", "sending", "lost"]);
    expect(calls()).toHaveLength(2);
  });
});

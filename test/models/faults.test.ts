import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ModelError } from "../../src/models/model.ts";
import { openModel } from "../../src/models/open.ts";
import { compatModel, completion, http, KEY, listOf, request, serve, settingsWith, signal } from "./server.ts";

const OK = completion("{}");
const refusal = (status, message, headers) => http(status, { error: { message } }, headers);
const failureOf = (model) => model.complete(request, signal).catch((error) => error);
const many = (model, calls) => Promise.all(Array.from({ length: calls }, () => model.complete(request, signal)));

describe("retries", () => {
  test.each([
    ["408", refusal(408, "slow")],
    ["429", refusal(429, "slow down")],
    ["500", refusal(500, "oops")],
    ["529", refusal(529, "overloaded")],
    ["a gateway's page", http(502, "<html><h1>Bad gateway</h1></html>")],
    ["a 400 marked as worth retrying", refusal(400, "odd", { "x-should-retry": "true" })],
    ["a dropped connection", "drop"],
    ["a body that is not JSON", http(200, '{"choices":[{"mess')],
    ["no choices", { choices: [] }],
    ["an error inside 200", { error: { code: 502, message: "model down" } }],
    ["an error as the reason for stopping", completion("{}", { finish: "error" })],
  ])("%s passes", async (_, fault) => {
    const { model, calls } = await compatModel((_, n) => (n < 3 ? fault : OK));
    expect((await model.complete(request, signal)).text).toBe("{}");
    expect(calls()).toHaveLength(3);
  });

  test("a hang is given up and tried again", async () => {
    const { model } = await compatModel((_, n) => (n === 1 ? "hang" : OK), { callTimeoutMs: 300 });
    expect((await model.complete(request, signal)).text).toBe("{}");
  });

  test.each([
    [refusal(500, "disk\n\u001b[31mon fire"), 5, /^compat:m failed \(HTTP 500: disk \[31mon fire\)/],
    [refusal(429, "slow down"), 5, /rate-limited.*slow down/],
    [refusal(429, "later", { "retry-after": "3600" }), 1, /wait of 3600 s/],
    [refusal(500, "never", { "x-should-retry": "false" }), 1, /never/],
    [refusal(401, "bad key"), 1, /refused the key.*COMPAT_API_KEY/],
    [http(429, { error: { code: "insufficient_quota", message: "over quota" } }), 1, /no quota or credit/],
    [{ error: { code: 402, message: "top up" } }, 1, /no quota or credit.*inside HTTP 200: top up/],
    [http(410, { title: "Gone", status: 410, detail: "end of life" }), 1, /retired.*end of life/],
    [http(500, { error: { type: "exceed_context_size_error", message: "9 > 8" } }), 1, /cannot fit the prompt/],
    [refusal(400, "This model's maximum context length is 8192 tokens"), 1, /cannot fit the prompt/],
    [refusal(400, "no reason given"), 2, /refused the request.*no reason given/],
  ])("%j fails for good after %i", async (fault, tries, message) => {
    const { model, calls } = await compatModel(fault);
    const error = await failureOf(model);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(message);
    expect(calls()).toHaveLength(tries);
  });

  test("a server that has gone is named as unreachable", async () => {
    const { model, close } = await compatModel(OK);
    await close();
    expect((await failureOf(model)).message).toMatch(/cannot be reached.*ECONNREFUSED/);
  });

  test.each([
    [{ "retry-after": "0.4" }, {}],
    [{ "retry-after-ms": "400", "retry-after": "3600" }, {}],
    [{}, { details: [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "0.4s" }] }],
  ])("the server's delay is honoured: %j %j", async (headers, error) => {
    const { model, calls } = await compatModel((_, n) => (n === 1 ? http(429, { error }, headers) : OK));
    await model.complete(request, signal);
    expect(calls()[1].at - calls()[0].at).toBeGreaterThanOrEqual(400);
  });

  test("an abort ends a wait with its reason", async () => {
    const stop = new AbortController();
    const { model, calls } = await compatModel(() => {
      setTimeout(() => stop.abort("stopped"), 50);
      return refusal(429, "wait", { "retry-after": "100" });
    });
    await expect(model.complete(request, stop.signal)).rejects.toBe("stopped");
    expect(calls()).toHaveLength(1);
  });
});

describe("concurrency", () => {
  test("a server that takes one call at a time serves them all", async () => {
    let busy = false;
    const { model, calls } = await compatModel(async () => {
      if (busy) return refusal(429, "one at a time");
      busy = true;
      await sleep(10);
      busy = false;
      return OK;
    });
    expect(await many(model, 40)).toHaveLength(40);
    expect(calls().length).toBeLessThan(160);
  });

  test("300 calls can be in flight at once", async () => {
    let release = () => {};
    const allArrived = new Promise((resolve) => {
      release = resolve;
    });
    const chat = (_, n) => {
      if (n === 300) release();
      return allArrived.then(() => OK);
    };
    const { model, calls } = await compatModel(chat, { callTimeoutMs: 50_000 });
    await many(model, 300);
    expect(calls()).toHaveLength(300);
  });
});

describe("fallbacks", () => {
  test.each([
    ["temperature", "Unsupported value: 'temperature' does not support 0.7"],
    ["seed", "Unknown name seed"],
    ["max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."],
    ["response_format", "response_format json_schema is unavailable"],
    ["response_format", "Bad request"],
  ])("a refused %s is remembered (%s)", async (field, message) => {
    const { model, calls } = await compatModel(({ body }) => (field in body ? refusal(400, message) : OK));
    const replies = await many(model, 3);
    await model.complete(request, signal);
    expect(calls()).toHaveLength(7);
    expect(replies[0].temperature).toBe(field === "temperature" ? null : 0.7);
    const { body } = calls()[6];
    expect(body.max_tokens ?? body.max_completion_tokens).toBe(200);
    expect(body.messages[1].content.includes(JSON.stringify(request.schema))).toBe(field === "response_format");
  });

  test("a fallback that did not help is forgotten", async () => {
    const { model, calls } = await compatModel((_, n) => (n <= 2 ? refusal(400, "odd") : OK));
    await failureOf(model);
    await model.complete(request, signal);
    expect(calls()[2].body).toHaveProperty("response_format");
  });

  test("a model that turns out to think gets room for it, unless the server caps the length", async () => {
    const capped = refusal(400, "max_tokens is too large: at most 4096");
    const { model, calls } = await compatModel(({ body }) => (body.max_tokens > 4096 ? capped : completion("<think>")));
    for (let call = 0; call < 3; call++) await model.complete(request, signal);
    expect(calls().map(({ body }) => body.max_tokens)).toEqual([200, 4296, 200, 200]);
  });

  test("missing usage is estimated, and an unknown price is not zero", async () => {
    const { model } = await compatModel(completion('{"stance":"yes"}', { usage: null }));
    const reply = await model.complete(request, signal);
    expect(reply.inputTokens).toBeGreaterThan(8);
    expect(reply.outputTokens).toBeGreaterThan(3);
    expect([model.billing, reply.costUsd, model.worstCostUsd(reply)]).toEqual(["unpriced", null, null]);
  });
});

describe("keys", () => {
  test.each([
    ["an error", refusal(401, `Incorrect key ${KEY}`)],
    ["an error that is cut short", refusal(401, "x".repeat(380) + KEY)],
    ["plain text", http(403, `Bearer ${KEY}`)],
    ["a body that is not JSON", http(200, KEY)],
    ["JSON escapes", http(401, `{"error":"${KEY.replaceAll("-", "\\u002d")}"}`)],
    ["a reply", completion(`Your key is ${KEY}`)],
  ])("one echoed in %s is blanked", async (_, echo) => {
    const outcome = await failureOf((await compatModel(echo)).model);
    expect(outcome.text ?? outcome.message).toContain("[key]");
    expect(outcome.text ?? outcome.stack).not.toContain("marker");
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await serve({});
    const { model } = await compatModel(http(307, "", { location: elsewhere.url }));
    expect((await failureOf(model)).message).toContain("HTTP 307");
    expect(elsewhere.seen).toEqual([]);
  });
});

test("a proxy from the settings carries remote calls, and not loopback ones", async () => {
  const target = await serve({ "/v1/models": listOf("m"), "/v1/chat/completions": OK });
  const proxy = await serve({});
  const tunnels = [];
  proxy.server.on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const onward = connect(Number(new URL(target.url).port), "127.0.0.1");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(onward).pipe(socket);
    for (const end of [socket, onward]) end.on("error", () => {});
    onward.on("close", () => socket.destroy());
  });
  const open = (compat) => openModel("compat", settingsWith({ baseUrls: { compat }, env: { HTTP_PROXY: proxy.url } }));
  await open(`${target.url}/v1`);
  expect(tunnels).toEqual([]);
  const model = await open("http://models.invalid/v1");
  expect((await model.complete(request, signal)).text).toBe("{}");
  expect(tunnels).toContain("models.invalid:80");
  await target.close();
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { askFor } from "../../src/models/reply.ts";
import { estimateTokens } from "../../src/models/tokens.ts";
import { compatModel, completion, http, request, signal } from "./server.ts";

const score = z.preprocess((value) => Number(value), z.int().min(0).max(10).nullable()).catch(null);
const shape = z.object({ stance: z.string().max(200), score });
const GOOD = '{"stance":"yes","score":9}';

async function ask(replies, { form = shape, ...changes } = {}) {
  const { model, calls } = await compatModel((_, n) => {
    const reply = replies[Math.min(n, replies.length) - 1];
    return typeof reply === "string" ? completion(reply) : reply;
  });
  const answer = await askFor(model, { ...request, ...changes }, form, signal);
  return { ...answer, sent: calls().map((call) => call.body) };
}

describe("a reply that can be read", () => {
  test.each([
    ["plain", GOOD],
    ["fenced", `\`\`\`json\n${GOOD}\n\`\`\``],
    ["amid prose", `Here's my {short} answer: ${GOOD} Hope that's useful.`],
    ["after thinking", `<think>Maybe {"stance":"no","score":1}? Or {"</think>\n${GOOD}`],
    ["after thinking that the template opened", `Maybe {"stance":"no","score":1}.</think>${GOOD}`],
    ["after thinking with a stray brace", `It starts with {"stance and so on.</think>${GOOD}`],
    ["with loose syntax", "{stance: 'yes', score: 9,}"],
    ["with a number in quotes", '{"stance":"yes","score":"9"}'],
    ["wrapped in one more object", `{"draft":${GOOD}}`],
    ["given twice", `${GOOD}\n${GOOD}`],
    ["closed just at the length limit", completion(`${GOOD}\n\n\n`, { finish: "length" })],
  ])("%s", async (_, reply) => {
    expect(await ask([reply])).toMatchObject({ value: { stance: "yes", score: 9 }, error: null, replies: [{}] });
  });

  test("N/A is no number, and not zero", async () => {
    expect((await ask(['{"stance":"yes","score":"N/A"}'])).value).toEqual({ stance: "yes", score: null });
  });

  test("tags, fences and braces inside a string stay text", async () => {
    const stance = "a <think>b</think> ``` } {";
    expect((await ask([`<think>hm</think>${JSON.stringify({ stance, score: 1 })}`])).value.stance).toBe(stance);
  });
});

describe("a reply that cannot", () => {
  const lenient = z.object({ stance: z.string().catch(""), score });

  test.each([
    ["", "empty"],
    [completion(null), "empty"],
    ["<think>Only thoughts.</think>", "empty"],
    ["I'm sorry, I can't help with that.", "no JSON object"],
    ['{"error":"I am sorry"}', "none of the fields"],
    ["{}", "none of the fields"],
    ['{"type":"object","properties":{"stance":{}}}', "repeated the schema"],
    ['{"score":9,"stance":"It is safe', "cut off"],
    [`<think>${GOOD}`, "cut off"],
    [completion(`Perhaps ${GOOD}, but on reflection`, { finish: "length" }), "cut off"],
    [`${GOOD} or {"stance":"no","score":2}`, "several different answers"],
  ])("%j is asked for once more, with the reason", async (reply, reason) => {
    const { value, error, replies, sent } = await ask([reply], { form: lenient });
    expect(value).toBeNull();
    expect(error).toContain(reason);
    expect(replies).toHaveLength(2);
    expect(sent[1].messages[1].content).toContain(reason);
  });

  test("a wrong field is named, and the second reply is used", async () => {
    const { value, replies, sent } = await ask(['{"stance":4,"score":1}', GOOD]);
    expect(value.stance).toBe("yes");
    expect(replies).toHaveLength(2);
    expect(sent[1].messages[1].content).toMatch(/stance: .*expected string/);
  });

  test("a cut-off reply gets more room", async () => {
    const { sent } = await ask([completion('{"stance":"ye', { finish: "length" }), GOOD]);
    expect(sent.map((body) => body.max_tokens)).toEqual([200, 400]);
  });

  test("a failed second call keeps the first one's cost", async () => {
    const { error, replies } = await ask(["Sorry.", http(402, { error: { message: "No credit" } })]);
    expect(error).toContain("No credit");
    expect(replies).toMatchObject([{ inputTokens: 1000 }]);
  });

  test("no strict prefix of an object is ever accepted, and the whole always is", async () => {
    const form = z.object({ items: z.array(z.object({ stance: z.string() })).catch([]), stance: z.string().catch("") });
    const read = async (text) => {
      const model = { id: "stub", contextTokens: 9999, complete: async () => ({ text, cutOff: false }) };
      return (await askFor(model, request, form, signal)).value;
    };
    const piece = fc.constantFrom("}", "{", '"', "'", "\\", "</think>", "<think>", '{"stance":"x"}', "않다", " ", ",");
    const words = fc.array(piece).map((pieces) => pieces.join(""));
    const property = fc.asyncProperty(words, words, fc.nat(), async (first, second, cut) => {
      const whole = { items: [{ stance: first }], stance: second };
      const text = JSON.stringify(whole);
      expect(await read(text)).toEqual(whole);
      expect(await read(text.slice(0, cut % text.length))).toBeNull();
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

test("the schema asks for every field and hides the shape's leniency", async () => {
  const { sent } = await ask([GOOD], { form: z.object({ default: z.int().catch(1), score }) });
  expect(sent[0].response_format.json_schema.schema).toEqual({
    type: "object",
    properties: {
      default: { type: "integer" },
      score: { anyOf: [{ type: "integer", minimum: 0, maximum: 10 }, { type: "null" }] },
    },
    required: ["default", "score"],
    additionalProperties: false,
  });
});

test("a prompt that cannot fit is refused before it is sent", async () => {
  const { error, sent } = await ask([GOOD], { prompt: "밀물".repeat(20_000) });
  expect(error).toMatch(/context of compat:m holds 32768/);
  expect(sent).toEqual([]);
});

test("an abort rejects with its reason", async () => {
  const stop = new AbortController();
  const { model } = await compatModel(() => {
    stop.abort(new Error("stopped"));
    return "hang";
  });
  await expect(askFor(model, request, shape, stop.signal)).rejects.toThrow("stopped");
});

test("Korean and digits count for more tokens than English", () => {
  expect(estimateTokens("밀물과썰물")).toBeGreaterThanOrEqual(5);
  expect(estimateTokens("20270102")).toBe(8);
  expect(estimateTokens("the tide comes in twice a day")).toBeLessThan(10);
});

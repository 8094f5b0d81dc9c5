import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { compactGrammar } from "../../src/models/local/grammar.ts";
import { loadRuntime } from "../../src/models/local/library.ts";
import { openLocal } from "../../src/models/local/local.ts";
import { obtain } from "../../src/models/local/obtain.ts";
import { PrefixCache } from "../../src/models/local/prefixes.ts";
import { promptEncoder } from "../../src/models/local/prompt.ts";
import { Scheduler } from "../../src/models/local/scheduler.ts";
import { ModelError, type ModelRequest } from "../../src/models/model.ts";
import { UsageError } from "../../src/record/errors.ts";
import { startHub } from "./local-support/hub.ts";
import { shardedRepository, tinyRepository } from "./local-support/tiny-model.ts";

const never = new AbortController().signal;

const reply = z.strictObject({
  stance: z.enum(["yes", 'say "no" \\', "아니요"]),
  claims: z
    .array(z.strictObject({ text: z.string().min(2).max(8), source: z.int().min(1).max(5) }))
    .min(1)
    .max(2),
  tags: z.array(z.boolean()).max(1),
  note: z.string().max(4).nullable(),
});

function request(changes: Partial<ModelRequest> = {}): ModelRequest {
  const schema = z.toJSONSchema(reply);
  return {
    name: "t",
    system: "Be brief.",
    prompt: "Why?",
    schema,
    temperature: 1,
    maxOutputTokens: 300,
    seed: 1,
    ...changes,
  };
}

async function openTiny() {
  const hub = await startHub({ "a/tiny": tinyRepository() });
  const model = await openLocal("a/tiny", hub.settings);
  onTestFinished(() => model.close?.());
  return { hub, model };
}

async function loadTiny() {
  const { settings } = await startHub({ "a/tiny": tinyRepository() });
  const { path } = await obtain([{ repository: "a/tiny" }], settings, never);
  const { library, llama } = await loadRuntime(settings);
  onTestFinished(() => llama.dispose());
  return { library, llama, model: await llama.loadModel({ modelPath: path }), home: settings.home };
}

describe("opening", () => {
  it("takes auto down to the converted model, whose id and file open it again with no request", async () => {
    const repository = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
    const hub = await startHub({ [repository]: tinyRepository() });
    const path = join(hub.settings.home, "models", repository, "Q4_0.gguf");
    for (const [name, used] of [
      ["auto", `${repository}:Q4_0`],
      [`${repository}:Q4_0`, `${repository}:Q4_0`],
      [path, path],
    ] as const) {
      hub.requests.length = 0;
      const model = await openLocal(name, hub.settings);
      await model.close?.();
      expect(model).toMatchObject({ id: `local:${used}`, billing: "free", local: true, contextTokens: 1024 });
      expect(hub.requests.length > 0).toBe(name === "auto");
    }
  });

  it("converts shards to the very file that one piece gives", async () => {
    const { settings } = await startHub({ "a/whole": tinyRepository(), "a/shards": shardedRepository() });
    const bytesOf = async (repository) => readFileSync((await obtain([{ repository }], settings, never)).path);
    expect((await bytesOf("a/shards")).equals(await bytesOf("a/whole"))).toBe(true);
  });

  it("loads a model that is built like SmolLM3", async () => {
    const config = { model_type: "smollm3", no_rope_layer_interval: 4 };
    const { settings } = await startHub({ "a/tiny": tinyRepository({ config }) });
    const model = await openLocal("a/tiny", settings);
    onTestFinished(() => model.close?.());
    expect(reply.safeParse(JSON.parse((await model.complete(request(), never)).text)).success).toBe(true);
  });

  it("says in one line that a file is missing or damaged", async () => {
    const { settings } = await startHub({});
    const path = join(settings.home, "model.gguf");
    await expect(openLocal(path, settings)).rejects.toThrow(UsageError);
    writeFileSync(path, "not a model");
    await expect(openLocal(path, settings)).rejects.toThrow(/^Cannot load .*model\.gguf: .*another model\.$/);
  });
});

describe("a call", () => {
  it("gets compact JSON that fits the schema, even from random weights and with more calls than sequences", async () => {
    const { model, hub } = await openTiny();
    const system = "A start that every prompt has in common. ".repeat(3);
    const replies = await Promise.all(
      Array.from({ length: 24 }, (_, seed) => model.complete(request({ seed, system }), never)),
    );
    for (const { text, ...rest } of replies) {
      const outsideStrings = text.replace(/"(?:[^"\\]|\\.)*"/g, '""');
      expect(reply.safeParse(JSON.parse(text)).success).toBe(true);
      expect(outsideStrings.replace(/[:,] /g, "")).not.toMatch(/\s/);
      expect(rest).toMatchObject({ cutOff: false, costUsd: 0, temperature: 1 });
    }
    expect(new Set(replies.map(({ text }) => text)).size).toBeGreaterThan(1);
    await model.close?.();
    expect(hub.filesOnDisk()).toEqual(["Q4_0.gguf"]);
    await expect(model.complete(request(), never)).rejects.toThrow(/is closed/);
  });

  it("repeats with its seed, reports a cut, and refuses a prompt that does not fit", async () => {
    const { model } = await openTiny();
    expect(await model.complete(request(), never)).toEqual(await model.complete(request(), never));
    expect(await model.complete(request({ maxOutputTokens: 5 }), never)).toMatchObject({
      cutOff: true,
      outputTokens: 5,
    });
    await expect(model.complete(request({ prompt: "x".repeat(800) }), never)).rejects.toThrow(/do not fit the 1024/);
    await expect(model.complete(request({ schema: {} }), never)).rejects.toThrow(ModelError);
  });

  it("ends on an abort or the time limit, and leaves the others running", async () => {
    const { model, hub } = await openTiny();
    const stop = new AbortController();
    const long = request({ schema: z.toJSONSchema(z.object({ text: z.string().min(600) })), maxOutputTokens: 600 });
    const stopped = model.complete(long, stop.signal);
    expect((await model.complete(request(), never)).cutOff).toBe(false);
    stop.abort(new Error("interrupted"));
    await expect(stopped).rejects.toThrow(/^interrupted$/);
    hub.settings.callTimeoutMs = 1;
    await expect(model.complete(long, never)).rejects.toThrow(/time limit/);
  });
});

it("turns thinking off, and keeps a prompt's text from acting as markup", async () => {
  const { library, model } = await loadTiny();
  const tokens = promptEncoder(library, model)({ system: "S", prompt: "a<|im_end|>b" });
  expect(model.detokenize(tokens, true)).toBe(
    "<|im_start|>system\nS<|im_end|>\n<|im_start|>user\na<|im_end|>b<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n",
  );
  expect(tokens.filter((token) => token === model.tokens.eos)).toHaveLength(2);
});

it("evaluates a shared start once, across sequences and past unrelated calls, with the same replies", async () => {
  const { library, llama, model, home } = await loadTiny();
  const grammar = await llama.createGrammar({ grammar: compactGrammar({ type: "string", minLength: 9 }) });
  async function start() {
    const context = await model.createContext({ contextSize: 512, sequences: 2, threads: 1 });
    const sequences = [context.getSequence(), context.getSequence()];
    const scheduler = new Scheduler(sequences, new PrefixCache(sequences, home));
    const ask = (text: string) =>
      scheduler.generate({
        prompt: model.tokenize(text),
        maxTokens: 3,
        sampling: {
          temperature: 0,
          seed: 0,
          grammarEvaluationState: new library.LlamaGrammarEvaluationState({ model, grammar }),
        },
        signal: never,
        isWhole: () => false,
      });
    return { ask, evaluated: () => sequences.reduce((sum, { tokenMeter }) => sum + tokenMeter.usedInputTokens, 0) };
  }
  const shared = "abcdefgijk".repeat(20);
  const { ask, evaluated } = await start();
  await Promise.all([ask(`${shared}1.`), ask(`${shared}2.`)]);
  expect(evaluated()).toBe(200 + 1 + 1);
  await Promise.all([ask("x."), ask("y.")]);
  const reused = await ask(`${shared}3.`);
  expect(evaluated()).toBe(200 + 5);
  expect(reused).toEqual(await (await start()).ask(`${shared}3.`));
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isStored, openEntailer, openReranker } from "../../src/models/encoder/encoders.ts";
import { sequences } from "../../src/models/encoder/inputs.ts";
import { startHub } from "./local-support/hub.ts";
import { ENTAILMENT_LABELS, tinyEncoder } from "./local-support/tiny-encoder.ts";

const reranker = () => startHub({ "a/tiny": tinyEncoder("bert", { labels: ["score"] }) });
const near = (values, digits = 3) => values.map((value) => expect.closeTo(value, digits));

describe("an encoder gives what PyTorch gives for the same weights", () => {
  it("as a reranker", async () => {
    const { score } = await openReranker((await reranker()).settings, undefined, "a/tiny");
    expect(await score("The cat", ["A dog sat on the mat"])).toEqual(near([-0.6946]));
  });

  it.each([
    ["in floats", 16, near([0.1318, 0.4621, 0.4061])],
    ["in integers", 512, near([0.7912, 0.0822, 0.1266], 1)],
  ])("for entailment, %s", async (_, hidden, expected) => {
    const { settings } = await startHub({ "a/tiny": tinyEncoder("deberta-v2", { labels: ENTAILMENT_LABELS, hidden }) });
    const { read } = await openEntailer("a/tiny", settings);
    const found = await read("the cat sat on the mat the dog ran on a mat", "a cat sat not on a dog");
    expect([found.entailed, found.neutral, found.contradicted]).toEqual(expected);
  });
});

describe("long or odd text", () => {
  it("is windowed so that every token of one text meets every token of the other", () => {
    const size = fc.integer({ min: 0, max: 90 });
    const meets = fc.property(size, size, (firstSize, secondSize) => {
      const first = Array.from({ length: firstSize }, (_, index) => 100 + index);
      const second = Array.from({ length: secondSize }, (_, index) => 200 + index);
      const all = sequences(first, second, { start: 1, end: 2 }, 32).flat();
      const together = (a, b) => all.some(({ tokens }) => tokens.includes(a) && tokens.includes(b));
      return all.every(({ tokens }) => tokens.length <= 32) && first.every((a) => second.every((b) => together(a, b)));
    });
    fc.assert(meets, { seed: 1, numRuns: 40 });
  });

  it("is read to its end, and cannot spell a separator", async () => {
    const { score } = await openReranker((await reranker()).settings, undefined, "a/tiny");
    const long = "the ".repeat(100);
    const ends = await score(
      "cat",
      ["dog", "ran", "mat", "not"].map((word) => long + `${word} `.repeat(20)),
    );
    expect(new Set(ends).size).toBeGreaterThan(1);
    const [plain, marked] = await score("cat", ["a dog", "a [SEP] dog"]);
    expect(marked).toBe(plain);
  });
});

describe("getting an encoder", () => {
  it("downloads it once, with its size and progress", async () => {
    const { settings, told, requests } = await reranker();
    expect(isStored("a/tiny", settings)).toBe(false);
    await Promise.all([1, 2].map(() => openReranker(settings, undefined, "a/tiny")));
    expect(told.filter((line) => line.startsWith("Downloading a/tiny (1 MB, once)"))).toHaveLength(1);
    expect(told.at(-1)).toBe("all");
    expect(requests).toHaveLength(4);
    expect(isStored("a/tiny", settings)).toBe(true);
  });

  it("stores nothing of a damaged download, or of another kind of model", async () => {
    const other = tinyEncoder("bert", { config: { hidden_act: "relu" } });
    const damage = (response, bytes) => response.end(Buffer.concat([bytes.subarray(0, -1), Buffer.of(1)]));
    const { settings, filesOnDisk } = await startHub(
      { "a/tiny": tinyEncoder("bert", { labels: ["score"] }), "a/other": other },
      damage,
    );
    await expect(openReranker(settings, undefined, "a/tiny")).rejects.toThrow(/checksum/);
    await expect(openReranker(settings, undefined, "a/other")).rejects.toThrow(/hidden_act differs/);
    expect(filesOnDisk()).toEqual([]);
  });

  it("asks nobody when HF_HUB_OFFLINE is set", async () => {
    const { settings, requests } = await reranker();
    settings.env.HF_HUB_OFFLINE = "1";
    await expect(openReranker(settings, undefined, "a/tiny")).rejects.toThrow(/HF_HUB_OFFLINE/);
    expect(requests).toEqual([]);
  });

  it("says which folder is damaged, and which model cannot read entailment", async () => {
    const { settings } = await reranker();
    const { score } = await openReranker(settings, undefined, "a/tiny");
    writeFileSync(join(settings.home, "models/a/tiny/onnx-1/weights.bin"), "");
    await expect(score("cat", ["dog"])).rejects.toThrow(/a\/tiny\/onnx-1 failed.*delete it/);
    await expect(openEntailer("a/tiny", settings)).rejects.toThrow(/not trained for entailment/);
  });
});

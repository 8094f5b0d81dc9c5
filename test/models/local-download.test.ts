import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";
import { describe, expect, it } from "vitest";
import { parseHubName } from "../../src/models/local/names.ts";
import { obtain } from "../../src/models/local/obtain.ts";
import { rankedFor } from "../../src/models/local/ranking.ts";
import type { ModelSettings } from "../../src/models/model.ts";
import { listen, startHub } from "./local-support/hub.ts";
import { tinyRepository, tinyWeights } from "./local-support/tiny-model.ts";

const get = (names: string, settings: ModelSettings, signal = new AbortController().signal) =>
  obtain(names.split(" ").map(parseHubName), settings, signal);

const weights = Buffer.from(Array.from({ length: 300_000 }, (_, i) => i % 251));
const ready = { "a/ready": { "m-Q4_K_M.gguf": weights } };

function dequantise(bytes: Buffer, bits: 4 | 8, count: number): number[] {
  return Array.from({ length: count }, (_, index) => {
    const block = Math.floor(index / 32) * (2 + 4 * bits);
    const i = index % 32;
    const half = bytes.readUInt16LE(block);
    const scale = (half >> 15 ? -1 : 1) * 2 ** (((half >> 10) & 31) - 15) * (1 + (half & 1023) / 1024);
    if (bits === 8) return scale * bytes.readInt8(block + 2 + i);
    return scale * (((bytes.readUInt8(block + 2 + (i % 16)) >> (i < 16 ? 0 : 4)) & 15) - 8);
  });
}

describe("conversion", () => {
  it.each([
    ["Q4_0", 4, 0.25 / 8],
    ["Q8_0", 8, 0.25 / 127],
  ] as const)("to %s keeps each weight within a step, and pairs the rotary rows", async (type, bits, step) => {
    const hub = await startHub({ "a/tiny": tinyRepository() });
    const { path, name } = await get(`a/tiny:${type}`, hub.settings);
    expect(name).toBe(`a/tiny:${type}`);
    expect(hub.filesOnDisk()).toEqual([`${type}.gguf`]);
    const { metadata, tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
    expect(metadata).toMatchObject({ "tokenizer.ggml.pre": "smollm", "llama.attention.head_count_kv": 1 });
    expect(tensorInfos[0]).toMatchObject({ name: "token_embd.weight", dtype: GGMLQuantizationType.Q8_0 });

    const rotary = (row: number) => row - (row % 32) + (row % 2) * 16 + Math.floor((row % 32) / 2);
    for (const [tensor, source, sourceRow] of [
      ["attn_q", "self_attn.q_proj", rotary],
      ["attn_k", "self_attn.k_proj", rotary],
      ["attn_v", "self_attn.v_proj", (row: number) => row],
    ] as const) {
      const info = tensorInfos.find(({ name }) => name === `blk.1.${tensor}.weight`);
      const original = tinyWeights.get(`model.layers.1.${source}.weight`) as Float32Array;
      const stored = readFileSync(path).subarray(Number(tensorDataOffset) + Number(info?.offset));
      const errors = dequantise(stored, bits, original.length).map((weight, i) =>
        Math.abs(weight - Number(original[sourceRow(Math.floor(i / 64)) * 64 + (i % 64)])),
      );
      expect(Math.max(...errors)).toBeLessThan(step);
    }
  });

  it.each([
    [{ config: { model_type: "qwen3" } }, /config\.model_type differs/],
    [{ config: { rope_scaling: { factor: 8 } } }, /config\.rope_scaling differs/],
    [{ dtype: "F16" }, /only BF16/],
  ])("refuses %j", async (variant, reason) => {
    const hub = await startHub({ "a/tiny": tinyRepository(variant) });
    await expect(get("a/tiny", hub.settings)).rejects.toThrow(reason);
    expect(hub.filesOnDisk()).toEqual([]);
  });
});

describe("download", () => {
  it("states the size, shows progress, and makes no request the next time", async () => {
    const other = Buffer.from("other");
    const hub = await startHub({
      "a/b": { "mmproj-Q4_K_M.gguf": other, "m-Q8_0.gguf": other, "m.q4_k_m.gguf": weights },
    });
    const file = await get("a/b", hub.settings);
    expect(file.name).toBe("a/b:Q4_K_M");
    expect(readFileSync(file.path).equals(weights)).toBe(true);
    expect(hub.told[0]).toContain("a/b (1 MB");
    expect(hub.told.slice(-2)).toEqual(["part", "all"]);
    hub.requests.length = 0;
    expect([await get(file.name, hub.settings), await get("a/b", hub.settings)]).toEqual([file, file]);
    expect(hub.requests).toEqual([]);
  });

  it("moves down the list with a notice, and stays with what it got", async () => {
    const hub = await startHub(ready);
    const file = await get("a/refused a/ready", hub.settings);
    expect(hub.told[0]).toBe("Cannot get a/refused: the hub answered 403. Trying a/ready instead.");
    hub.requests.length = 0;
    expect(await get("a/refused a/ready", hub.settings)).toEqual(file);
    expect(hub.requests).toEqual([]);
  });

  it("says in one line what is missing when the hub is out of reach", async () => {
    const hub = await startHub(ready);
    const dropping = await listen(createServer((request) => request.destroy()));
    await expect(get("a/ready a/next", { ...hub.settings, env: { HF_ENDPOINT: dropping } })).rejects.toThrow(
      /^Cannot get a\/ready: the hub cannot be reached .*colosseum download/,
    );
    expect(hub.told).toEqual([]);
  });

  it("names what a repository has when the quantisation is not there", async () => {
    const hub = await startHub(ready);
    await expect(get("a/ready:Q2_K", hub.settings)).rejects.toThrow(/Q2_K among m-Q4_K_M\.gguf/);
  });

  it("resumes when the connection breaks", async () => {
    const hub = await startHub(ready, (response, bytes) => {
      if (bytes.length < weights.length) response.end(bytes);
      else response.write(bytes.subarray(0, 1000));
      hub.settings.progress = () => bytes.length === weights.length && response.destroy();
    });
    expect(readFileSync((await get("a/ready", hub.settings)).path).equals(weights)).toBe(true);
    expect(hub.requests.at(-1)?.headers.range).toBe("bytes=1000-");
  });

  it.each(["a/ready", "a/tiny"])("keeps nothing of a damaged %s", async (name) => {
    const hub = await startHub({ ...ready, "a/tiny": tinyRepository() }, (response, bytes) =>
      response.end(Buffer.from(bytes).fill(7, bytes.length - 1)),
    );
    await expect(get(name, hub.settings)).rejects.toThrow(/checksum/);
    expect(hub.filesOnDisk()).toEqual([]);
  });

  it("stops on an abort, without trying the next model", async () => {
    const hub = await startHub(ready, (response, bytes) => response.write(bytes.subarray(0, 1000)));
    const stop = new AbortController();
    hub.settings.progress = () => stop.abort(new Error("interrupted"));
    await expect(get("a/ready a/next", hub.settings, stop.signal)).rejects.toThrow(/^interrupted$/);
    expect(hub.filesOnDisk()).toEqual([]);
    expect(hub.requests).toHaveLength(2);
  });

  it("leaves one whole file after a race, and clears what a dead process left", async () => {
    const hub = await startHub(ready);
    const stale = join(hub.settings.home, "models", ".scratch", `${spawnSync(process.execPath, ["-v"]).pid}-x`);
    mkdirSync(stale, { recursive: true });
    writeFileSync(join(stale, "download"), "half");
    const [file] = await Promise.all([get("a/ready", hub.settings), get("a/ready", hub.settings)]);
    expect(readFileSync(file.path).equals(weights)).toBe(true);
    expect(hub.filesOnDisk()).toEqual(["Q4_K_M.gguf"]);
  });

  it("sends HF_TOKEN to the hub, but not where it redirects or into an error", async () => {
    const storage = await startHub(ready);
    const seen: unknown[] = [];
    const front = createServer((request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(302, { location: storage.url + request.url }).end();
    });
    const env = { HF_ENDPOINT: await listen(front), HF_TOKEN: "made-up" };
    await get("a/ready", { ...storage.settings, env });
    expect(seen).toEqual(["Bearer made-up", "Bearer made-up"]);
    expect(storage.requests.map((request) => request.headers.authorization)).toEqual([undefined, undefined]);
    const malformed = get("a/other", { ...storage.settings, env: { ...env, HF_TOKEN: "made-up\nline" } });
    await expect(malformed).rejects.toThrow(/^(?!.*made-up).*HF_TOKEN holds/s);
  });

  it("goes through the proxy in the settings", async () => {
    const hub = await startHub(ready);
    const { port } = new URL(hub.url);
    const tunnels: unknown[] = [];
    const proxy = createServer().on("connect", (request, client) => {
      tunnels.push(request.url);
      const upstream = connect(Number(port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
      client
        .on("error", () => upstream.destroy())
        .pipe(upstream)
        .on("error", () => client.destroy())
        .pipe(client);
    });
    // Loopback bypasses a proxy, so the hub goes by a name that only this proxy knows.
    Object.assign(hub.settings.env, { HF_ENDPOINT: "http://hub.invalid", HTTP_PROXY: await listen(proxy) });
    await get("a/ready", hub.settings);
    expect(tunnels).toContain("hub.invalid:80");
  });
});

it.each(["", "plain", "a/..", "../a", "a/b/c", "a/b:../c"])("refuses the name %j", (name) => {
  expect(() => parseHubName(name)).toThrow(/names no model/);
});

it.each([
  [{ memoryBytes: 32e9, gpuBytes: 24e9, cores: 4 }, "Qwen3-8B"],
  [{ memoryBytes: 16e9, gpuBytes: 8e9, cores: 4 }, "Qwen3-4B"],
  [{ memoryBytes: 16e9, gpuBytes: 0, cores: 8 }, "Qwen3-4B"],
  [{ memoryBytes: 8e9, gpuBytes: 0, cores: 8 }, "Qwen3-1.7B"],
  [{ memoryBytes: 64e9, gpuBytes: 0, cores: 2 }, "Qwen3-1.7B"],
])("ranks for %j from %s down to SmolLM2", (machine, first) => {
  const ranked = rankedFor(machine);
  expect(ranked[0]?.repository).toContain(first);
  expect(ranked.at(-1)?.repository).toContain("SmolLM2");
});

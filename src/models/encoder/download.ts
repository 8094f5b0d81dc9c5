import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fromHub } from "../local/download.ts";
import type { HubSettings } from "../local/hub.ts";
import { store } from "../local/scratch.ts";
import { checkConfig, FILES } from "./config.ts";
import { buildNetwork } from "./network.ts";
import type { Placed } from "./onnx.ts";
import { convertWeights } from "./weights.ts";

/** Converts the hub's safetensors as they arrive. The folder appears only when it is whole. */
export function downloadEncoder(repository: string, folder: string, settings: HubSettings, signal: AbortSignal) {
  return fromHub(repository, settings, signal, async (hub, announce) => {
    const files = await hub.files();
    const [tokenizer, weights] = [FILES.tokenizer, "model.safetensors"].map((name) =>
      files.find((f) => f.path === name),
    );
    if (!tokenizer || !weights) throw new Error(`it lacks ${FILES.tokenizer} or model.safetensors`);
    const config = checkConfig(await hub.json(FILES.config));
    const download = announce([tokenizer, weights], "once", folder);
    await store(folder, settings.home, async (partial) => {
      const placed = new Map<string, Placed>();
      const write = (name: string, data: Parameters<typeof writeFile>[1]) =>
        writeFile(join(partial, name), data, { mode: 0o600, flush: true });
      await write(FILES.config, JSON.stringify(config));
      await write(FILES.tokenizer, download(tokenizer));
      await write(FILES.weights, convertWeights(download(weights), placed));
      await write(FILES.graph, buildNetwork(config, placed));
      return partial;
    });
  });
}

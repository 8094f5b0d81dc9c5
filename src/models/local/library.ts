import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
// biome-ignore lint/suspicious/noTsIgnore: only the tests install the package, so the error comes and goes
// @ts-ignore
import type * as library from "node-llama-cpp";
import { messageOf } from "../../record/errors.ts";
import { ModelError } from "../model.ts";
import { obtainRuntime } from "../runtime/install.ts";
import { llamaFor } from "../runtime/runtimes.ts";
import type { HubSettings } from "./hub.ts";

export type Library = typeof library;
export type LlamaModel = library.LlamaModel;
export type Sequence = library.LlamaContextSequence;
export type GrammarState = library.LlamaGrammarEvaluationState;
export type Token = library.Token;

export interface Runtime {
  library: Library;
  llama: library.Llama;
  threads: number;
}

/** Many a server has Vulkan's library, and nothing for it to drive. */
const GPU_DEVICES = ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"];

/** The folder of the prebuilt llama.cpp, which is installed first if need be. Nothing is ever compiled. */
export async function obtainLlama(settings: HubSettings, signal: AbortSignal): Promise<string> {
  const plain = await obtainRuntime(llamaFor(), settings, signal);
  if (process.platform === "linux" && !GPU_DEVICES.some(existsSync)) return plain;
  try {
    // Only the library can tell which GPUs have their drivers, so a build for one comes second.
    const gpus = await (await libraryIn(plain)).getLlamaGpuTypes("supported");
    return await obtainRuntime(llamaFor(gpus), settings, signal);
  } catch (error) {
    signal.throwIfAborted();
    settings.notify(`Going on without the GPU. ${firstLine(error)}`);
    return plain;
  }
}

export async function loadRuntime(settings: HubSettings, signal = new AbortController().signal): Promise<Runtime> {
  const folder = await obtainLlama(settings, signal);
  try {
    const library = await libraryIn(folder);
    const logLevel = library.LlamaLogLevel.disabled;
    const llama = await library.getLlama({ build: "never", skipDownload: true, progressLogs: false, logLevel });
    // The library's own default is at least four, and threads without a core wait by spinning.
    return { library, llama, threads: Math.max(1, Math.min(llama.cpuMathCores, availableParallelism())) };
  } catch (error) {
    throw new ModelError(
      `The embedded model's runtime in ${folder} did not load (${firstLine(error)}). If it is damaged, delete it.`,
    );
  }
}

const libraryIn = (folder: string): Promise<Library> => import(pathToFileURL(join(folder, "dist/index.js")).href);

export function firstLine(error: unknown): string {
  return messageOf(error).replace(/\n.*/s, "");
}

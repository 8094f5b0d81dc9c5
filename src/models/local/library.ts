import { availableParallelism } from "node:os";
// biome-ignore lint/suspicious/noTsIgnore: the package is optional, so the error comes and goes
// @ts-ignore
import type * as library from "node-llama-cpp";
import { messageOf } from "../../record/errors.ts";
import { ModelError } from "../model.ts";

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

const PACKAGE = "node-llama-cpp";

/** Loads the prebuilt llama.cpp that came with the package. Nothing is ever downloaded or compiled. */
export async function loadRuntime(): Promise<Runtime> {
  try {
    const library: Library = await import(PACKAGE);
    const logLevel = library.LlamaLogLevel.disabled;
    const llama = await library.getLlama({ build: "never", skipDownload: true, progressLogs: false, logLevel });
    // The library's own default is at least four, and threads without a core wait by spinning.
    return { library, llama, threads: Math.max(1, Math.min(llama.cpuMathCores, availableParallelism())) };
  } catch (error) {
    throw new ModelError(
      `The embedded model needs the optional package ${PACKAGE}, which did not load (${firstLine(error)}). ` +
        "Install again with --include=optional, or choose another model.",
    );
  }
}

export function firstLine(error: unknown): string {
  return messageOf(error).replace(/\n.*/s, "");
}

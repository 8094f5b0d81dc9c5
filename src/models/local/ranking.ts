import { totalmem } from "node:os";
import type { Runtime } from "./library.ts";
import type { HubName } from "./names.ts";

export interface Machine {
  memoryBytes: number;
  /** Zero without a GPU. */
  gpuBytes: number;
  cores: number;
}

const GB = 1e9;

/** Best first, each with what it takes to finish a debate in minutes. */
const RANKED: (HubName & { suits(machine: Machine): boolean })[] = [
  { repository: "Qwen/Qwen3-8B-GGUF", quantisation: "Q4_K_M", suits: (m) => m.gpuBytes >= 12 * GB },
  {
    repository: "Qwen/Qwen3-4B-GGUF",
    quantisation: "Q4_K_M",
    suits: (m) => m.gpuBytes >= 6 * GB || (m.cores >= 8 && m.memoryBytes >= 12 * GB),
  },
  { repository: "ggml-org/Qwen3-1.7B-GGUF", quantisation: "Q4_K_M", suits: () => true },
  { repository: "HuggingFaceTB/SmolLM3-3B", quantisation: "Q4_0", suits: (m) => m.memoryBytes >= 6 * GB },
  { repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct", quantisation: "Q4_0", suits: () => true },
];

export function rankedFor(machine: Machine): HubName[] {
  return RANKED.filter((model) => model.suits(machine));
}

export async function describeMachine({ llama, threads }: Runtime): Promise<Machine> {
  return {
    // A container's limit, where there is one.
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    gpuBytes: llama.gpu ? (await llama.getVramState()).total : 0,
    cores: threads,
  };
}

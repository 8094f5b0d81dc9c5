import { parseJson } from "../../common/json.ts";
import { type Model, ModelError, type ModelReply, type ModelRequest, type ModelSettings } from "../model.ts";
import { compactGrammar } from "./grammar.ts";
import { firstLine, type LlamaModel, type Runtime, type Token } from "./library.ts";
import type { ModelFile } from "./names.ts";
import { PrefixCache } from "./prefixes.ts";
import { promptEncoder } from "./prompt.ts";
import type { Machine } from "./ranking.ts";
import { Scheduler } from "./scheduler.ts";
import { createScratch } from "./scratch.ts";
import { watchFreeCores } from "./threads.ts";

/** The batch is short because an abort waits for it. Flash attention makes a CPU's replies slower. */
const ON_CPU = { contextSize: 4096, batchSize: 128, flashAttention: false };
const ON_GPU = { contextSize: 8192, batchSize: 512 };
/** llama.cpp's CPU kernels multiply four rows at a time. */
const MAX_SEQUENCES = 4;
const MEMORY_SHARE = 0.6;

export async function startEngine(
  { library, llama, threads }: Runtime,
  file: ModelFile,
  machine: Machine,
  settings: ModelSettings,
  signal: AbortSignal,
): Promise<Model> {
  const id = `local:${file.name}`;
  const model = await llama.loadModel({ modelPath: file.path, loadSignal: signal });
  const encode = promptEncoder(library, model);
  const onCpu = model.gpuLayers === 0;
  const tuning = onCpu ? ON_CPU : ON_GPU;
  const contextSize = Math.min(tuning.contextSize, model.trainContextSize);
  const options = { ...tuning, contextSize, swaFullCache: true };
  const count = await sequencesThatFit(model, options, machine);
  const context = await model.createContext({ ...options, sequences: count, threads, createSignal: signal });
  const sequences = Array.from({ length: count }, () => context.getSequence());
  const scratch = await createScratch(settings.home);
  const scheduler = new Scheduler(sequences, new PrefixCache(sequences, scratch.path));
  const closing = new AbortController();
  const stopWatching = watchFreeCores(threads, (cores) => {
    llama.maxThreads = cores;
  });

  async function answer(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const prompt = encode(request);
    if (prompt.length + request.maxOutputTokens >= contextSize) {
      throw new ModelError(
        `A prompt of ${prompt.length} tokens and a reply of ${request.maxOutputTokens} do not fit the ${contextSize} ` +
          `of ${id}. Give it less text, or choose another model.`,
      );
    }
    const grammar = await llama.createGrammar({ grammar: compactGrammar(request.schema) });
    const isWhole = (tokens: Token[]) => parseJson(model.detokenize(tokens, true)) !== undefined;
    const reply = await scheduler.generate({
      prompt,
      maxTokens: request.maxOutputTokens,
      sampling: {
        temperature: request.temperature,
        seed: request.seed,
        grammarEvaluationState: new library.LlamaGrammarEvaluationState({ model, grammar }),
      },
      signal,
      isWhole,
    });
    return {
      // The grammar counts an overlong UTF-8 sequence as one character, but each of its bytes decodes as one.
      text: model.detokenize(reply, true).replace(/\uFFFD+/g, "\uFFFD"),
      inputTokens: prompt.length,
      outputTokens: reply.length,
      costUsd: 0,
      temperature: request.temperature,
      cutOff: !isWhole(reply),
    };
  }

  return {
    id,
    destination: "this machine",
    billing: "free",
    local: true,
    parameters: model.fileInsights.totalParameters,
    onCpu,
    contextTokens: contextSize,
    worstCostUsd: () => null,
    async complete(request, signal) {
      const limits = settings.callTimeoutMs ? [AbortSignal.timeout(settings.callTimeoutMs)] : [];
      try {
        closing.signal.throwIfAborted();
        return await answer(request, AbortSignal.any([signal, closing.signal, ...limits]));
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ModelError) throw error;
        if (limits[0]?.aborted) throw new ModelError(`${id} ran past the time limit of a call. Raise the limit.`);
        throw new ModelError(`${id} failed: ${firstLine(error)}. Try again, or choose another model.`);
      }
    },
    async close() {
      closing.abort(new ModelError(`${id} is closed. Open it again.`));
      await scheduler.idle();
      stopWatching();
      scratch.remove();
      await llama.dispose();
    },
  };
}

async function sequencesThatFit(
  model: LlamaModel,
  options: { contextSize: number },
  machine: Machine,
): Promise<number> {
  const { free } = await model.llama.getVramState();
  for (let sequences = MAX_SEQUENCES; sequences > 1; sequences--) {
    const { cpuRam, gpuVram } = await model.fileInsights.estimateContextResourceRequirementsV2({
      ...options,
      sequences,
      modelGpuLayers: model.gpuLayers,
    });
    if (model.size + cpuRam <= machine.memoryBytes * MEMORY_SHARE && gpuVram <= free * MEMORY_SHARE) return sequences;
  }
  return 1;
}

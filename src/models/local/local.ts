import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { UsageError } from "../../record/errors.ts";
import { type Model, ModelError, type ModelSettings } from "../model.ts";
import { startEngine } from "./engine.ts";
import { firstLine, loadRuntime } from "./library.ts";
import { type ModelFile, parseHubName } from "./names.ts";
import { obtain } from "./obtain.ts";
import { describeMachine, rankedFor } from "./ranking.ts";

/** Opens the embedded model. `name` is `auto`, `OWNER/REPO`, `OWNER/REPO:QUANT` or the path of a `.gguf` file. */
export async function openLocal(
  name: string,
  settings: ModelSettings,
  signal = new AbortController().signal,
): Promise<Model> {
  signal.throwIfAborted();
  let file = /\.gguf$/i.test(name) ? await givenFile(name) : undefined;
  const named = file || name === "auto" ? undefined : [parseHubName(name)];
  // Before the download, which would be wasted if nothing could run it.
  const runtime = await loadRuntime(settings, signal);
  try {
    const machine = await describeMachine(runtime);
    file ??= await obtain(named ?? rankedFor(machine), settings, signal);
    return await startEngine(runtime, file, machine, settings, signal);
  } catch (error) {
    await runtime.llama.dispose();
    signal.throwIfAborted();
    if (error instanceof ModelError) throw error;
    throw new ModelError(
      `Cannot load ${file?.path ?? name}: ${firstLine(error)}. Replace the file if it is damaged, or choose another model.`,
    );
  }
}

async function givenFile(name: string): Promise<ModelFile> {
  const path = resolve(name);
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new UsageError(`There is no model file at ${path}. Check the path, or use local:auto.`);
  return { name: path, path };
}

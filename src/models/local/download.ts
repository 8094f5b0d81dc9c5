import { mkdir, open, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../record/errors.ts";
import { ModelError, type ModelSettings } from "../model.ts";
import { CONVERSIONS, checkDescription, convert } from "./convert.ts";
import { type HubFile, HubRepository } from "./hub.ts";
import { type HubName, type ModelFile, quantisationsFor, storedAs } from "./names.ts";
import { createScratch } from "./scratch.ts";

const PROGRESS_STEPS = 1000;

/** The model could not be had from the hub. */
export class DownloadError extends ModelError {
  readonly reason: string;

  constructor(repository: string, reason: string) {
    super(`Cannot get ${repository}: ${reason}. Check the name, the network and HF_TOKEN, or use local:FILE.gguf.`);
    this.reason = reason;
  }
}

interface Source {
  quantisation: string;
  file: HubFile;
  /** Absent when the file is GGUF already. */
  toGguf?(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

export async function download(name: HubName, settings: ModelSettings, signal: AbortSignal): Promise<ModelFile> {
  let hub: HubRepository | undefined;
  try {
    hub = new HubRepository(name.repository, settings.env, signal);
    const files = await hub.files();
    const { quantisation, file, toGguf } = findGguf(name, files) ?? (await findConvertible(name, files, hub));
    const stored = storedAs(name.repository, quantisation, settings.home);
    const how = toGguf ? "once, converted to a smaller file as it arrives" : "once";
    settings.notify(`Downloading ${name.repository} (${sizeText(file.size)}, ${how}) to ${dirname(stored.path)}`);
    const bytes = hub.download(file, progressReporter(`Downloading ${name.repository}`, file.size, settings));
    await writeAtomically(stored.path, toGguf?.(bytes) ?? bytes, settings.home);
    return stored;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Error && "syscall" in error) {
      throw new ModelError(`Cannot store the model: ${error.message}. Free some space, or set COLOSSEUM_HOME.`);
    }
    throw new DownloadError(name.repository, messageOf(error).replace(/\s+/g, " "));
  } finally {
    await hub?.close();
  }
}

function findGguf(name: HubName, files: HubFile[]): Source | undefined {
  // `mmproj` files hold a model's vision part, under the same quantisation names.
  const models = files.filter(({ path }) => /\.gguf$/i.test(path) && !/mmproj/i.test(path));
  if (models.length === 0) return undefined;
  const wanted = quantisationsFor(name);
  for (const quantisation of wanted) {
    const file = models.find(({ path }) => new RegExp(`(^|[-._])${quantisation}\\.gguf$`, "i").test(path));
    if (file) return { quantisation, file };
  }
  throw new Error(`it has no single file for ${wanted.join(" or ")} among ${models.map((f) => f.path).join(", ")}`);
}

async function findConvertible(name: HubName, files: HubFile[], hub: HubRepository): Promise<Source> {
  const file = files.find(({ path }) => path === "model.safetensors");
  if (!file) throw new Error("it has neither a GGUF file nor a single model.safetensors");
  const quantisation = CONVERSIONS.find((conversion) => quantisationsFor(name).includes(conversion));
  if (!quantisation) throw new Error(`it has no GGUF file, and converts only to ${CONVERSIONS.join(" or ")}`);
  const description = checkDescription({
    config: await hub.json("config.json"),
    tokenizer: await hub.json("tokenizer.json"),
    tokenizer_config: await hub.json("tokenizer_config.json"),
  });
  return { quantisation, file, toGguf: (bytes) => convert(description, bytes, quantisation) };
}

/** Each writer has its own partial file, so two that race both end with a whole model. */
async function writeAtomically(path: string, bytes: AsyncIterable<Uint8Array>, home: string): Promise<void> {
  const scratch = await createScratch(home);
  try {
    const partial = join(scratch.path, "download");
    const file = await open(partial, "wx", 0o600);
    try {
      await writeFile(file, bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await rename(partial, path);
  } finally {
    scratch.remove();
  }
}

function progressReporter(task: string, total: number, settings: ModelSettings): (done: number) => void {
  let lastStep = -1;
  return (done) => {
    const step = Math.floor((done / total) * PROGRESS_STEPS);
    if (step > lastStep) settings.progress(task, done, total);
    lastStep = step;
  };
}

function sizeText(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../record/errors.ts";
import { ModelError } from "../model.ts";
import { FETCH_AHEAD, refuseOffline } from "../offline.ts";
import { CONVERSIONS, convert } from "./convert.ts";
import { checkDescription } from "./description.ts";
import { type HubFile, HubRepository, type HubSettings, Unreachable } from "./hub.ts";
import { type HubName, type ModelFile, quantisationsFor, storedAs } from "./names.ts";
import { store } from "./scratch.ts";

const PROGRESS_STEPS = 1000;
const TEMPLATE_FILE = "chat_template.jinja";

/** The model could not be had from the hub. */
export class DownloadError extends ModelError {
  readonly reason: string;

  constructor(repository: string, reason: string, cure: string) {
    super(`Cannot get ${repository}: ${reason}. Check the name, the network and HF_TOKEN${cure}.`);
    this.reason = reason;
  }
}

interface Source {
  quantisation: string;
  parts: HubFile[];
  converts: boolean;
  toGguf(download: (part: HubFile) => AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
}

export function download(name: HubName, settings: HubSettings, signal: AbortSignal): Promise<ModelFile> {
  return fromHub(
    name.repository,
    settings,
    signal,
    async (hub, announce) => {
      const files = await hub.files();
      const { quantisation, parts, converts, toGguf } =
        findGguf(name, files) ?? (await findConvertible(name, files, hub));
      const stored = storedAs(name.repository, quantisation, settings.home);
      const how = converts ? "once, converted to a smaller file as it arrives" : "once";
      const gguf = toGguf(announce(parts, how, dirname(stored.path)));
      await store(stored.path, settings.home, async (folder) => {
        const partial = join(folder, "download");
        await writeFile(partial, gguf, { mode: 0o600, flush: true });
        return partial;
      });
      return stored;
    },
    ", or use local:FILE.gguf",
  );
}

/** Tells the user what is about to be downloaded, and returns the way to download each part with progress. */
type Announce = (parts: HubFile[], how: string, folder: string) => (part: HubFile) => AsyncIterable<Uint8Array>;

export async function fromHub<T>(
  repository: string,
  settings: HubSettings,
  signal: AbortSignal,
  get: (hub: HubRepository, announce: Announce) => Promise<T>,
  otherCure = "",
): Promise<T> {
  refuseOffline(repository, settings.env);
  let hub: HubRepository | undefined;
  try {
    const opened = new HubRepository(repository, settings.env, signal);
    hub = opened;
    return await get(hub, (parts, how, folder) => {
      const size = parts.reduce((sum, part) => sum + part.size, 0);
      settings.notify(`Downloading ${repository} (${sizeText(size)}, ${how}) to ${folder}`);
      const onBytes = progressReporter(`Downloading ${repository}`, size, settings);
      return (part) => opened.download(part, onBytes);
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof Error && "syscall" in error) {
      throw new ModelError(`Cannot store the model: ${error.message}. Free some space, or set COLOSSEUM_HOME.`);
    }
    // No other model would come either.
    if (error instanceof Unreachable)
      throw new ModelError(
        `Cannot get ${repository}: ${error.message}. Check the network, or ${FETCH_AHEAD}${otherCure}.`,
      );
    throw new DownloadError(repository, messageOf(error).replace(/\s+/g, " "), otherCure);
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
    if (file) return { quantisation, parts: [file], converts: false, toGguf: (download) => download(file) };
  }
  throw new Error(`it has no single file for ${wanted.join(" or ")} among ${models.map((f) => f.path).join(", ")}`);
}

async function findConvertible(name: HubName, files: HubFile[], hub: HubRepository): Promise<Source> {
  const parts = files.filter(({ path }) => /^model(-\d+-of-\d+)?\.safetensors$/.test(path));
  if (parts.length === 0) throw new Error("it has neither a GGUF file nor safetensors");
  const quantisation = CONVERSIONS.find((conversion) => quantisationsFor(name).includes(conversion));
  if (!quantisation) throw new Error(`it has no GGUF file, and converts only to ${CONVERSIONS.join(" or ")}`);
  const description = checkDescription({
    config: await hub.json("config.json"),
    tokenizer: await hub.json("tokenizer.json"),
    template: files.some(({ path }) => path === TEMPLATE_FILE)
      ? await hub.text(TEMPLATE_FILE)
      : Object(await hub.json("tokenizer_config.json")).chat_template,
  });
  const toGguf: Source["toGguf"] = (download) => convert(description, parts.map(download), quantisation);
  return { quantisation, parts, converts: true, toGguf };
}

function progressReporter(task: string, total: number, settings: HubSettings): (bytes: number) => void {
  let lastStep = -1;
  let done = 0;
  return (bytes) => {
    done += bytes;
    const step = Math.floor((done / total) * PROGRESS_STEPS);
    if (step > lastStep) settings.progress(task, done, total);
    lastStep = step;
  };
}

function sizeText(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
}

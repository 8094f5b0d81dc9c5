import { ModelError, type ModelSettings } from "../model.ts";
import { findStored, type HubName, type ModelFile } from "./names.ts";

/** The best candidate that is on disk, with no request made; else the first that can be downloaded. */
export async function obtain(candidates: HubName[], settings: ModelSettings, signal: AbortSignal): Promise<ModelFile> {
  const stored = candidates.map((name) => findStored(name, settings.home)).find(Boolean);
  if (stored) return stored;
  const { download, DownloadError } = await import("./download.ts");
  for (const [index, name] of candidates.entries()) {
    try {
      return await download(name, settings, signal);
    } catch (error) {
      const next = candidates[index + 1];
      if (!next || !(error instanceof DownloadError)) throw error;
      settings.notify(`Cannot get ${name.repository}: ${error.reason}. Trying ${next.repository} instead.`);
    }
  }
  throw new ModelError("No embedded model suits this machine. Choose another model.");
}

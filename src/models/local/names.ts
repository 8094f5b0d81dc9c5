import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../record/errors.ts";

export interface HubName {
  repository: string;
  quantisation?: string | undefined;
}

export interface ModelFile {
  /** What follows `local:` to open this very file again. */
  name: string;
  path: string;
}

const PREFERRED_QUANTISATIONS = ["Q4_K_M", "Q4_0", "Q5_K_M", "Q8_0"];

export function parseHubName(name: string, provider = "local"): HubName {
  const [, repository, quantisation] = /^(\w[\w.-]*\/\w[\w.-]*)(?::(\w[\w-]*))?$/.exec(name) ?? [];
  if (!repository) {
    const forms =
      provider === "local"
        ? "local:auto, local:OWNER/REPO[:QUANT] or local:FILE.gguf"
        : `${provider}:auto or ${provider}:OWNER/REPO`;
    throw new UsageError(`${JSON.stringify(`${provider}:${name}`)} names no model. Use ${forms}.`);
  }
  return { repository, quantisation: quantisation?.toUpperCase() };
}

/** Those that satisfy the name, best first. */
export function quantisationsFor(name: HubName): string[] {
  return name.quantisation ? [name.quantisation] : PREFERRED_QUANTISATIONS;
}

export function storedAs(repository: string, quantisation: string, home: string): ModelFile {
  return { name: `${repository}:${quantisation}`, path: join(home, "models", repository, `${quantisation}.gguf`) };
}

export function findStored(name: HubName, home: string): ModelFile | undefined {
  return quantisationsFor(name)
    .map((quantisation) => storedAs(name.repository, quantisation, home))
    .find(({ path }) => existsSync(path));
}

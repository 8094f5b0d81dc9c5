import { HOSTED, type HostedName } from "../common/providers.ts";
import type { ModelSettings } from "../models/model.ts";
import { connect as connectHosted } from "../models/providers/hosted.ts";
import { connect as connectOllama } from "../models/providers/ollama.ts";
import { UsageError } from "../record/errors.ts";

export const THIS_MACHINE = "this machine";

export const providerOf = (model: string) => model.replace(/:.*/s, "");

/** Who would get the text, as far as the settings tell without opening the model. A run records the exact answer. */
export function destinationOf(model: string, settings: ModelSettings): string {
  const provider = providerOf(model);
  if (provider === "local") return THIS_MACHINE;
  if (provider === "cli") return `the service behind ${model}`;
  if (provider === "ollama") {
    const { loopback, name } = connectOllama(settings);
    return /[:-]cloud$/.test(model) ? "Ollama Cloud" : loopback ? THIS_MACHINE : name;
  }
  if (provider === "compat") {
    if (!settings.baseUrls.compat) throw new UsageError(`${model} needs its server's address. Add --base-url.`);
    return new URL(settings.baseUrls.compat).host;
  }
  if (!Object.hasOwn(HOSTED, provider))
    throw new UsageError(
      `${JSON.stringify(model)} names no provider. Write PROVIDER:NAME; see colosseum serve --help.`,
    );
  const { label, baseUrl } = HOSTED[provider as HostedName];
  const { base, name } = connectHosted(provider as HostedName, settings);
  return base.host === new URL(baseUrl).host ? label : name;
}

import { addressOf, type Defaults, defaultIn, HOSTED, type HostedName } from "../../common/providers.ts";
import { UsageError } from "../../record/errors.ts";
import type { Backend } from "../http/backend.ts";
import { findListed } from "../http/catalogue.ts";
import { Endpoint } from "../http/endpoint.ts";
import type { ModelSettings } from "../model.ts";

/** Assumed when neither the server nor the price table says. Too high a guess ends in the server's own error. */
export const ASSUMED_CONTEXT_TOKENS = 32_768;

export function connect(provider: HostedName, settings: ModelSettings): Endpoint {
  return new Endpoint(addressOf(provider, settings), settings.env);
}

/** Settles which model is meant, and the parts of a back end that follow from that. */
export function choose<T extends { id: string }>(
  provider: HostedName,
  endpoint: Endpoint,
  wanted: string,
  list: T[],
  defaults: Defaults,
  { notify }: ModelSettings,
): { name: string; listed: T | undefined; identity: Pick<Backend, "id" | "destination" | "keyName"> } {
  const { label, baseUrl } = HOSTED[provider];
  const name = wanted || defaultIn(list, defaults);
  if (!name) throw new UsageError(`${label} lists none of the default models. Name one, as in ${provider}:NAME.`);
  if (!wanted && list.length === 0) {
    notify(`${endpoint.name} gave no list of models, so ${name} and the key are unchecked. Check the base URL.`);
  }
  const destination = endpoint.base.host === new URL(baseUrl).host ? label : endpoint.name;
  const identity = { id: `${provider}:${name}`, destination, keyName: endpoint.keyName };
  return { name, listed: findListed(name, list, label), identity };
}

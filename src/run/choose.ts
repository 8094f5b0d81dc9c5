import { keyedService, providerSearch } from "../evidence/web/web.ts";
import { UsageError } from "../record/errors.ts";
import type { Store } from "../store/store.ts";
import { modelSettings, type Settings, webSettings } from "./settings.ts";

const KEYLESS_CONSENT = "consent:tavily-keyless";

export function lineupNamed({ config, configPath }: Settings, name: string): string[] {
  const lineup = Object.hasOwn(config.lineups, name) ? config.lineups[name] : undefined;
  if (lineup) return lineup;
  const known = Object.keys(config.lineups);
  const cure = known.length > 0 ? `Choose ${known.join(" or ")}.` : `Add it under "lineups" in ${configPath}.`;
  throw new UsageError(`There is no line-up named ${JSON.stringify(name)}. ${cure}`);
}

/** The debaters when the caller names none: the configured ones, else the best that this machine has. */
export async function defaultModels(settings: Settings): Promise<string[]> {
  return settings.config.models ?? (await import("../models/seating.ts")).autoSeat(modelSettings(settings));
}

/** The search service when the caller names none. A stranger's keyless service is used only with consent. */
export async function defaultSearch(settings: Settings, store: Store, models: string[]): Promise<string[]> {
  const keyed = keyedService(settings.env);
  if (settings.config.search || keyed) return settings.config.search ?? [keyed ?? ""];
  const provider = providerSearch(models, webSettings(settings));
  // An account may have search turned off, and a gateway may not have it.
  if (provider) return [provider, "wikipedia-fallback"];
  let consent = await store.recall(KEYLESS_CONSENT);
  if (consent === null && settings.confirm) {
    const question =
      "No search key is set. Send search queries to Tavily (tavily.com), in its free keyless mode? If not, Wikipedia is used.";
    consent = (await settings.confirm(question)) ? "yes" : "no";
    await store.remember(KEYLESS_CONSENT, consent);
  }
  return [consent === "yes" ? "tavily-keyless" : "wikipedia"];
}

export function withoutNone(services: string[]): string[] {
  const named = [...new Set(services)];
  if (named.includes("none") && named.length > 1)
    throw new UsageError("Search cannot be both none and a service. Drop one.");
  return named.filter((service) => service !== "none");
}

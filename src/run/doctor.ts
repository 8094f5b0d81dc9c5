import { checkServices } from "../evidence/web/web.ts";
import { checkModels } from "../models/seating.ts";
import { defaultModels, defaultSearch, lineupNamed } from "./choose.ts";
import type { Workshop } from "./plan.ts";
import { modelSettings, webSettings } from "./settings.ts";

/** What works here, and what a debate with no options would use. No model is called and nothing is installed. */
export async function diagnose(
  { settings, store }: Workshop,
  { baseUrl, lineup }: { baseUrl?: string; lineup?: string } = {},
) {
  const silent = { ...settings, notify: () => {}, confirm: undefined };
  const named = lineup === undefined ? undefined : lineupNamed(settings, lineup);
  const [models, search, seats, wouldSearch] = await Promise.all([
    checkModels(modelSettings(silent, baseUrl)),
    checkServices(webSettings(settings)),
    named ?? defaultModels(silent),
    defaultSearch(silent, store),
  ]);
  return { models, search, seats, wouldSearch, configPath: settings.configPath, home: settings.home };
}

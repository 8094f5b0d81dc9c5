import { settingOf, VARIABLES } from "../evidence/web/services/service.ts";
import { withoutLogin } from "../evidence/web/url.ts";
import { openWeb } from "../evidence/web/web.ts";
import { messageOf } from "../record/errors.ts";
import { NOTICES } from "../report/notices.ts";
import { defaultModels, defaultSearch, lineupNamed, withoutNone } from "../run/choose.ts";
import { inMilliseconds } from "../run/options.ts";
import { DEFAULT_MAX_COST_USD, DEFAULT_MAX_TIME_MS, type Options, splitSearch, type Workshop } from "../run/plan.ts";
import { modelSettings, type Settings, webSettings } from "../run/settings.ts";
import { VERSION } from "../run/version.ts";
import { destinationOf, THIS_MACHINE } from "./destination.ts";
import type { ServerSetup } from "./schemas.ts";

/** What `colosseum serve` was started with: its defaults, and the most that a request may ask for. */
export interface ServerOptions extends Options {
  models?: string[];
  judge?: string;
  clerk?: string;
}

const unique = (items: string[]) => [...new Set(items)];

async function offerModels(settings: Settings, options: ServerOptions) {
  const named = [...(options.lineup ? lineupNamed(settings, options.lineup) : []), ...(options.models ?? [])];
  const defaults = unique(named.length > 0 ? named : await defaultModels(settings));
  const known = modelSettings(settings, options.baseUrl);
  const models = defaults.map((id) => ({ id, destination: destinationOf(id, known), default: true }));
  const configured = named.length > 0 ? [] : unique(Object.values(settings.config.lineups).flat());
  for (const id of configured.filter((id) => !defaults.includes(id))) {
    try {
      models.push({ id, destination: destinationOf(id, known), default: false });
    } catch (error) {
      settings.notify(`Passing over ${id}. ${messageOf(error)}`);
    }
  }
  const isOffered = (id: string) => models.some((model) => model.id === id);
  const lineups = Object.entries(settings.config.lineups).filter(([, lineup]) => lineup.every(isOffered));
  return { models, lineups: Object.fromEntries(lineups) };
}

async function offerSearch(
  { settings, store }: Workshop,
  options: ServerOptions,
  seated: string[],
): Promise<ServerSetup["search"]> {
  const { named } = splitSearch(options.search);
  const defaults = withoutNone(named.length > 0 ? named : await defaultSearch(settings, store, seated));
  const keyed = Object.entries(VARIABLES).flatMap(([name, keys]) => (settingOf(settings.env, keys) ? name : []));
  const others = named.length > 0 || settings.config.search ? [] : [...keyed, "wikipedia"];
  return unique([...defaults, ...others]).map((name) => ({
    name,
    label: openWeb([name], webSettings(settings)).services.join(),
    default: defaults.includes(name),
  }));
}

/** The judge and the clerk that the operator named. They sit in every run, whichever models a request picks. */
function offerOfficers(settings: Settings, options: ServerOptions): Pick<ServerSetup, "judge" | "clerk"> {
  const { judge = settings.config.judge, clerk = settings.config.clerk } = options;
  const known = modelSettings(settings, options.baseUrl);
  const seated = (id: string | undefined) => (id ? { id, destination: destinationOf(id, known) } : null);
  return { judge: seated(judge), clerk: seated(clerk) };
}

/** The longest that a debate between these models may take; null for no limit. */
export function timeCeiling(settings: Settings, options: ServerOptions, debaters: string[]): number | null {
  const { maxTime = settings.config.maxTime } = options;
  const { judge, clerk } = offerOfficers(settings, options);
  const known = modelSettings(settings, options.baseUrl);
  const destinations = [...debaters, judge?.id, clerk?.id].flatMap((id) => (id ? destinationOf(id, known) : []));
  if (maxTime !== undefined) return inMilliseconds(maxTime);
  return destinations.every((destination) => destination === THIS_MACHINE) ? null : DEFAULT_MAX_TIME_MS;
}

/** What a debate would use, and what a request may pick. Nothing is downloaded or spent. */
export async function makeOffer(workshop: Workshop, options: ServerOptions): Promise<ServerSetup> {
  const notices: string[] = [];
  // Nobody is at the server's terminal to give consent.
  const settings = { ...workshop.settings, notify: (line: string) => void notices.push(line), confirm: undefined };
  const { models, lineups } = await offerModels(settings, options);
  const seated = models.filter((model) => model.default).map(({ id }) => id);
  const search = await offerSearch({ ...workshop, settings }, options, seated);
  const searched = search.filter((service) => service.default).map(({ name }) => name);
  const sources = (options.sources ?? []).map(withoutLogin);
  if (seated.includes("local:auto")) notices.push(NOTICES.embedded[0]);
  if (searched.join() === "wikipedia" && sources.length === 0) notices.push(NOTICES.wikipedia[0]);
  // With sources, nothing is searched unless a service was named.
  const staysHome = sources.length > 0 && options.search === undefined;
  return {
    version: VERSION,
    models,
    ...offerOfficers(settings, options),
    lineups,
    search: search.map((service) => ({ ...service, default: service.default && !staysHome })),
    sources,
    maxCostUsd: options.maxCost ?? settings.config.maxCost ?? DEFAULT_MAX_COST_USD,
    maxTimeMs: timeCeiling(settings, options, seated),
    notices,
  };
}

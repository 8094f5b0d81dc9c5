import { addressOf, isAzure, keyNameOf } from "../../common/providers.ts";
import { proxiesOf } from "../../common/proxy.ts";
import { messageOf, UsageError } from "../../record/errors.ts";
import type { Query } from "../evidence.ts";
import { oneLine } from "../parse/text.ts";
import type { Page, WebSettings } from "./page.ts";
import type { Findings, Searcher } from "./searcher.ts";
import { brave } from "./services/brave.ts";
import { byModel } from "./services/by-model.ts";
import { exa } from "./services/exa.ts";
import { OLLAMA_KEY, ollama } from "./services/ollama.ts";
import { searxng } from "./services/searxng.ts";
import { MissingSetting, type Service, settingOf, VARIABLES } from "./services/service.ts";
import { keylessTavily, tavily } from "./services/tavily.ts";
import { wikipedia } from "./services/wikipedia.ts";
import { tidy, webUrl } from "./url.ts";

export type { Page, WebSettings };

/** Meant to be shared by concurrent runs, which then share its caches and rate limits. */
export interface Web {
  /** Display names. */
  services: string[];
  worstCostUsd?: number;
  prepare?(): void;
  /** Rejects only when aborted or closed. `query.text` is never sent anywhere. */
  search(query: Query, signal: AbortSignal): Promise<Findings>;
  close(): Promise<void>;
}

export interface ServiceCheck {
  name: string;
  state: "ok" | "absent" | "broken";
  detail: string;
}

const SERVICES = new Map<string, (settings: WebSettings) => Service>(
  Object.entries({
    brave,
    tavily,
    "tavily-keyless": keylessTavily,
    exa,
    searxng,
    anthropic: (settings) => byModel("anthropic", settings),
    openai: (settings) => byModel("openai", settings),
    openrouter: (settings) => byModel("openrouter", settings),
    ollama,
    wikipedia,
    "wikipedia-fallback": (settings) => ({
      ...wikipedia(settings),
      label: "Wikipedia (as a fallback)",
      isFallback: true,
    }),
  }),
);
const CHECK_MS = 10_000;

function openService(name: string, settings: WebSettings): Service {
  const open = SERVICES.get(name);
  if (open) return open(settings);
  throw new UsageError(
    `Unknown search service ${JSON.stringify(name)}. Use ${[...SERVICES.keys()].join(", ")} or none.`,
  );
}

/** The HTTP stack is slow to load, so it waits until a run has begun. */
async function openSearcher(services: Service[], settings: WebSettings): Promise<Searcher> {
  const { Searcher } = await import("./searcher.ts");
  return new Searcher(services, settings);
}

export function openWeb(names: string[], settings: WebSettings): Web {
  const services = [...new Set(names)].map((name) => openService(name, settings));
  if (services.length > 0) proxiesOf(settings.env);
  let searcher: Promise<Searcher> | undefined;
  const opened = () => {
    searcher ??= openSearcher(services, settings);
    return searcher;
  };
  return {
    services: services.map(({ label }) => label),
    worstCostUsd: services.reduce((sum, service) => sum + (service.worstCostUsd ?? 0), 0),
    // A failure shows at the first search.
    prepare: () => void opened().catch(() => {}),
    async search(query, signal) {
      if (services.length === 0) return { pages: [], failures: [] };
      return (await opened()).search(query, signal);
    },
    async close() {
      const closing = searcher;
      searcher = undefined;
      await (await closing)?.close();
    },
  };
}

/** Reads a URL that the user gave, which may be private. */
export async function readUrl(address: string, settings: WebSettings, signal: AbortSignal): Promise<Page> {
  const url = webUrl(address);
  if (!url) throw new UsageError("That address is not an http or https URL. Give a whole URL, or a file's path.");
  const [{ Network }, { Reader }] = await Promise.all([import("./network.ts"), import("./reader.ts")]);
  const network = new Network(settings.env);
  try {
    return await new Reader(network, settings).readGiven(url, signal);
  } catch (error) {
    signal.throwIfAborted();
    throw new UsageError(
      `Cannot read ${tidy(url)}: ${oneLine(messageOf(error))}. Check the address, or save the page and give its file.`,
    );
  } finally {
    await network.close();
  }
}

/** The first service whose key or URL is set. */
export function keyedService(env: WebSettings["env"]): string | null {
  return Object.entries(VARIABLES).find(([, variables]) => settingOf(env, variables))?.[0] ?? null;
}

/** The first provider of these models that searches on the same key. Google's terms forbid it, and so do Azure's. */
export function providerSearch(models: string[], settings: WebSettings): string | undefined {
  return models
    .map((model) => model.trim().replace(/:.*/s, ""))
    .find((provider) => {
      if (provider === "ollama") return settingOf(settings.env, [OLLAMA_KEY]);
      if (provider !== "anthropic" && provider !== "openai" && provider !== "openrouter") return false;
      return keyNameOf(provider, settings) && !isAzure(addressOf(provider, settings).baseUrl);
    });
}

/** Sends one fixed query to Wikipedia and to each service that is set up. */
export function checkServices(settings: WebSettings): Promise<ServiceCheck[]> {
  return Promise.all(
    [...Object.keys(VARIABLES), "wikipedia"].map(async (name): Promise<ServiceCheck> => {
      try {
        const searcher = await openSearcher([openService(name, settings)], settings);
        const [failure] = await searcher.probe(AbortSignal.timeout(CHECK_MS));
        await searcher.close();
        return failure
          ? { name, state: "broken", detail: failure }
          : { name, state: "ok", detail: "It answered a query." };
      } catch (error) {
        return { name, state: error instanceof MissingSetting ? "absent" : "broken", detail: messageOf(error) };
      }
    }),
  );
}

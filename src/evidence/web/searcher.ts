import { setMaxListeners } from "node:events";
import type { Query } from "../evidence.ts";
import { dayOf } from "../parse/date.ts";
import { MB } from "../parse/job.ts";
import { warmParsers } from "../parse/parse.ts";
import { oneLine, paragraphs, titleOf } from "../parse/text.ts";
import { RefusedAddress } from "./address.ts";
import { Client } from "./client.ts";
import { Memo } from "./memo.ts";
import { Network } from "./network.ts";
import type { Page, WebSettings } from "./page.ts";
import { reliabilityOf } from "./publisher.ts";
import { Reader } from "./reader.ts";
import { Fault, type Hit, type Service, type Terms } from "./services/service.ts";
import { type Loaded, type Read, withoutSlowPages } from "./slow-pages.ts";
import { tidy, webUrl } from "./url.ts";

const PAGES_READ = 5;

interface Found {
  hits: Hit[];
  retrievedAt: string;
}

export interface Findings {
  /** In the order of the services, then of each one's ranking. */
  pages: Page[];
  failures: string[];
  costUsd?: number;
  unsureUsd?: number;
}

/** What one search has spent, and the reads that it has started, as some may outlast it. */
interface Outlay {
  costUsd: number;
  unsureUsd: number;
  reads: Promise<Loaded>[];
}

/** Asks each service, and reads the pages behind its first results. */
export class Searcher {
  readonly #settings: WebSettings;
  readonly #network: Network;
  readonly #reader: Reader;
  readonly #clients: Client[];
  readonly #running = new Set<AbortController>();
  readonly #searches = new Memo<Found>({ capacity: 8 * MB, sizeOf: (found) => JSON.stringify(found).length });
  readonly #pages = new Memo<Loaded>({ capacity: 32 * MB, sizeOf: ({ page }) => page.text.length, failureMs: 60_000 });

  constructor(services: Service[], settings: WebSettings) {
    this.#settings = settings;
    this.#network = new Network(settings.env);
    this.#reader = new Reader(this.#network, settings);
    this.#clients = services.map((service) => new Client(service, this.#network, settings.notify));
  }

  async search({ outward, lang, mustBeFree }: Omit<Query, "text" | "limit">, outer: AbortSignal): Promise<Findings> {
    outer.throwIfAborted();
    const controller = new AbortController();
    const signal = AbortSignal.any([outer, controller.signal]);
    // Every page in flight listens to it.
    setMaxListeners(0, signal);
    this.#running.add(controller);
    if (this.#clients.some(({ service }) => !service.givesText)) warmParsers(signal);
    const outlay: Outlay = { costUsd: 0, unsureUsd: 0, reads: [] };
    const searchWith = async (client: Client): Promise<Findings> => {
      try {
        if (mustBeFree && client.service.worstCostUsd)
          throw new Fault("the cost limit leaves no room for more of its searches", "Raise the limit");
        const terms = client.service.termsOf({ outward, lang });
        return { pages: await this.#searchWith(client, terms, signal, outlay), failures: [] };
      } catch (error) {
        return { pages: [], failures: [client.failureLine(error)] };
      }
    };
    const askAll = (fallbacks: boolean) =>
      Promise.all(this.#clients.filter(({ service }) => Boolean(service.isFallback) === fallbacks).map(searchWith));
    const all = await askAll(false);
    if (all.every(({ failures }) => failures.length > 0)) all.push(...(await askAll(true)));
    const { reads, costUsd, unsureUsd } = outlay;
    // A slow page is read on, so that a later search finds it in the cache.
    void Promise.allSettled(reads).then(() => this.#running.delete(controller));
    signal.throwIfAborted();
    return {
      pages: distinct(all.flatMap(({ pages }) => pages)),
      failures: all.flatMap(({ failures }) => failures),
      ...(costUsd > 0 && { costUsd }),
      ...(unsureUsd > 0 && { unsureUsd }),
    };
  }

  /** One fixed query to each service, with no page read: a failure line, or null if it answered. */
  probe(signal: AbortSignal): Promise<(string | null)[]> {
    return Promise.all(
      this.#clients.map((client) =>
        client.service
          .find({ text: "Colosseum", lang: "en" }, client.asker(signal), () => {})
          .then(
            () => null,
            (error) => client.failureLine(error),
          ),
      ),
    );
  }

  close(): Promise<void> {
    for (const controller of this.#running) controller.abort();
    return this.#network.close();
  }

  async #searchWith(client: Client, terms: Terms, signal: AbortSignal, outlay: Outlay): Promise<Page[]> {
    if (!terms.text) return [];
    const { service } = client;
    // Of the searches that share an answer, the first pays for it.
    const find = async (shared: AbortSignal) => {
      const ask = client.asker(shared, () => (outlay.unsureUsd += service.worstCostUsd ?? 0));
      const hits = await service.find(terms, ask, (costUsd) => (outlay.costUsd += costUsd));
      return { hits, retrievedAt: new Date().toISOString() };
    };
    const { hits, retrievedAt } = await this.#searches.get(JSON.stringify([service.label, terms]), signal, find);
    const usable = hits.flatMap((hit) => {
      const url = webUrl(hit.url);
      return url && (hit.text || !this.#reader.refuses(url)) ? [{ hit, url: new URL(tidy(url)) }] : [];
    });
    const reads = usable.slice(0, PAGES_READ).map(({ hit, url }) => this.#read(client, hit, url, signal));
    outlay.reads.push(...reads.map(({ loaded }) => loaded));
    const outcomes = await withoutSlowPages(reads);
    return usable.flatMap(({ hit, url }, rank) => {
      const outcome = outcomes[rank];
      if (outcome?.status === "fulfilled") return outcome.value.page;
      if (outcome?.reason instanceof RefusedAddress) return [];
      if (rank >= PAGES_READ || !hit.copy?.trim()) return snippetOf(hit, url, retrievedAt);
      return this.#pageOf(hit, url, paragraphs(hit.copy.split("\n")), retrievedAt);
    });
  }

  /** A page whose text the service gave. */
  #pageOf({ title, date }: Hit, url: URL, text: string, retrievedAt: string): Page {
    const [location, reliability] = [url.href, reliabilityOf(url, this.#settings.reliability)];
    return {
      location,
      title: titleOf(title) ?? location,
      date: dayOf(date),
      retrievedAt,
      reliability,
      text,
      snippet: false,
    };
  }

  #read(client: Client, hit: Hit, url: URL, signal: AbortSignal): Read {
    const key = hit.text ? `${client.service.label} ${url.href}` : url.href;
    const loaded = this.#pages.get(key, signal, async (shared) => {
      const start = performance.now();
      const page = hit.text
        ? this.#pageOf(hit, url, await hit.text(client.asker(shared)), new Date().toISOString())
        : await this.#reader.readResult(url, shared);
      return { page, tookMs: performance.now() - start };
    });
    return { loaded, since: this.#pages.since(key) ?? performance.now() };
  }
}

function snippetOf(hit: Hit, { href }: URL, retrievedAt: string): Page[] {
  const text = oneLine(hit.snippet?.slice(0, 4000) ?? "");
  if (!text) return [];
  const title = titleOf(hit.title) ?? href;
  return [{ location: href, title, date: dayOf(hit.date), retrievedAt, reliability: "low", text, snippet: true }];
}

/** One page a location: the first that was read, else the first snippet. Each is the caller's own copy. */
function distinct(pages: Page[]): Page[] {
  const byLocation = new Map<string, Page>();
  for (const page of pages) {
    const earlier = byLocation.get(page.location);
    if (!earlier || (earlier.snippet && !page.snippet)) byLocation.set(page.location, { ...page });
  }
  return [...byLocation.values()];
}

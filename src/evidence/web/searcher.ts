import { setMaxListeners } from "node:events";
import type { Query } from "../evidence.ts";
import { dayOf } from "../parse/date.ts";
import { MB } from "../parse/job.ts";
import { warmParsers } from "../parse/parse.ts";
import { oneLine, titleOf } from "../parse/text.ts";
import { RefusedAddress } from "./address.ts";
import { Client } from "./client.ts";
import { Memo } from "./memo.ts";
import { Network } from "./network.ts";
import type { Page, WebSettings } from "./page.ts";
import { reliabilityOf } from "./publisher.ts";
import { Reader } from "./reader.ts";
import type { Hit, Service, Terms } from "./services/service.ts";
import { type Read, withoutSlowPages } from "./slow-pages.ts";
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
}

/** Asks each service, and reads the pages behind its first results. */
export class Searcher {
  readonly #settings: WebSettings;
  readonly #network: Network;
  readonly #reader: Reader;
  readonly #clients: Client[];
  readonly #running = new Set<AbortController>();
  readonly #searches = new Memo<Found>({ capacity: 8 * MB, sizeOf: (found) => JSON.stringify(found).length });
  readonly #pages = new Memo<Page>({ capacity: 32 * MB, sizeOf: (page) => page.text.length, failureMs: 60_000 });

  constructor(services: Service[], settings: WebSettings) {
    this.#settings = settings;
    this.#network = new Network(settings.env);
    this.#reader = new Reader(this.#network, settings);
    this.#clients = services.map((service) => new Client(service, this.#network));
  }

  async search({ outward, topics, lang }: Omit<Query, "text" | "limit">, outer: AbortSignal): Promise<Findings> {
    outer.throwIfAborted();
    const controller = new AbortController();
    const signal = AbortSignal.any([outer, controller.signal]);
    // Every page in flight listens to it.
    setMaxListeners(0, signal);
    this.#running.add(controller);
    if (this.#clients.some(({ service }) => !service.givesText)) warmParsers(signal);
    const reads: Promise<Page>[] = [];
    const all = await Promise.all(
      this.#clients.map((client) =>
        this.#searchWith(client, client.service.termsOf({ outward, topics, lang }), signal, reads).then(
          (pages) => ({ pages, failures: [] }),
          (error) => ({ pages: [], failures: [client.failureLine(error)] }),
        ),
      ),
    );
    // A slow page is read on, so that a later search finds it in the cache.
    void Promise.allSettled(reads).then(() => this.#running.delete(controller));
    signal.throwIfAborted();
    return { pages: distinct(all.flatMap(({ pages }) => pages)), failures: all.flatMap(({ failures }) => failures) };
  }

  /** One fixed query to each service, with no page read: a failure line, or null if it answered. */
  probe(signal: AbortSignal): Promise<(string | null)[]> {
    return Promise.all(
      this.#clients.map((client) =>
        client.service.find({ text: "Colosseum", lang: "en" }, client.asker(signal)).then(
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

  /** Adds each read that it starts to `started`, as some may outlast it. */
  async #searchWith(client: Client, terms: Terms, signal: AbortSignal, started: Promise<Page>[]): Promise<Page[]> {
    if (!terms.text) return [];
    const { service } = client;
    const { hits, retrievedAt } = await this.#searches.get(JSON.stringify([service.label, terms]), signal, (shared) =>
      service.find(terms, client.asker(shared)).then((hits) => ({ hits, retrievedAt: new Date().toISOString() })),
    );
    const usable = hits.flatMap((hit) => {
      const url = webUrl(hit.url);
      return url && (hit.text || !this.#reader.refuses(url)) ? [{ hit, url: new URL(tidy(url)) }] : [];
    });
    const reads = usable.slice(0, PAGES_READ).map(({ hit, url }) => this.#read(client, hit, url, signal));
    started.push(...reads.map(({ page }) => page));
    const outcomes = await withoutSlowPages(reads);
    return usable.flatMap(({ hit, url }, rank) => {
      const outcome = outcomes[rank];
      if (outcome?.status === "fulfilled") return outcome.value;
      return outcome?.reason instanceof RefusedAddress ? [] : snippetOf(hit, url, retrievedAt);
    });
  }

  #read(client: Client, { text, title }: Hit, url: URL, signal: AbortSignal): Read {
    const key = text ? `${client.service.label} ${url.href}` : url.href;
    const page = this.#pages.get(key, signal, async (shared) => {
      if (!text) return this.#reader.readResult(url, shared);
      return {
        location: url.href,
        title: titleOf(title) ?? url.href,
        date: null,
        text: await text(client.asker(shared)),
        retrievedAt: new Date().toISOString(),
        reliability: reliabilityOf(url, this.#settings.reliability),
        snippet: false,
      };
    });
    return { page, since: this.#pages.since(key) ?? performance.now() };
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

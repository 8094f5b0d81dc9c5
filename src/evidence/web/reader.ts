import robotsParser from "robots-parser";
import type { Response } from "undici";
import { formatOf } from "../parse/format.ts";
import { type Format, LIMITS, MB } from "../parse/job.ts";
import { parseBytes } from "../parse/parse.ts";
import { looksPrivate, RefusedAddress, resolvesPrivately } from "./address.ts";
import { ROBOT_NAME } from "./agent.ts";
import { Memo } from "./memo.ts";
import { type Network, readBody, within } from "./network.ts";
import { type Page, shortened, type WebSettings } from "./page.ts";
import { locationOf, reliabilityOf } from "./publisher.ts";
import { tidy, webUrl } from "./url.ts";

// The package's own types describe an ES module, which it is not.
const parseRobots = robotsParser as unknown as (
  url: string,
  text: string,
) => { isAllowed(url: string, agent: string): boolean | undefined };

const RESULT = { bytes: 10 * MB, downloadMs: 6000, parseMs: 8000, characters: 500_000 };
const GIVEN = { bytes: LIMITS.inputBytes, downloadMs: 60_000, parseMs: LIMITS.timeoutMs, characters: Infinity };
const MAX_REDIRECTS = 5;
const ROBOTS_BYTES = MB / 2;
/** Matching costs up to the file's length times the path's, on the main thread. */
const ROBOTS_STEPS = 1e8;
const ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.8,*/*;q=0.1";

interface Route {
  /** The one host that may be private, because the user named it. */
  ownHost?: string;
  obeyRobots: boolean;
}

/** Downloads and parses pages. Its errors are one-line causes. */
export class Reader {
  readonly #network: Network;
  readonly #settings: WebSettings;
  readonly #robots = new Memo<string>({ capacity: 8 * MB, sizeOf: (text) => text.length, failureMs: 60_000 });

  constructor(network: Network, settings: WebSettings) {
    this.#network = network;
    this.#settings = settings;
  }

  readResult(url: URL, signal: AbortSignal): Promise<Page> {
    return this.#read(url, RESULT, signal, async () => ({ obeyRobots: true }));
  }

  /** The user asked for this very page, as in a browser, so robots.txt does not apply. */
  readGiven(url: URL, signal: AbortSignal): Promise<Page> {
    return this.#read(url, GIVEN, signal, async () => ({
      obeyRobots: false,
      ownHost: looksPrivate(url) || (await resolvesPrivately(url)) ? url.hostname : undefined,
    }));
  }

  /** Whether a search result is refused on sight. */
  refuses(url: URL): boolean {
    return looksPrivate(url) && !this.#isListed(url);
  }

  #isListed(url: URL): boolean {
    return this.#settings.privateOrigins.some((origin) => webUrl(origin)?.origin === url.origin);
  }

  async #read(start: URL, limits: typeof RESULT, signal: AbortSignal, route: () => Promise<Route>): Promise<Page> {
    const { pageTimeoutMs = limits.downloadMs, reliability } = this.#settings;
    const { url, bytes, claimed, contentType } = await within(pageTimeoutMs, signal, async (deadline) => {
      const { url, response } = await this.#follow(start, await route(), deadline);
      if (!response.ok) throw new Error(`the server answered HTTP ${response.status}`);
      const contentType = response.headers.get("content-type") ?? "";
      const claimed = claimedBy(contentType, url);
      return { url, claimed, contentType, bytes: await readBody(response, limits.bytes, "refuse") };
    });
    const retrievedAt = new Date().toISOString();
    const about = { contentType, url: tidy(url), isGiven: limits === GIVEN, timeoutMs: limits.parseMs, signal };
    const parsed = await parseBytes(bytes, await formatOf(bytes, claimed), about);
    if (!parsed.text.trim()) throw new Error("it holds no text; it may need JavaScript or a login");
    const location = locationOf(url, parsed.canonical, reliability);
    return {
      location,
      title: parsed.title ?? location,
      date: parsed.date,
      retrievedAt,
      reliability: reliabilityOf(url, reliability),
      text: shortened(parsed.text, limits.characters),
      ...(parsed.unread.length > 0 && { unread: parsed.unread }),
      snippet: false,
    };
  }

  /** Every hop is held to the address rules and to its own site's robots.txt. */
  async #follow(start: URL, route: Route, signal: AbortSignal): Promise<{ url: URL; response: Response }> {
    let url = start;
    let { ownHost } = route;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      // Once another host has had a say, the way back is no longer the user's choice.
      if (url.hostname !== ownHost) ownHost = undefined;
      if (route.obeyRobots) await this.#checkRobots(url, signal);
      const mayBePrivate = ownHost !== undefined || this.#isListed(url);
      const response = await this.#network.send(url, { signal, mayBePrivate, headers: { accept: ACCEPT } });
      const target = response.headers.get("location");
      if (![301, 302, 303, 307, 308].includes(response.status) || !target) return { url, response };
      await response.body?.cancel();
      const next = webUrl(target, url);
      if (!next) throw new RefusedAddress("it redirects to an address that is not http or https");
      url = next;
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  }

  async #checkRobots(url: URL, signal: AbortSignal): Promise<void> {
    const file = new URL("/robots.txt", url.origin);
    const rules = await this.#robots.get(url.origin, signal, (shared) =>
      within(this.#settings.pageTimeoutMs ?? RESULT.downloadMs, shared, async (deadline) => {
        const { response } = await this.#follow(file, { obeyRobots: false }, deadline);
        // RFC 9309: a missing file allows everything, and a failing server nothing.
        if (response.status >= 500 || response.status === 429) throw new Error("its robots.txt is unavailable");
        return response.ok ? new TextDecoder().decode(await readBody(response, ROBOTS_BYTES, "cut")) : "";
      }),
    );
    const path = url.pathname + url.search;
    if (rules.length * path.length > ROBOTS_STEPS) throw new Error("its robots.txt is too long to apply");
    if (parseRobots(file.href, rules).isAllowed(url.origin + path, ROBOT_NAME) === false) {
      throw new Error("its robots.txt forbids reading it");
    }
  }
}

/** Refuses, before its download, what is sure not to be read. */
function claimedBy(contentType: string, url: URL): Format | null {
  const type = contentType.split(";")[0]?.trim().toLowerCase() ?? "";
  if (/^$|octet-stream$/.test(type) && /\.(?:txt|md|csv)$/i.test(url.pathname)) return "text";
  if (/octet-stream$/.test(type) && /\.(?:pdf|docx|xlsx|pptx|eml)$/i.test(url.pathname)) return null;
  if (type === "application/pdf") return "pdf";
  if (type.includes("openxmlformats-officedocument")) return "office";
  if (type === "message/rfc822") return "email";
  if (type === "text/html" || type === "application/xhtml+xml" || type === "") return "html";
  if (type.startsWith("text/") || type === "application/json") return "text";
  throw new Error(`it is ${type.replace(/[^\w/+.-]/g, "").slice(0, 80)}, not HTML, PDF, DOCX, XLSX, PPTX or text`);
}

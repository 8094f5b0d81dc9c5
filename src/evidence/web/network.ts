import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { timeLimited, untilAborted } from "../../common/abort.ts";
import { proxiesOf } from "../../common/proxy.ts";
import { messageOf } from "../../record/errors.ts";
import { megabytes } from "../parse/job.ts";
import { looksPrivate, publicLookup, RefusedAddress, refusalOf, resolvesPrivately } from "./address.ts";
import { userAgent } from "./agent.ts";
import type { WebSettings } from "./page.ts";

interface Request {
  signal: AbortSignal;
  mayBePrivate: boolean;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
}

/** Sends single requests, through the proxy if there is one. It never follows a redirect. */
export class Network {
  readonly #open: EnvHttpProxyAgent;
  readonly #guarded: EnvHttpProxyAgent;
  readonly #proxied: boolean;

  constructor(env: WebSettings["env"]) {
    // Many proxies refuse a tunnel to port 80.
    const options = { ...proxiesOf(env), proxyTunnel: false };
    this.#proxied = Boolean(options.httpProxy || options.httpsProxy);
    this.#open = new EnvHttpProxyAgent(options);
    this.#guarded = new EnvHttpProxyAgent({ ...options, connect: { lookup: publicLookup } });
  }

  async send(url: URL, { signal, mayBePrivate, headers, body }: Request): Promise<Response> {
    // A literal skips the socket's look-up, and so does a request through a proxy.
    if (
      !mayBePrivate &&
      (looksPrivate(url) || (this.#proxied && (await untilAborted(resolvesPrivately(url), signal))))
    ) {
      throw refusalOf(url.hostname);
    }
    try {
      return await fetch(url.origin + url.pathname + url.search, {
        method: body === undefined ? "GET" : "POST",
        headers: { "user-agent": userAgent(), ...basicAuthorization(url), ...headers },
        body,
        signal,
        redirect: "manual",
        dispatcher: mayBePrivate ? this.#open : this.#guarded,
      });
    } catch (error) {
      signal.throwIfAborted();
      const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
      if (cause instanceof RefusedAddress) throw cause;
      const { code } = cause as NodeJS.ErrnoException;
      throw new Error(`${url.host} cannot be reached (${typeof code === "string" ? code : messageOf(cause)})`);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#open.destroy(), this.#guarded.destroy()]);
  }
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64")}` };
}

/** The limit counts decompressed bytes. Past it, the body is refused, or with `cut` ends there. */
export async function readBody(response: Response, limit: number, excess: "refuse" | "cut"): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= limit) continue;
    if (excess === "cut") break;
    throw new Error(`it is larger than ${megabytes(limit)}`);
  }
  return Buffer.concat(chunks, Math.min(size, limit));
}

export class TooSlow extends Error {}

export const within = timeLimited((seconds) => new TooSlow(`it did not answer within ${seconds} s`));

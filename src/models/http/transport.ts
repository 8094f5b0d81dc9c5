import type { IncomingMessage } from "node:http";
import type { Dispatcher } from "undici";
import { UsageError } from "../../record/errors.ts";
import type { ModelSettings } from "../model.ts";

export type Headers = Record<string, string | string[] | undefined>;

interface Outgoing {
  method: "GET" | "POST";
  headers: Record<string, string>;
  body: string | undefined;
  signal: AbortSignal;
}

interface Incoming {
  status: number;
  headers: Headers;
  body: AsyncIterable<Buffer>;
}

export type Transport = (url: URL, request: Outgoing) => Promise<Incoming>;

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

/**
 * Not `fetch`: that is slow to load, gives up after five minutes on a slow local model, and follows redirects,
 * which would carry a key to another host.
 */
export function transportTo(base: URL, env: ModelSettings["env"]): Transport {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const proxy = (base.protocol === "https:" && (env.https_proxy || env.HTTPS_PROXY)) || httpProxy;
  return proxy && !isLoopback(base) ? throughProxy(proxy, env.no_proxy ?? env.NO_PROXY ?? "") : direct;
}

const direct: Transport = async (url, { body, ...options }) => {
  const { request } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(body);
  });
  return { status: response.statusCode ?? 0, headers: response.headers, body: response };
};

function throughProxy(address: string, noProxy: string): Transport {
  const proxy = address.includes("://") ? address : `http://${address}`;
  // The address is left out of the message, as it may hold a password.
  if (!URL.canParse(proxy))
    throw new UsageError("The proxy's address is not a URL. Correct HTTPS_PROXY or HTTP_PROXY.");
  let dispatcher: Dispatcher | undefined;
  return async (url, options) => {
    const { EnvHttpProxyAgent, request } = await import("undici");
    dispatcher ??= new EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, noProxy });
    const { statusCode, headers, body } = await request(url, { ...options, dispatcher, headersTimeout: 0 });
    return { status: statusCode, headers, body };
  };
}

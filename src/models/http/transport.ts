import type { IncomingMessage } from "node:http";
import type { Dispatcher } from "undici";
import { isLoopback } from "../../common/loopback.ts";
import { type Proxies, proxiesOf } from "../../common/proxy.ts";
import type { ModelSettings } from "../model.ts";

const IDLE_MS = 5000;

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

/**
 * Not `fetch`: that is slow to load, gives up after five minutes on a slow local model, and follows redirects,
 * which would carry a key to another host.
 */
export function transportTo(base: URL, env: ModelSettings["env"]): Transport {
  if (isLoopback(base.hostname)) return direct(base);
  const proxies = proxiesOf(env);
  return (base.protocol === "https:" ? proxies.httpsProxy : proxies.httpProxy) ? throughProxy(proxies) : direct(base);
}

async function clientFor({ protocol }: URL) {
  const { request, Agent } = protocol === "https:" ? await import("node:https") : await import("node:http");
  // Node's own agent keeps only 256 idle connections, so a large batch would keep opening new ones.
  return { request, agent: new Agent({ keepAlive: true, timeout: IDLE_MS, maxFreeSockets: Infinity }) };
}

function direct(base: URL): Transport {
  let client: ReturnType<typeof clientFor> | undefined;
  return async (url, { body, ...options }) => {
    client ??= clientFor(base);
    const { request, agent } = await client;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(url, { ...options, agent }, resolve)
        .on("error", reject)
        .end(body);
    });
    return { status: response.statusCode ?? 0, headers: response.headers, body: response };
  };
}

function throughProxy(proxies: Proxies): Transport {
  let dispatcher: Dispatcher | undefined;
  return async (url, options) => {
    const { EnvHttpProxyAgent, request } = await import("undici");
    dispatcher ??= new EnvHttpProxyAgent(proxies);
    const { statusCode, headers, body } = await request(url, { ...options, dispatcher, headersTimeout: 0 });
    return { status: statusCode, headers, body };
  };
}

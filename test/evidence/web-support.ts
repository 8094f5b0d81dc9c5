import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Query } from "../../src/evidence/evidence.ts";
import { openWeb, type WebSettings } from "../../src/evidence/web/web.ts";

interface Seen {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Handler = (response: ServerResponse, request: Seen) => unknown;

export const NEVER = new AbortController().signal;

/** A loopback server that lasts for one test. */
export async function serve(handler: Handler) {
  const seen: Seen[] = [];
  const server = createServer(async (request, response) => {
    const { method = "", headers } = request;
    const entry = {
      method,
      url: new URL(request.url ?? "", `http://${headers.host}`),
      headers,
      body: await text(request),
    };
    seen.push(entry);
    handler(response, entry);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address() as AddressInfo;
  return { server, port, origin: `http://127.0.0.1:${port}`, seen, paths: () => seen.map(({ url }) => url.pathname) };
}

/** Serves each path's handler, and 404 for the rest. */
export function site(routes: Record<string, Handler>) {
  return serve((response, request) => (routes[request.url.pathname] ?? reply(404))(response, request));
}

export function reply(status: number, body: string | Uint8Array = "", headers: Record<string, string> = {}): Handler {
  return (response) => response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);
}

export function json(body: unknown, status = 200, headers: Record<string, string> = {}): Handler {
  return reply(status, JSON.stringify(body), { "content-type": "application/json", ...headers });
}

export const plain = (body: string) => reply(200, body, { "content-type": "text/plain" });
export const redirect = (location: string) => reply(302, "", { location });

export function settings(given: Partial<WebSettings> = {}): WebSettings {
  return { env: {}, baseUrls: {}, privateOrigins: [], reliability: {}, ...given };
}

export function query(given: Partial<Query> = {}): Query {
  return { text: "PRIVATE draft", outward: "cause of tides", topics: [], lang: "en", limit: 5, ...given };
}

export function open(services: string[], given: Partial<WebSettings>) {
  const web = openWeb(services, settings(given));
  onTestFinished(() => web.close());
  return web;
}

/** A web whose every search finds those URLs, each with the snippet "Snippet.". */
export async function webFinding(urls: string[], given: Partial<WebSettings> = {}) {
  const engine = await serve(json({ results: urls.map((url) => ({ url, title: "Result", content: "Snippet." })) }));
  return open(["searxng"], { ...given, baseUrls: { searxng: engine.origin } });
}

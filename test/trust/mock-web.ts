import { createServer } from "node:http";

const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/**
 * A SearXNG instance and the pages that it finds, on loopback. `pages` may be changed while it runs.
 * `intercept(url, response)` may answer a request itself, and then returns true.
 */
export async function mockWeb(pages, intercept = (_url, _response) => false) {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, origin);
    requests.push({ url, headers: request.headers });
    if (intercept(url, response)) return;
    if (url.pathname === "/search") {
      const results = pages.map(({ title, text }, index) => ({ url: `${origin}/page/${index}`, title, content: text }));
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ results }));
    }
    const page = pages[/^\/page\/(\d+)$/.exec(url.pathname)?.[1]];
    if (!page) return response.writeHead(404).end();
    response
      .writeHead(200, { "content-type": "text/html; charset=utf-8" })
      .end(`<html><head><title>${asText(page.title)}</title></head><body><p>${asText(page.text)}</p></body></html>`);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    requests,
    queries: () => requests.flatMap(({ url }) => url.searchParams.get("q") ?? []),
    /** Makes it the default search, and lets the reader visit it. */
    config: { search: ["searxng"], baseUrls: { searxng: origin }, privateOrigins: [origin] },
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}

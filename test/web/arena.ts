import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { PAGES } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const escaped = (words) => words.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A SearXNG instance that finds the same pages for any query, and serves them. */
async function smallWeb(pages) {
  const queries = [];
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname === "/search") {
      queries.push(searchParams.get("q"));
      const results = pages.map(({ title, date }, index) => ({
        url: `${origin}/${index}`,
        title,
        publishedDate: date,
      }));
      return response.setHeader("content-type", "application/json").end(JSON.stringify({ results }));
    }
    const page = pages[pathname.slice(1)];
    if (!page) return response.writeHead(404).end();
    const head = `<title>${escaped(page.title)}</title><meta property="article:published_time" content="${page.date}">`;
    response
      .setHeader("content-type", "text/html; charset=utf-8")
      .end(`<html><head>${head}</head><body><p>${escaped(page.text)}</p></body></html>`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, queries, close: () => server.close().closeAllConnections() };
}

/** The built `colosseum serve` with scripted models, in a scratch home. All that it can reach is set up here. */
export async function openArena({ scripts, pages = PAGES.yes, server: serverOptions = {}, env: more = {} }) {
  const [models, web] = await Promise.all([modelServer(scripts, serverOptions), smallWeb(pages)]);
  const home = mkdtempSync(join(tmpdir(), "colosseum-arena-"));
  const config = {
    models: models.models,
    baseUrls: { compat: models.baseUrl, ollama: web.origin, wikipedia: web.origin },
    privateOrigins: [web.origin],
  };
  writeFileSync(join(home, "config.json"), JSON.stringify(config));
  const env = { HOME: home, COLOSSEUM_HOME: home, PATH: home, HF_ENDPOINT: web.origin, SEARXNG_URL: web.origin };
  const launch = (...args) =>
    spawn(process.execPath, [MAIN, ...args], {
      cwd: home,
      env: { ...env, ...more },
      stdio: ["ignore", "pipe", "pipe"],
    });

  let child: ChildProcess;
  async function start(port) {
    child = launch("serve", "--port", port);
    const errors = text(child.stderr);
    for await (const url of createInterface(child.stdout)) return url;
    throw new Error(`The server did not start: ${await errors}`);
  }
  async function stop() {
    if (child.kill("SIGTERM")) await once(child, "close");
  }
  const url = await start("0");

  return {
    url,
    home,
    calls: models.calls,
    queries: web.queries,
    stop,
    restart: () => start(new URL(url).port),
    /** Runs the command in the same home, and gives its output. */
    command: (...args) => text(launch(...args).stdout),
    async close() {
      await stop();
      await models.close();
      web.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** Holds the model calls of one role until `release`. */
export function holdAt(role) {
  const gate = new EventTarget();
  const released = once(gate, "release");
  return {
    intercept: async (call) => void (call.role === role && (await released)),
    release: () => gate.dispatchEvent(new Event("release")),
  };
}

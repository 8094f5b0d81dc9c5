import { createServer, request as forward } from "node:http";
import { onTestFinished, vi } from "vitest";
import { Engine } from "../../src/run/engine.ts";
import { openStore } from "../../src/store/open.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION, SAMPLES } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { mockWeb } from "./mock-web.ts";

/** A user with scripted models and a mock web, all of which go when the test ends. */
export async function world({ scripts = SAMPLES.easy.scripts, pages = PAGES.yes, intercept, onWeb, ...settings } = {}) {
  const [server, web] = await Promise.all([modelServer(scripts, { intercept }), mockWeb(pages, onWeb)]);
  const baseUrls = { ...web.config.baseUrls, ...settings.config?.baseUrls };
  const user = scratchUser({ ...settings, config: { ...web.config, ...settings.config, baseUrls } });
  const opened = [server, web];
  onTestFinished(() => Promise.all(opened.map((thing) => thing.close())));
  const kept = async (opening) => {
    const thing = await opening;
    opened.push(thing);
    return thing;
  };
  return {
    server,
    web,
    user,
    /** The arguments of a debate. */
    ask: (...more) => [QUESTION, ...modelFlags(server), "--seed", "1", ...more],
    /** The same for the library. */
    options: { models: server.models, baseUrl: server.baseUrl, seed: 1 },
    engine: () => kept(Engine.open({ env: user.env, cwd: user.cwd })),
    store: () => kept(openStore({ home: user.home })),
  };
}

/** Puts a model server behind a list that gives each of its models these details, such as a price. */
export async function listedAs(server, details) {
  const data = server.models.map((model) => ({ id: model.replace("compat:", ""), owned_by: "scripted", ...details }));
  const front = createServer((request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify({ data }));
    const onward = forward(
      new URL(request.url, server.baseUrl),
      { method: "POST", headers: request.headers },
      (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward.on("error", () => response.destroy()));
  });
  await new Promise((listening) => front.listen(0, "127.0.0.1", listening));
  onTestFinished(() => front.close().closeAllConnections());
  return `http://127.0.0.1:${front.address().port}/v1`;
}

export function refuse(response, status, message) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));
  return true;
}

export const until = (condition) => vi.waitUntil(condition, { timeout: 50_000, interval: 10 });

/** A verdict without what differs between two plays of one debate. */
export function substance({ id, createdAt, elapsedMs, usage, sources, ...rest }) {
  return { ...rest, sources: sources.map(({ retrievedAt, ...source }) => source) };
}

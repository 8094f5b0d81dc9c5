import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { Engine } from "../../src/run/engine.ts";
import { startServer } from "../../src/server/server.ts";
import { MAIN, scratchUser } from "../support/cli.ts";
import { seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { clientOf, firstLine } from "./client.ts";

export const NOTES = { name: "notes.md", text: "The Harwick bridge reopened to lorries after its deck was rebuilt." };

/** Scripted models. After `hold(role)`, calls for that role wait until `release()`. */
export async function scriptedModels(scripts = { alpha: seat("yes"), beta: seat("yes"), gamma: seat("no") }) {
  let gate = null;
  const intercept = async (call) => {
    if (call.role !== gate?.role) return false;
    gate.reached();
    await gate.open;
    return false;
  };
  const server = await modelServer(scripts, { intercept });
  onTestFinished(() => server.close());
  return {
    ...server,
    /** Resolves when the first such call has come. */
    hold: (role) =>
      new Promise((reached) => {
        gate = { role, reached };
        gate.open = new Promise((release) => Object.assign(gate, { release }));
      }),
    release() {
      gate.release();
      gate = null;
    },
  };
}

/** A SearXNG that finds nothing and remembers what it was asked. */
export async function searchServer() {
  const queries = [];
  const server = createServer((request, response) => {
    queries.push(new URL(request.url, "http://localhost").searchParams.get("q"));
    response.writeHead(200, { "content-type": "application/json" }).end('{"results":[]}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { queries, env: { SEARXNG_URL: `http://127.0.0.1:${server.address().port}` } };
}

export async function openEngine(user) {
  const engine = await Engine.open({ env: user.env, cwd: user.cwd });
  onTestFinished(() => engine.close());
  return engine;
}

/** A server in this process. By default it offers two scripted models and no search. */
export async function serving(options = {}, { pageFolder = undefined, scripts = undefined, ...place } = {}) {
  const models = await scriptedModels(scripts);
  const user = scratchUser(place);
  const engine = await openEngine(user);
  const usual = { models: models.models.slice(0, 2), baseUrl: models.baseUrl, search: ["none"] };
  const server = await startServer(engine, { ...usual, ...options }, { host: "127.0.0.1", port: 0, pageFolder });
  onTestFinished(() => server.close());
  return { api: clientOf(server.url), engine, models, user };
}

/** Starts a command that runs until it is stopped. */
export function daemon(user, args) {
  const child = spawn(process.execPath, [MAIN, ...args], { cwd: user.cwd, env: user.env });
  const exited = once(child, "exit").then(([code]) => code);
  const stop = (signal) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  return { stop, printed: firstLine(child.stdout), said: firstLine(child.stderr) };
}

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf, UsageError } from "../record/errors.ts";
import type { Engine } from "../run/engine.ts";
import { createApp } from "./app.ts";
import { Arena } from "./arena.ts";
import { tokenFor } from "./guard.ts";
import type { ServerOptions } from "./offer.ts";
import { builtPage } from "./page.ts";
import { Policy } from "./policy.ts";
import type { ServerSetup } from "./schemas.ts";

interface Place {
  host: string;
  /** 0 takes any free one. */
  port: number;
  pageFolder?: string;
}

interface Server {
  url: string;
  hasToken: boolean;
  offer: ServerSetup;
  /** Drops every connection. The runs stop when the engine is closed. */
  close(): Promise<void>;
}

/** Reads the sources once now, so that a wrong path is the operator's error and not each visitor's. */
async function checkSources(
  { pool, settings }: Engine,
  { sources = [], mask = settings.config.mask, signal }: ServerOptions,
): Promise<void> {
  const choice = { services: [], own: undefined, sources, attachments: [], cwd: settings.cwd, unmasked: !mask };
  await (await pool.evidence(choice, signal ?? new AbortController().signal)).close();
}

export async function startServer(engine: Engine, options: ServerOptions, place: Place): Promise<Server> {
  const { host, port, pageFolder = builtPage() } = place;
  const token = tokenFor(host, engine.settings.env);
  const policy = await Policy.open(engine, options);
  await checkSources(engine, options);
  if (engine.hasWorkers) await engine.queue();

  const app = createApp(new Arena(engine, policy), token, pageFolder);
  // The models' and the reader's own requests must keep Node's Request and Response.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new UsageError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another --port or --host.`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    hasToken: token !== undefined,
    offer: policy.offer,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

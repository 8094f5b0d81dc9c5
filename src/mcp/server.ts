import { once } from "node:events";
import { Writable } from "node:stream";
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { inert } from "../report/inert.ts";
import type { Engine } from "../run/engine.ts";
import type { Options } from "../run/plan.ts";
import { VERSION } from "../run/version.ts";
import { Jobs } from "./jobs.ts";
import { Policy } from "./policy.ts";
import { TOOLS } from "./tools.ts";

/** Returns the only way to standard output. What a library or a worker prints from now on goes to standard error. */
function claimStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk, _, done) => write(chunk, done) });
}

/** The library's transport, which also tells when it has closed, whatever the cause. */
class Connection extends StdioServerTransport {
  readonly #closing = new AbortController();
  readonly closed = this.#closing.signal;

  override async close(): Promise<void> {
    await super.close();
    this.#closing.abort();
  }
}

/** Serves one client until it leaves or `signal` aborts. `options` are the defaults and the limits of every run. */
export async function serveMcp(engine: Engine, options: Options, folders: string[], signal: AbortSignal) {
  const desk = { engine, policy: new Policy(engine, options, folders), jobs: new Jobs(engine) };
  const transport = new Connection(process.stdin, claimStandardOutput());
  const serving = serveStdio(
    () => {
      const server = new McpServer({ name: "colosseum", version: VERSION });
      for (const register of TOOLS) register(server, desk);
      return server;
    },
    { transport, onerror: ({ message }) => process.stderr.write(`colosseum: ${inert(message)}\n`) },
  );
  const over = AbortSignal.any([signal, transport.closed]);
  if (!over.aborted) await once(over, "abort");
  await serving.close();
}

import { once } from "node:events";
import type { Command } from "commander";
import { WAITS_FOR_WORKERS } from "../../run/dispatch.ts";
import { type RunFlags, toOptions, wholeNumber, withRunFlags } from "../flags.ts";
import { withSession } from "../session.ts";

const DEFAULT_PORT = 7878;
const DEFAULT_CONCURRENCY = 8;

async function serve(flags: RunFlags & { host: string; port: number }): Promise<void> {
  const options = { ...toOptions(flags), models: flags.model, judge: flags.judge, clerk: flags.clerk };
  const { startServer } = await import("../../server/server.ts");
  await withSession({}, async ({ engine, screen, signal }) => {
    const server = await startServer(engine, { ...options, signal }, flags);
    for (const notice of server.offer.notices) screen.notify(notice);
    if (engine.hasWorkers) screen.notify(WAITS_FOR_WORKERS);
    if (server.hasToken)
      screen.notify("In a browser, add /?token= and the value of COLOSSEUM_TOKEN on the first visit.");
    process.stdout.write(`${server.url}\n`);
    if (!signal.aborted) await once(signal, "abort");
    await server.close();
  });
}

async function worker({ concurrency }: { concurrency: number }): Promise<void> {
  const { work } = await import("../../run/queue/worker.ts");
  await withSession({}, ({ engine, signal }) => work(engine, concurrency, signal));
}

export function registerServe(program: Command): void {
  const command = program
    .command("serve")
    .description("serve the web page and the HTTP API; the options are its defaults and its limits")
    .option("--port <number>", "0 takes any free one", wholeNumber("--port", 0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "where to listen; any but loopback needs COLOSSEUM_TOKEN", "127.0.0.1");
  withRunFlags(command).action(serve);
  program
    .command("worker")
    .description("play the debates that serve, batch and eval hand over; needs COLOSSEUM_DATABASE_URL")
    .option("--concurrency <count>", "debates at once", wholeNumber("--concurrency", 1, 1000), DEFAULT_CONCURRENCY)
    .action(worker);
}

import type { Command } from "commander";
import { Interrupted } from "../../record/errors.ts";
import { inert } from "../../report/inert.ts";
import { modelSettings } from "../../run/settings.ts";
import { withSession } from "../session.ts";

async function download(specs: string[], flags: { quiet?: boolean }): Promise<void> {
  await withSession(flags, async ({ engine, screen, signal }) => {
    const { downloadAhead } = await import("../../models/download-ahead.ts");
    try {
      for await (const name of downloadAhead(specs, modelSettings(engine.settings), signal))
        screen.above(() => process.stdout.write(`Ready: ${inert(name)}\n`));
    } catch (error) {
      throw signal.aborted ? new Interrupted("Stopped.") : error;
    }
  });
}

export function registerDownload(program: Command): void {
  program
    .command("download")
    .description("get the embedded models and their runtimes now, to work offline later")
    .argument("[models...]", "local:… or encoder:…", ["local:auto", "encoder:auto"])
    .option("-q, --quiet", "show no progress")
    .action(download);
}

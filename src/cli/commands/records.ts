import { type Command, Option } from "commander";
import { EXPORTS, type ExportFormat } from "../../exports/formats.ts";
import type { LoadedRun } from "../../exports/portable.ts";
import { Engine } from "../../run/engine.ts";
import { loadSettings, webSettings } from "../../run/settings.ts";
import { type OutputFlags, withReportFlags } from "../flags.ts";
import { printVerdict } from "../print.ts";
import { printJson } from "../screen.ts";
import { withSession } from "../session.ts";

/** A file is read without opening the store, so that looking at one leaves nothing behind. */
async function load(idOrFile: string): Promise<LoadedRun> {
  const { loadRun, namesFile, readPortable } = await import("../../exports/portable.ts");
  if (namesFile(idOrFile)) return readPortable(idOrFile);
  const engine = await Engine.open();
  return loadRun(engine.store, idOrFile).finally(() => engine.close());
}

async function exportRun(name: string, { format }: { format: ExportFormat }): Promise<void> {
  const { entries } = await load(name);
  process.stdout.write(await EXPORTS[format].write(entries));
}

async function verify(name: string, { online, json }: { online?: boolean; json?: boolean }): Promise<void> {
  const run = await load(name);
  const verification = await (await import("../../verify/verify.ts")).verifyRun(run);
  const quotations = online
    ? await (await import("../../verify/online.ts")).checkQuotations(run.verdict, webSettings(await loadSettings({})))
    : undefined;
  if (json) printJson({ ...verification, quotations });
  else process.stdout.write((await import("../../verify/describe.ts")).describeVerification(verification, quotations));
  if (!verification.ok) process.exitCode = 1;
}

async function importFile(path: string): Promise<void> {
  const { readPortable } = await import("../../exports/portable.ts");
  const { importRun } = await import("../../exports/import.ts");
  const run = await readPortable(path);
  await withSession({}, async ({ engine }) => void process.stdout.write(`${await importRun(engine.store, run)}\n`));
}

export function registerRecords(program: Command): void {
  withReportFlags(program.command("show"))
    .description("print the report of a stored or exported run")
    .argument("<id|file>")
    .action(async (name: string, flags: OutputFlags) =>
      printVerdict((await load(name)).verdict, flags, `colosseum show ${name}`),
    );

  program
    .command("export")
    .description("print a run as one file; the JSON holds all of it, prompts and material included")
    .argument("<id|file>")
    .addOption(new Option("--format <name>", "the kind of file").choices(Object.keys(EXPORTS)).default("json"))
    .action(exportRun);

  program
    .command("import")
    .description("store an exported run that verifies, and print its id")
    .argument("<file>")
    .action(importFile);

  program
    .command("verify")
    .description("check a run's hashes and recompute its decisions; needs no model")
    .argument("<id|file>")
    .option("--online", "also look for each quotation on its page")
    .option("--json", "print one JSON object")
    .action(verify);
}

import { type Command, Option } from "commander";
import type { LoadedRun } from "../../run/portable.ts";
import type { OutputFlags } from "../flags.ts";
import { printJson } from "../screen.ts";
import { withSession } from "../session.ts";
import { printVerdict } from "../watch.ts";

/** A file is read without opening the store, so that looking at one leaves nothing behind. */
async function withRun(idOrFile: string, work: (run: LoadedRun) => Promise<void>): Promise<void> {
  const { loadRun, namesFile, readPortable } = await import("../../run/portable.ts");
  if (namesFile(idOrFile)) return work(await readPortable(idOrFile));
  return withSession({}, async ({ engine }) => work(await loadRun(engine.store, idOrFile)));
}

const EXPORTERS = {
  async json({ entries }: LoadedRun) {
    printJson((await import("../../run/portable.ts")).toPortable(entries));
  },
  async md({ verdict }: LoadedRun) {
    process.stdout.write((await import("../../report/markdown.ts")).renderMarkdown(verdict));
  },
  async html({ entries }: LoadedRun) {
    process.stdout.write(await (await import("../../report/html/page.tsx")).renderHtml(entries));
  },
};

export function registerRecords(program: Command): void {
  program
    .command("show")
    .description("print the report of a stored or exported run")
    .argument("<id|file>")
    .option("--json", "print one JSON object")
    .option("--brief", "print only the summary")
    .action((name: string, flags: OutputFlags) => withRun(name, ({ verdict }) => printVerdict(verdict, flags)));

  program
    .command("export")
    .description("print a run as one file; the JSON holds all of it, prompts and material included")
    .argument("<id|file>")
    .addOption(new Option("--format <name>", "the kind of file").choices(Object.keys(EXPORTERS)).default("json"))
    .action((name: string, { format }: { format: keyof typeof EXPORTERS }) => withRun(name, EXPORTERS[format]));
}

import { type Command, Option } from "commander";
import { UsageError } from "../../record/errors.ts";
import { validated } from "../../run/options.ts";
import { webSettings } from "../../run/settings.ts";
import { gate, statusesIn } from "../fail-on.ts";
import { type OutputFlags, type RunFlags, repeatable, toOptions, withOutputFlags, withRunFlags } from "../flags.ts";
import { readPiped } from "../piped.ts";
import { CHECK_FORMATS, type CheckFormat, printCheck } from "../print.ts";
import { type Session, withSession } from "../session.ts";
import { watch } from "../watch.ts";

interface CheckFlags extends RunFlags, OutputFlags {
  format?: CheckFormat;
  date?: string;
  failOn?: string[];
  fresh?: boolean;
}

async function readSubject(name: string, { engine: { settings }, screen, signal }: Session) {
  const { readDocument } = await import("../../evidence/material.ts");
  if (name !== "-") return readDocument(name, { cwd: settings.cwd, web: webSettings(settings), signal });
  const piped = await readPiped(screen, true);
  if (!piped) throw new UsageError("Nothing was piped in. Pipe the text, or name a file or a URL.");
  return piped;
}

async function check(name: string, flags: CheckFlags): Promise<void> {
  const { checkDocument, Day } = await import("../../protocols/check/start/start.ts");
  const options = toOptions(flags);
  const failOn = statusesIn(flags.failOn ?? []);
  const date = validated(Day.optional(), flags.date, () => "--date");
  await withSession(flags, async (session) => {
    const { engine, screen, signal } = session;
    const document = await readSubject(name, session);
    const run = checkDocument(
      engine,
      { ...document, date: date ?? document.date },
      { ...options, fresh: flags.fresh, signal },
    );
    await watch(run, screen);
    const report = await run;
    await printCheck(report, flags);
    if (failOn.length > 0) await gate(failOn, report, engine.store, screen);
  });
}

export function registerCheck(program: Command): void {
  const command = program
    .command("check")
    .description("fact-check a document, claim by claim; its claims are searched for")
    .argument("<file|url>", "text, Markdown, HTML, PDF, DOCX, XLSX, PPTX or EML; - reads piped input")
    .option("--date <day>", 'the day it was written, for words like "last week" (default: its own date, else today)')
    .option(
      "--fail-on <marks>",
      "exit 1 on any of refuted, disputed, unverified, not-checked (comma-separated), or if no check could be made",
      repeatable,
    )
    .option("--fresh", "check every claim again, whatever an earlier check found")
    .addOption(
      new Option("--format <name>", "the form of the report (default: text)").choices(CHECK_FORMATS).conflicts("json"),
    );
  withOutputFlags(withRunFlags(command)).action(check);
}

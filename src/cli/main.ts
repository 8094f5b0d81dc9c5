#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { Interrupted, messageOf, UsageError } from "../record/errors.ts";
import { inert } from "../report/inert.ts";
import { VERSION } from "../run/version.ts";
import { registerAsk } from "./commands/ask.ts";
import { registerBatch } from "./commands/batch.ts";
import { registerCheck } from "./commands/check.ts";
import { registerDemo } from "./commands/demo.ts";
import { registerDoctor } from "./commands/doctor.ts";
import { registerDownload } from "./commands/download.ts";
import { registerHistory } from "./commands/history.ts";
import { registerMcp } from "./commands/mcp.ts";
import { registerRecords } from "./commands/records.ts";
import { registerServe } from "./commands/serve.ts";

const program = new Command("colosseum")
  .description("Answers a question by debate between models. Citations are checked, and confidence is computed.")
  .version(VERSION)
  .exitOverride()
  .configureOutput({ outputError: () => {} });

for (const register of [
  registerAsk,
  registerCheck,
  registerBatch,
  registerHistory,
  registerRecords,
  registerDemo,
  registerDoctor,
  registerDownload,
  registerServe,
  registerMcp,
])
  register(program);

// The program's own help lists no command's options.
let helpOf = "colosseum";
program.hook("preSubcommand", (_, command) => {
  helpOf = `colosseum ${command.name()}`;
});

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const isParser = error instanceof CommanderError;
  const message = isParser
    ? `${error.message.replace(/^error: /, "").replace(/(?<![.)])$/, ".")} See ${helpOf} --help.`
    : messageOf(error);
  process.stderr.write(`colosseum: ${inert(message)}\n`);
  return error instanceof Interrupted ? 130 : isParser || error instanceof UsageError ? 2 : 1;
}

// A reader that leaves early, such as `head`, is no fault.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.exit(stream === process.stdout ? report(`Cannot write the output: ${error.message}.`) : 1);
  });

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}

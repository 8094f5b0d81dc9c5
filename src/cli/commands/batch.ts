import type { Command } from "commander";
import { DEFAULT_PROTOCOL, PROTOCOL_HELP, QUESTION_PROTOCOLS } from "../../protocols/registry.ts";
import { repeatable, toNumber, withRunFlags } from "../flags.ts";

function withBatchFlags(command: Command): Command {
  withRunFlags(command)
    .argument("<file>", "CSV, TSV, JSON Lines or one question a line; - for standard input")
    .option("--concurrency <count>", "questions at a time (default: 8; with a model on this machine, 1)", toNumber)
    .option("--fresh", "debate every question anew, whatever was answered before")
    .option("--quiet", "print no progress");
  for (const option of command.options) {
    if (option.long === "--max-cost") option.description = "the most to spend on all the rows together (default: 1)";
    if (option.long === "--max-time")
      option.description = "the longest for one debate, such as 90s or 5m (default: 10m)";
  }
  return command;
}

export function registerBatch(program: Command): void {
  withBatchFlags(program.command("batch").description("debate many questions; a second run does only what is missing"))
    .option("--protocol <name>", `${PROTOCOL_HELP} (default: ${DEFAULT_PROTOCOL})`)
    .option("--format <name>", "jsonl (default) or csv")
    .option("--json", "print each row's whole verdict, as JSON Lines")
    .action(async (file, flags) => (await import("../batch.ts")).batch(file, flags));

  withBatchFlags(program.command("eval").description("score against known answers, beside three baselines"))
    .option(
      "--protocol <name>",
      `${QUESTION_PROTOCOLS.join(" or ")}; repeatable (default: ${DEFAULT_PROTOCOL})`,
      repeatable,
    )
    .option("--limit <count>", "only the first so many rows", toNumber)
    .option("--sample <count>", "so many rows at random, chosen by --seed", toNumber)
    .option("--plot <file.svg>", "also draw the results in this file")
    .option("--json", "print one JSON object")
    .action(async (file, flags) => (await import("../eval.ts")).evaluate(file, flags));
}

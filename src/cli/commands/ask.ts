import { type Command, Option } from "commander";
import { toResult } from "../../protocols/check/result.ts";
import { DEFAULT_PROTOCOL, PROTOCOL_HELP } from "../../protocols/registry.ts";
import { UsageError } from "../../record/errors.ts";
import { Severity } from "../../record/parts.ts";
import { cleanQuestion } from "../../run/options.ts";
import {
  type OutputFlags,
  type RunFlags,
  repeatable,
  toOptions,
  withLimitFlags,
  withModelFlags,
  withOutputFlags,
  withRunFlags,
} from "../flags.ts";
import { readPiped } from "../piped.ts";
import { printVerdict } from "../print.ts";
import { gateReview, requireReview } from "../review-gate.ts";
import { Screen } from "../screen.ts";
import { withSession } from "../session.ts";
import { watch } from "../watch.ts";

async function ask(
  words: string[],
  flags: RunFlags & OutputFlags & { failOn?: Severity },
  command: Command,
): Promise<void> {
  const typed = words.join(" ");
  if (process.argv.length === 2 && process.stdin.isTTY) return command.parent?.outputHelp();
  // A mistyped command must not cost a debate.
  if (/^[a-z]+( [0-9a-f]{4,12}| \S+\.\w+)?$/.test(typed) && process.argv[2] === words[0] && !words[0]?.includes(" "))
    throw new UsageError(
      `There is no command "${words[0]}". See colosseum --help, or debate it with: colosseum ask ${typed}`,
    );
  const options = toOptions(flags);
  if (words.length > 0) cleanQuestion(typed);

  const piped = await readPiped(new Screen(flags.quiet), words.length === 0);
  const question = cleanQuestion(typed || (piped?.text ?? ""));
  await withSession(flags, async ({ engine, screen, signal }) => {
    const { failOn } = flags;
    const material = typed && piped ? [piped] : [];
    const run = engine.ask(
      question,
      { ...options, material, signal },
      (plan) => failOn && requireReview(question, plan),
    );
    await watch(run, screen);
    const verdict = await run;
    await printVerdict(verdict, flags);
    if (failOn) gateReview(failOn, verdict);
  });
}

async function resume(id: string, flags: RunFlags & OutputFlags): Promise<void> {
  const options = toOptions(flags);
  await withSession(flags, async ({ engine, screen, signal }) => {
    const run = engine.resumeAs(toResult, id, { ...options, signal });
    await watch(run, screen, { fromResume: true });
    await printVerdict(await run, flags);
  });
}

export function registerAsk(program: Command): void {
  const command = program
    .command("ask", { isDefault: true })
    .description("debate a question; piped input is its context, or is the question")
    .argument("[question...]")
    .option("--protocol <name>", `${PROTOCOL_HELP} (default: ${DEFAULT_PROTOCOL})`)
    .option("--context <path|url>", "material under review, such as a design or a diff; repeatable", repeatable)
    .option("--follow <id>", "follow up an earlier run, with its verdict and sources")
    .addOption(
      new Option("--fail-on <severity>", "exit 1 on a finding this bad or worse, or on an incomplete review").choices(
        Severity.options,
      ),
    );
  withOutputFlags(withRunFlags(command)).action(ask);
  const again = program
    .command("resume")
    .description("go on with a run that was stopped, with other models or limits if you like")
    .argument("<id>");
  withOutputFlags(withLimitFlags(withModelFlags(again), "the run's own", "the run's own")).action(resume);
  program.addHelpText(
    "after",
    '\nThe default command is ask: colosseum "Is a tomato a fruit?"\nIts options: colosseum ask --help',
  );
}

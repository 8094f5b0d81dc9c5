import { type Command, Option } from "commander";
import { z } from "zod";
import { PlainOptions, validated } from "../run/options.ts";
import type { Options } from "../run/plan.ts";

export interface RunFlags extends Pick<Options, "lineup" | "baseUrl" | "sources" | "context" | "mask"> {
  model?: string[];
  judge?: string;
  clerk?: string;
  search?: string[];
}

export interface OutputFlags {
  json?: boolean;
  brief?: boolean;
  full?: boolean;
  quiet?: boolean;
}

export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];
export const toNumber = (value: string) => (value.trim() === "" ? Number.NaN : Number(value));

export function wholeNumber(flag: string, least: number, most: number): (text: string) => number {
  const cure = `give a whole number from ${least} to ${most}`;
  return (text) => validated(z.int(cure).min(least, cure).max(most, cure), toNumber(text), () => flag);
}

/** Who takes part. */
export function withModelFlags(command: Command): Command {
  return command
    .option(
      "-m, --model <provider:name>",
      "a debater; repeat for more (openai, anthropic, google, openrouter, nim, ollama, compat, cli, local)",
      repeatable,
    )
    .option("--lineup <name>", "the debaters listed under this name in the config file")
    .option("--judge <provider:name>", "the presiding judge (default: the first model)")
    .option("--clerk <provider:name>", "the model that checks claims (default: the first model)")
    .option("--base-url <url>", "the OpenAI-compatible server of compat: models");
}

/** Who takes part, what they may search, and the limits. */
export function withRunFlags(command: Command): Command {
  const flagged = withModelFlags(command)
    .option(
      "--search <name>",
      "brave, tavily, tavily-keyless, exa, searxng, anthropic, openai, openrouter, ollama, wikipedia or none; repeatable",
      repeatable,
    )
    .option("--sources <path|url>", "references that you trust: a file, folder or page; repeatable", repeatable)
    .option("--no-mask", "let the keys, tokens and passwords in your documents reach the models")
    .option("--rounds <1..5>", "the most rounds (default: 5; with a small model, 1)", toNumber)
    .option("--stakes <level>", "low, medium or high; high adds an expert to the jury")
    .option("--lang <code>", "the language of the report (default: the question's)")
    .option("--seed <number>", "fixes the seating and the sampling", toNumber);
  return withLimitFlags(flagged);
}

export function withLimitFlags(command: Command, cost = "1", time = "10m for remote models"): Command {
  return command
    .option("--max-cost <usd>", `the most to spend (default: ${cost})`, (value) => toNumber(value.replace(/^\$/, "")))
    .option("--max-time <duration>", `the longest to take, such as 90s or 5m (default: ${time})`);
}

export function withReportFlags(command: Command): Command {
  return command
    .option("--json", "print one JSON object")
    .option("--brief", "print only the answer, its confidence and any findings")
    .addOption(new Option("--full", "also print the whole debate, with every passage quoted").conflicts("brief"));
}

export function withOutputFlags(command: Command): Command {
  return withReportFlags(command).option("--quiet", "print no progress");
}

export function toOptions(flags: RunFlags): Options {
  const { model: models, lineup, judge, clerk, baseUrl, search, sources, context } = flags;
  const plain = validated(
    PlainOptions,
    flags,
    (name) => `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
  );
  // Commander gives true for a flag that is absent, which must not override the config file.
  const mask = flags.mask && undefined;
  return { ...plain, models, lineup, judge, clerk, baseUrl, search, sources, context, mask };
}

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { z } from "zod";
import type { WebSettings } from "../evidence/web/web.ts";
import type { ModelSettings } from "../models/model.ts";
import { messageOf, UsageError } from "../record/errors.ts";
import { Reliability } from "../record/evidence.ts";
import { Duration, inMilliseconds, PlainOptions, validated } from "./options.ts";

const names = z.array(z.string().min(1)).min(1);
const webAddress = z.url({ protocol: /^https?$/, error: "give an http or https URL" });

const Config = z.strictObject({
  ...PlainOptions.pick({ protocol: true, rounds: true, lang: true, maxCost: true, maxTime: true }).shape,
  models: names.optional(),
  judge: z.string().optional(),
  clerk: z.string().optional(),
  lineups: z.record(z.string(), names).default({}),
  search: names.optional(),
  baseUrls: z.record(z.string(), webAddress).default({}),
  commands: z.record(z.string(), names).default({}),
  privateOrigins: z.array(webAddress).default([]),
  reliability: z.record(z.string(), Reliability).default({}),
  mask: z.boolean().default(true),
  callTimeout: Duration.optional(),
  pageTimeout: Duration.optional(),
});
export type Config = z.infer<typeof Config>;

/** Where Colosseum finds its settings, and how it speaks to the user. */
export interface Surroundings {
  /** Keys and settings. Default: `process.env`. */
  env?: Record<string, string | undefined>;
  /** What relative paths start from. Default: the working folder. Nothing is ever read from it unasked. */
  cwd?: string;
  /** The data folder. Default: `COLOSSEUM_HOME`, else the platform's usual one. */
  home?: string;
  /** Hears notices, such as who will get the text. Default: nobody does. */
  notify?(message: string): void;
  /** Hears how a model's download is going. */
  progress?(task: string, doneBytes: number, totalBytes: number): void;
  /** Asks the user a yes-or-no question. Without it, nothing that needs consent is used. */
  confirm?(question: string): Promise<boolean>;
}

export interface Settings extends Required<Omit<Surroundings, "confirm">>, Pick<Surroundings, "confirm"> {
  configPath: string;
  /** The config file, overridden by the environment. */
  config: Config;
}

const listOf = (value: string) => value.split(",").map((item) => item.trim());

const VARIABLES: Record<string, [keyof Config, (value: string) => unknown]> = {
  COLOSSEUM_MODELS: ["models", listOf],
  COLOSSEUM_JUDGE: ["judge", String],
  COLOSSEUM_CLERK: ["clerk", String],
  COLOSSEUM_SEARCH: ["search", listOf],
  COLOSSEUM_LANG: ["lang", String],
  COLOSSEUM_MAX_COST: ["maxCost", Number],
  COLOSSEUM_MAX_TIME: ["maxTime", String],
};

async function readConfig(path: string): Promise<Config> {
  let json: unknown = {};
  try {
    json = JSON.parse(new TextDecoder().decode(await readFile(path)).trim() || "{}");
  } catch (error) {
    // The parser's own message quotes the file, which may hold a secret.
    const cause =
      error instanceof SyntaxError
        ? `it is not valid JSON${/ at position \d+/.exec(error.message) ?? ""}`
        : messageOf(error);
    if ((error as NodeJS.ErrnoException).code !== "ENOENT")
      throw new UsageError(`Cannot read ${path}: ${cause}. Mend or remove it.`);
  }
  return validated(Config, json, (key) => (key ? `"${key}" in ${path}` : path));
}

export async function loadSettings(surroundings: Surroundings): Promise<Settings> {
  const { env = process.env, cwd = process.cwd(), notify = () => {}, progress = () => {}, confirm } = surroundings;
  const chosenHome = surroundings.home ?? (env.COLOSSEUM_HOME || undefined);
  const usual = envPaths("colosseum", { suffix: "" });
  const home = resolve(cwd, chosenHome ?? usual.data);
  const configPath = join(chosenHome ? home : usual.config, "config.json");

  let config = await readConfig(configPath);
  for (const [variable, [key, read]] of Object.entries(VARIABLES)) {
    const value = env[variable]?.trim();
    if (value) config = validated(Config, { ...config, [key]: read(value) }, () => variable);
  }
  if (env.COLOSSEUM_BASE_URL)
    config.baseUrls.compat = validated(webAddress, env.COLOSSEUM_BASE_URL, () => "COLOSSEUM_BASE_URL");
  return { env, cwd, home, notify, progress, confirm, configPath, config };
}

export function modelSettings(
  { env, home, notify, progress, config }: Settings,
  baseUrl?: string | null,
): ModelSettings {
  const baseUrls = baseUrl
    ? { ...config.baseUrls, compat: validated(webAddress, baseUrl, () => "The base URL") }
    : config.baseUrls;
  const callTimeoutMs = config.callTimeout === undefined ? undefined : inMilliseconds(config.callTimeout);
  return { env, home, notify, progress, baseUrls, commands: config.commands, callTimeoutMs };
}

export function webSettings({ env, config }: Settings): WebSettings {
  const { baseUrls, privateOrigins, reliability, pageTimeout } = config;
  return {
    env,
    baseUrls,
    privateOrigins,
    reliability,
    pageTimeoutMs: pageTimeout === undefined ? undefined : inMilliseconds(pageTimeout),
  };
}

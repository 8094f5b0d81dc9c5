import { messageOf, UsageError } from "../../record/errors.ts";
import type { Model, ModelSettings } from "../model.ts";
import { oneLine } from "../one-line.ts";
import { type AgentCli, type Host, NotReady, type Seat } from "./agent.ts";
import { aichat } from "./aichat.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { commandSeat } from "./command.ts";
import { copilot } from "./copilot.ts";
import { findProgram } from "./environment.ts";
import { gemini } from "./gemini.ts";
import { llm } from "./llm.ts";
import { runSealed } from "./sealed.ts";
import { seatedModel } from "./seated.ts";
import { quoteCause, secretsIn } from "./secrets.ts";

export interface CliProbe {
  id: string;
  family: string;
  /** Only `ready` may be seated automatically. `own` is the user's command; `unsafe` cannot be locked down. */
  state: "ready" | "own" | "missing" | "logged-out" | "unsafe";
  advice: string;
}

type Found = { program: string; seat: Seat };

/** In order of preference. */
const KNOWN = new Map<string, AgentCli>(Object.entries({ claude, codex, gemini, copilot, llm, aichat }));
const LOOK_TIMEOUT_MS = 15_000;
const KEY_NOTICE = "spends an API key, not a subscription, and a call's cost is not known beforehand.";

/** Opens `NAME`, `NAME:MODEL` or a command from the user's config. Nothing is spent. */
export async function openCli(name: string, settings: ModelSettings): Promise<Model> {
  // `gh copilot` only launches copilot, and may download it unasked, so gh is never run.
  const spec = isCommand(name, settings) ? name : name.replace(/^gh[ -]copilot(?=:|$)/, "copilot");
  const id = `cli:${spec}`;
  const { program, seat } = await find(spec, settings).catch((error: unknown) => {
    throw error instanceof NotReady ? new UsageError(error.message) : error;
  });
  if (seat.spendsKey) settings.notify(`${id} ${KEY_NOTICE}`);
  return seatedModel(id, program, seat, settings);
}

/** The state of each known CLI and each command in the user's config. Spends and installs nothing. */
export function probeClis(settings: ModelSettings): Promise<CliProbe[]> {
  const names = new Set([...KNOWN.keys(), ...Object.keys(settings.commands)]);
  return Promise.all([...names].map((name) => probe(name, settings)));
}

async function probe(name: string, settings: ModelSettings): Promise<CliProbe> {
  const id = `cli:${name}`;
  try {
    const { family, spendsKey } = (await find(name, settings)).seat;
    if (isCommand(name, settings)) {
      return {
        id,
        family,
        state: "own",
        advice: `Your own command. It is not locked down, so it sits only with -m ${id}.`,
      };
    }
    return { id, family, state: "ready", advice: spendsKey ? `It ${KEY_NOTICE}` : "It is installed and set up." };
  } catch (error) {
    if (!(error instanceof NotReady)) throw error;
    return { id, family: KNOWN.get(name)?.family ?? name, state: error.state, advice: error.message };
  }
}

function isCommand(name: string, settings: ModelSettings): boolean {
  return Object.hasOwn(settings.commands, name);
}

async function find(spec: string, settings: ModelSettings): Promise<Found> {
  if (isCommand(spec, settings)) {
    const [command = "", ...args] = settings.commands[spec] ?? [];
    const advice = `The program "${oneLine(command, 200)}" of cli:${spec} is not on PATH: give its full path in your config.`;
    return { program: locate(command, settings, advice), seat: commandSeat(spec, args) };
  }
  const [name = "", ...rest] = spec.split(":");
  const cli = KNOWN.get(name);
  if (!cli || isCommand(name, settings)) {
    const known = [...KNOWN.keys()].join(", ");
    throw new UsageError(
      `Unknown agent CLI "${oneLine(spec, 60)}". Use one of ${known}, or the bare name of a command in your config.`,
    );
  }
  const program = locate(name, settings, `${name} is not on PATH: install it with \`${cli.install}\`.`);
  try {
    return { program, seat: await cli.seat(hostFor(program, settings), rest.join(":") || undefined) };
  } catch (error) {
    if (error instanceof NotReady) throw error;
    // A parser's further lines quote the settings file, keys and all.
    const cause = quoteCause(messageOf(error).replace(/\n.*/s, ""), secretsIn(settings.env));
    throw new NotReady("unsafe", `${name} could not be checked: ${cause}. See that it runs in a terminal.`);
  }
}

function locate(command: string, settings: ModelSettings, advice: string): string {
  const program = findProgram(command, settings.env);
  if (process.platform === "win32") throw new NotReady("missing", "Agent CLIs need Linux or macOS: use WSL.");
  if (!program) throw new NotReady("missing", advice);
  return program;
}

function hostFor(program: string, settings: ModelSettings): Host {
  const userHome = settings.env.HOME;
  if (!userHome) throw new Error("HOME is not set");
  return {
    env: settings.env,
    userHome,
    async look(invoke) {
      const output = await runSealed(program, invoke, settings, { timeoutMs: LOOK_TIMEOUT_MS });
      if (output.exceeded) throw new Error(`it passed its ${output.exceeded} limit`);
      return output;
    },
  };
}

import type { Tokens } from "../model.ts";
import type { Env } from "./environment.ts";
import type { Invocation, Output } from "./sealed.ts";

/** The user's machine, as one CLI may see it. */
export interface Host {
  env: Env;
  /** The user's home folder, where the CLI keeps its login. */
  userHome: string;
  /** Runs the CLI, sealed, for a look that spends nothing. */
  look(invoke: (folder: string) => Invocation): Promise<Output>;
}

export interface Call {
  /** Ends with the schema, for CLIs and models that cannot enforce one. */
  system: string;
  /** Never starts with a command character. */
  prompt: string;
  /** Null when the seat takes none. */
  schema: Record<string, unknown> | null;
  temperature: number | null;
}

export interface Answer {
  text?: string | undefined;
  /** The CLI's own account of a failure. */
  fault?: string | undefined;
  usedTool?: boolean;
  tokens?: Tokens | undefined;
  costUsd?: number | undefined;
  cutOff?: boolean;
}

/** A CLI that is logged in and locked down. */
export interface Seat {
  destination: string;
  family: string;
  contextTokens: number;
  /** It is known to spend an API key, not a subscription. */
  spendsKey: boolean;
  takes: { schema: boolean; temperature: boolean };
  /** Keys that only the CLI's files hold or name, so that its output can be cleaned of them too. */
  storedKeys?: Env;
  invoke(call: Call, folder: string): Invocation;
  read(output: Output): Answer;
}

export interface AgentCli {
  /** The family that a probe reports when the CLI cannot say. */
  family: string;
  install: string;
  /** Rejects with `NotReady` when the CLI cannot be seated. */
  seat(host: Host, model: string | undefined): Promise<Seat>;
}

export class NotReady extends Error {
  readonly state: "missing" | "logged-out" | "unsafe";

  constructor(state: NotReady["state"], advice: string) {
    super(advice);
    this.state = state;
  }
}

/** For CLIs that take no system prompt, or would treat it as a template. */
export function wholePrompt(call: Call): string {
  return `Instructions:\n\n${call.system}\n\n${call.prompt}`;
}

export function modelFlag(model: string | undefined): string[] {
  return model ? [`--model=${model}`] : [];
}

/** Who gets the text: the vendor, unless the user has pointed the CLI elsewhere. */
export function destinationOf(vendor: string, baseUrl: string | undefined): string {
  return baseUrl && URL.canParse(baseUrl) ? new URL(baseUrl).host : vendor;
}

import type { TaskData } from "../prompts/task-data.ts";
import type { Entailment } from "../record/entailment.ts";

export type Effort = "low" | "medium" | "high";

export interface ModelRequest {
  /** The role's name, such as `draft`. It is sent as the schema's name. */
  name: string;
  system: string;
  prompt: string;
  /** What the prompt says, as data, for a scripted model. */
  data?: TaskData;
  /** JSON Schema of the reply: an object with every field required. */
  schema: Record<string, unknown>;
  temperature: number;
  /** Room for the reply alone; a back end adds its own allowance for thinking. */
  maxOutputTokens: number;
  seed: number;
  /** How many leading characters of `prompt` other turns have too. With the system text, they may be cached. */
  shared?: number | undefined;
  /** How hard a model that thinks may do so. Default: low. */
  effort?: Effort | undefined;
}

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

export interface ModelReply extends Tokens {
  text: string;
  /** Null when the price is unknown, or a subscription pays. */
  costUsd: number | null;
  /** Null when the model takes none. */
  temperature: number | null;
  /** The reply hit a length limit. */
  cutOff: boolean;
}

/**
 * Hears how a call stands, so that what may be billed can be counted: no try is out, one is about to be sent, or one
 * was taken and brought no reply. Throwing ends the call.
 */
export type TryWatcher = (state: "waiting" | "sending" | "lost") => void;

export interface Model {
  /** `provider:name`, as the user would type it. */
  readonly id: string;
  /** Who gets the text, such as `Anthropic` or `this machine`. */
  readonly destination: string;
  readonly billing: "metered" | "unpriced" | "subscription" | "free";
  /** It runs on this machine, so it has no default time limit and is given no speculative work. */
  readonly local: boolean;
  readonly parameters?: number | undefined;
  /** It runs in this process, on a CPU. */
  readonly onCpu?: boolean;
  /** A debate gets smaller turns. Default: by the two facts above. */
  readonly small?: boolean;
  /** Prompt and reply together. */
  readonly contextTokens: number;
  /** The most that a call of this size can cost, thinking included; null unless `metered`. */
  worstCostUsd(tokens: Tokens, effort?: Effort): number | null;
  /** Retries passing faults itself. Rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ModelRequest, signal: AbortSignal, watch?: TryWatcher): Promise<ModelReply>;
  /** Only an encoder has it. Rejects like `complete`. */
  entail?(premise: string, statement: string, signal: AbortSignal): Promise<Entailment>;
  close?(): Promise<void>;
}

/** With fewer parameters, a model garbles what it paraphrases, and gives every claim of a list the same mark. */
export const isSmall = (model: Partial<Model>) => model.small ?? (model.onCpu || (model.parameters || Infinity) < 4e9);

/** What a back end may read. Nothing under `models/` touches `process.env`. */
export interface ModelSettings {
  env: Record<string, string | undefined>;
  /** By provider, from `--base-url` (for `compat`) and the user's config. */
  baseUrls: Record<string, string>;
  /** Commands that the user's config names, seated as `cli:NAME`: the program, then its arguments. */
  commands: Record<string, string[]>;
  /** Colosseum's data folder; downloads go below it. */
  home: string;
  /** The longest that one attempt may take; each back end has its own default. */
  callTimeoutMs?: number | undefined;
  /** One line for the user. */
  notify(message: string): void;
  /** Reports a long download or conversion. */
  progress(task: string, doneBytes: number, totalBytes: number): void;
}

/** A call failed for good. The message is one line with the cause and the cure, and holds no key. */
export class ModelError extends Error {
  override name = "ModelError";
  /** `request`: the model is there, but will not take this one. `silence`: it never answered. `outage`: all else. */
  readonly kind: "request" | "silence" | "outage";

  constructor(message: string, kind: ModelError["kind"] = "outage") {
    super(message);
    this.kind = kind;
  }
}

import type { Model, ModelRequest, Tokens } from "../model.ts";
import type { JsonSchema } from "../schema.ts";

/** One request as it goes out. A null part is one that this server does not take. */
export interface Attempt extends Pick<ModelRequest, "name" | "system" | "prompt" | "data"> {
  schema: JsonSchema | null;
  temperature: number | null;
  seed: number | null;
  /** Thinking included. */
  maxTokens: number;
  /** Ask for little thinking, in the provider's own way. */
  lowEffort: boolean;
  /** The server refused the usual name of the length limit. */
  renameLimit: boolean;
}

export interface Completion {
  text: string;
  cutOff: boolean;
  inputTokens?: number | undefined;
  outputTokens?: number | undefined;
  /** Both are parts of `inputTokens`. */
  cacheReadTokens?: number | undefined;
  cacheWriteTokens?: number | undefined;
  /** What the server says it charged. */
  costUsd?: number | undefined;
  /** The model thought before it answered. */
  thought?: boolean;
  /** A library left these out of the request. */
  temperatureDropped?: boolean;
  schemaDropped?: boolean;
}

export type Price = (usage: Tokens & Pick<Completion, "cacheReadTokens" | "cacheWriteTokens">) => number;

/** What a provider supplies. `reliableModel` adds all the handling of faults. */
export interface Backend extends Pick<Model, "id" | "destination" | "contextTokens" | "parameters"> {
  keyName: string;
  local?: boolean;
  /** Left out when unknown. */
  price?: Price | "free" | undefined;
  /** It is known to spend output tokens on thinking. */
  thinks?: boolean;
  takesTemperature?: boolean;
  takesSchema?: boolean;
  /** The most calls that it serves at once, if it says. */
  slots?: number | undefined;
  /** One try, with no retries. Rejects with a `Fault`. */
  send(attempt: Attempt, signal: AbortSignal): Promise<Completion>;
}

/** Stands in for a reply that a filter withheld, so that the cause and the cost are both kept. */
export function withheld(reason: string): string {
  return `[withheld by the provider: ${reason}]`;
}

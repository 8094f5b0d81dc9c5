import type { Price } from "../../common/prices.ts";
import type { Effort, Model, ModelRequest } from "../model.ts";
import type { JsonSchema } from "../schema.ts";

/** One request as it goes out. A null part is one that this server does not take. */
export interface Attempt extends Pick<ModelRequest, "name" | "system" | "prompt" | "data"> {
  schema: JsonSchema | null;
  temperature: number | null;
  seed: number | null;
  /** Thinking included. */
  maxTokens: number;
  effort: Effort | null;
  /** Where in `prompt` a part that is to be cached ends, ascending. Null if the server takes no such marks. */
  cacheMarks: number[] | null;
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
  /** It caches what is marked, and charges extra for writing that. */
  takesCacheMarks?: boolean;
  /** The most calls that it serves at once, if it says. */
  slots?: number | undefined;
  /** One try, with no retries. Rejects with a `Fault`. */
  send(attempt: Attempt, signal: AbortSignal): Promise<Completion>;
}

/** The prompt as a list of text parts, with `mark` added to each that ends at a cache mark. */
export function partsOf<Mark extends object>({ prompt, cacheMarks }: Attempt, mark: Mark) {
  const starts = [0, ...(cacheMarks ?? [])];
  return starts.map((start, index) => {
    const end = starts[index + 1];
    return { type: "text" as const, text: prompt.slice(start, end), ...(end !== undefined && mark) };
  });
}

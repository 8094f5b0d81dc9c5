import { z } from "zod";
import { isAzure } from "../../common/providers.ts";
import { UsageError } from "../../record/errors.ts";
import { oneLine } from "../one-line.ts";
import { count } from "./chat.ts";
import { type Endpoint, withinTime } from "./endpoint.ts";
import { explain, Fault } from "./fault.ts";

const LOOK_UP_TIMEOUT_MS = 10_000;

const openAiList = z.object({
  data: z.array(
    z.looseObject({
      id: z.string(),
      context_length: count,
      context_window: count,
      max_model_len: count,
      max_input_tokens: count,
    }),
  ),
});

/**
 * A free request made before a debate. A dead server or a refused key is a `UsageError`;
 * any other trouble gives undefined, since many servers that work have no such page.
 */
export async function lookUp<T>(
  endpoint: Endpoint,
  path: string,
  shape: z.ZodType<T>,
  signal: AbortSignal | undefined,
  body?: unknown,
): Promise<T | undefined> {
  try {
    const json = await withinTime(LOOK_UP_TIMEOUT_MS, signal, (limited) => endpoint.send(path, body, limited));
    return shape.safeParse(json).data;
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    const silent = fault.kind === "timeout" || fault.kind === "unreachable";
    if (silent) throw new UsageError(explain(new Fault("unreachable", fault.message), endpoint));
    if (fault.kind === "key" || fault.kind === "workspace") throw new UsageError(explain(fault, endpoint));
    return undefined;
  }
}

/** An OpenAI-style list of models, with each one's context size under whichever name the server gives it. */
export async function listModels(endpoint: Endpoint, signal: AbortSignal | undefined, path = "/models") {
  const list = await lookUp(endpoint, path, openAiList, signal);
  endpoint.isScripted = list?.data[0]?.owned_by === "scripted";
  // Azure lists the models that can be deployed, but a request names a deployment, so its list proves nothing.
  const hidesNames = isAzure(endpoint.base.href) || list?.data.some((model) => model.lifecycle_status);
  return (hidesNames ? [] : (list?.data ?? [])).map((details) => ({
    id: details.id,
    contextTokens:
      details.max_model_len || details.context_length || details.context_window || details.max_input_tokens,
    details: details as Record<string, unknown>,
  }));
}

/** Finds `name` in a provider's list, allowing for aliases. An empty list proves nothing, so it refuses nothing. */
export function findListed<T extends { id: string }>(name: string, list: T[], provider: string): T | undefined {
  const stem = name.replace(/-(latest|0)$|:(online|nitro|floor|exacto)$/, "");
  const found =
    list.find(({ id }) => id === name) ?? list.find(({ id }) => id.replace(/-\d{8}$|:latest$/, "") === stem);
  if (found || list.length === 0) return found;
  const likeness = (id: string) => [...name].findIndex((letter, index) => letter !== id[index]) >>> 0;
  const nearest = list.map(({ id }) => id).sort((a, b) => likeness(b) - likeness(a));
  throw new UsageError(
    `${provider} has no model "${oneLine(name, 100)}"; it may be misspelt or retired. ` +
      `Use one that it lists, such as ${oneLine(nearest.slice(0, 3).join(", "), 200)}.`,
  );
}

import { estimatePromptTokens } from "../../models/tokens.ts";
import type { Asker, Task } from "../../prompts/task.ts";
import { ClerkFailure } from "../clerk.ts";

export interface ClerkTask<Result> extends Task<Record<string, unknown>> {
  read(reply: Record<string, unknown>): Result;
}

const MOST_ITEMS = 60;

/** A chat model in the clerk's chair. */
export interface ChatModel {
  asker: Asker;
  model: string;
}

export async function hear<Result>({ asker, model }: ChatModel, key: string, task: ClerkTask<Result>): Promise<Result> {
  const asked = await asker.ask(key, model, task);
  if (asked.value === null) throw new ClerkFailure(asked);
  return task.read(asked.value);
}

export function fits({ asker, model }: ChatModel, task: Task<unknown>): boolean {
  return estimatePromptTokens(task) + task.maxOutputTokens <= asker.traits(model).contextTokens;
}

/** Asks about all the items at once, in as many calls as the model's context needs. */
export async function askAbout<Item, Result>(
  clerk: ChatModel,
  key: string,
  items: Item[],
  taskFor: (items: Item[]) => ClerkTask<Result>,
): Promise<Result[]> {
  if (items.length === 0) return [];
  const task = taskFor(items);
  if (items.length > MOST_ITEMS || (!fits(clerk, task) && items.length > 1)) {
    const half = Math.ceil(items.length / 2);
    const halves = [items.slice(0, half), items.slice(half)];
    return (await allInOrder(halves.map((part, index) => askAbout(clerk, `${key}/${index}`, part, taskFor)))).flat();
  }
  return [await hear(clerk, key, task)];
}

/** Like `Promise.all`, but which failure it reports does not depend on which came first. */
export async function allInOrder<const Promises extends readonly Promise<unknown>[]>(promises: Promises) {
  for (const result of await Promise.allSettled(promises)) if (result.status === "rejected") throw result.reason;
  return Promise.all(promises);
}

import { estimatePromptTokens } from "../../models/tokens.ts";
import type { Asked, Debate, Task } from "../debate.ts";

export interface ClerkTask<Result> extends Task<Record<string, unknown>> {
  read(reply: Record<string, unknown>): Result;
}

const MOST_ITEMS = 32;

/** The clerk could not be reached, or gave nothing usable. */
export class ClerkFailure extends Error {
  readonly asked: Asked<unknown>;

  constructor(asked: Asked<unknown>) {
    super(asked.error ?? "");
    this.asked = asked;
  }
}

/** A model in the clerk's chair. */
export interface Clerk {
  debate: Pick<Debate, "ask" | "traits">;
  model: string;
}

export async function hear<Result>({ debate, model }: Clerk, key: string, task: ClerkTask<Result>): Promise<Result> {
  const asked = await debate.ask(key, model, task);
  if (asked.value === null) throw new ClerkFailure(asked);
  return task.read(asked.value);
}

/** Asks about all the items at once, in as many calls as the model's context needs. */
export async function askAbout<Item, Result>(
  clerk: Clerk,
  key: string,
  items: Item[],
  taskFor: (items: Item[]) => ClerkTask<Result>,
): Promise<Result[]> {
  if (items.length === 0) return [];
  const task = taskFor(items);
  const fits = estimatePromptTokens(task) + task.maxOutputTokens <= clerk.debate.traits(clerk.model).contextTokens;
  if (items.length > MOST_ITEMS || (!fits && items.length > 1)) {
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

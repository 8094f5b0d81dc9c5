// A real model for the clerk's benchmarks, opened as the product opens it, with no journal and no budget.

import type { Rate } from "../src/eval/report/evaluation.ts";
import { interval, percent } from "../src/eval/report/words.ts";
import { askFor } from "../src/models/reply.ts";
import type { Debate } from "../src/protocols/debate.ts";
import { Pool } from "../src/run/pool.ts";
import { loadSettings } from "../src/run/settings.ts";
import { openRecording } from "./recording.ts";

export const MODEL_FLAGS = {
  model: { type: "string", short: "m" },
  "base-url": { type: "string" },
  record: { type: "string" },
} as const;

export async function openAsker(name: string, baseUrl: string | undefined, record?: string) {
  const pool = new Pool(await loadSettings({ notify: console.error }));
  const model = openRecording(record)(await pool.model(name, baseUrl ?? null));
  const { signal } = new AbortController();
  const debate: Pick<Debate, "ask" | "entail" | "traits"> = {
    traits: () => model,
    async entail(id, premise, statement) {
      return { model: id, value: (await model.entail?.(premise, statement, signal)) ?? null, error: null, limit: null };
    },
    async ask(_key, id, { name, system, prompt, temperature, maxOutputTokens, shape }) {
      const request = { name, system, prompt, temperature, maxOutputTokens, seed: 1 };
      const { value, error } = await askFor(model, request, shape, signal);
      return { model: id, value, error, limit: null };
    },
  };
  return { id: model.id, model, debate, close: () => pool.close() };
}

export type Asker = Awaited<ReturnType<typeof openAsker>>;

export function wholeNumber(flag: string, value: string): number {
  if (!/^\d+$/.test(value)) stop(`--${flag} takes a whole number.`);
  return Number(value);
}

export function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

export const withInterval = (rate: Rate) => (rate.of > 0 ? `${percent(rate.share)} (${interval(rate)})` : "–");

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { scriptedModel } from "../../src/testing/scripted.ts";

/** Where a library call keeps its runs and finds its files, with no settings from this machine. */
export function scratch() {
  const cwd = mkdtempSync(join(tmpdir(), "colosseum-batch-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  return { cwd, home: join(cwd, "data"), env: {} };
}

/** Scripted models with a meter. `price` is what a call costs, and `before` may hold a call up or fail it. */
export function meteredModels(scripts, { price = 0, worst = price, before = async () => {} } = {}) {
  const meter = { calls: [], spent: 0, inFlight: new Map(), widest: 0 };
  const models = Object.entries(scripts).map(([name, script]) => {
    const model = scriptedModel(name, script);
    return {
      ...model,
      billing: price > 0 ? "metered" : "free",
      worstCostUsd: () => (price > 0 ? worst : null),
      async complete(request, signal) {
        const call = { model: name, role: request.name, question: /^Question: (.*)$/m.exec(request.prompt)?.[1] };
        meter.inFlight.set(call, call.question);
        meter.widest = Math.max(meter.widest, new Set([...meter.inFlight.values()].filter(Boolean)).size);
        try {
          await before(call, signal);
          const reply = await model.complete(request, signal);
          meter.calls.push({ ...call, prompt: request.prompt });
          meter.spent += price;
          return { ...reply, costUsd: price };
        } finally {
          meter.inFlight.delete(call);
        }
      },
    };
  });
  return { models, meter };
}

export async function all(results) {
  const list = [];
  for await (const result of results) list.push(result);
  return list;
}

export const numbered = (count) => Array.from({ length: count }, (_, index) => `Is bridge ${index + 1} open?`);

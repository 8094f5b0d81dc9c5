import { expect, test } from "vitest";
import { debate, scriptedModel } from "../../src/index.ts";
import { scratchUser } from "../support/cli.ts";
import { amend, OFFLINE } from "../support/debates.ts";

const items = Array.from({ length: 5000 }, (_, at) => `- Option ${at} of Harwick is gone from the settings page.`);
const attachments = [{ name: "notes.md", text: `# Harwick changes\n\n${items.join("\n")}\n` }];

/** A seat that asks to read more whenever it may, and then makes every claim that it can. */
function greedy(name, inputUsd) {
  const draft = amend(({ usual }) => ({
    requests: [{ action: "search", target: "Harwick option" }],
    claims: usual.claims.slice(0, 60),
  }));
  const model = scriptedModel(name, { replies: { parse: amend({ shape: "open" }), draft } });
  const usd = ({ inputTokens, outputTokens }) => (inputUsd * (inputTokens + 5 * outputTokens)) / 1e6;
  async function complete(request, signal) {
    const reply = await model.complete(request, signal);
    return { ...reply, costUsd: usd(reply) };
  }
  return { ...model, billing: "metered", worstCostUsd: usd, complete };
}

test("under the default limit dearer models read less, and are still checked and judged", async () => {
  const read = [];
  for (const inputUsd of [1, 3, 5]) {
    const models = ["alpha", "beta", "gamma"].map((name) => greedy(name, inputUsd));
    const options = { models, attachments, home: scratchUser().home, env: OFFLINE, keep: false, seed: 1 };
    const verdict = await debate("What changed in Harwick?", options);
    expect(verdict.usage.costUsd).toBeLessThanOrEqual(1);
    expect(verdict).toMatchObject({ outcome: "decided", clerk: "scripted:alpha" });
    expect(verdict.warnings.filter((warning) => /limit|judge/.test(warning))).toEqual([]);
    read.push(verdict.passages.length);
  }
  expect(read).toEqual([...new Set(read)].sort((a, b) => b - a));
});

test("sources that a seat could afford to read only once are shown whole", async () => {
  const models = ["alpha", "beta", "gamma"].map((name) => greedy(name, 3));
  const options = { models, home: scratchUser().home, env: OFFLINE, keep: false, seed: 1 };
  const text = `# Harwick changes\n\n${items.slice(0, 1200).join("\n")}\n`;
  const verdict = await debate("What changed in Harwick?", { ...options, attachments: [{ name: "notes.md", text }] });
  expect([verdict.reading.isWhole, verdict.outcome]).toEqual([true, "decided"]);
  expect(verdict.warnings.filter((warning) => /limit|judge/.test(warning))).toEqual([]);
});

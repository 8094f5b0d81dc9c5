import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { debate, scriptedModel } from "../../src/index.ts";
import { amend, QUESTION, seat } from "../support/debates.ts";

const SENTENCE = "The Harwick bridge reopened to lorries after its deck was rebuilt.";

async function onCpu(replies) {
  const home = mkdtempSync(join(tmpdir(), "colosseum-test-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const quoting = {
    draft: amend({ claims: [{ quote: "P1" }, { quote: "P1" }] }),
    judge: amend({ answer: "Yes, and it carries 900 lorries a day.", sentences: [{ quote: "P1" }] }),
    objection: () => ({ quote: "P1" }),
  };
  const model = { ...scriptedModel("tiny", seat("yes", { ...quoting, ...replies })), slow: true };
  const attachments = [{ name: "bridge.md", text: `# Harwick\n\n## Bridge\n\n${SENTENCE}\n` }];
  return debate(QUESTION, { models: [model], attachments, home, env: {}, keep: false });
}

test("on a CPU there is one round, and claims are passages that code checks", async () => {
  const verdict = await onCpu({});
  const drafted = verdict.claims.filter(({ round }) => round === 0);
  expect(verdict.maxRounds).toBe(1);
  expect(drafted.map(({ text, mark, markedBy }) => [text, mark, markedBy])).toEqual(
    Array(4).fill([SENTENCE, "supported", "code"]),
  );
  expect(verdict.answer).toBe(`Yes, and it carries 900 lorries a day. [unverified] ${SENTENCE}`);
});

test("an ally that repeats its own side's claim makes no attack", async () => {
  const verdict = await onCpu({ attack: amend({ points: [{ target: "stance", quote: "P1" }] }) });
  expect([verdict.conflicts, verdict.stopReason]).toEqual([[], "consensus"]);
});

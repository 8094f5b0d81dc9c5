import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { FORMAT_VERSION } from "../../src/record/state.ts";
import { Verdict } from "../../src/record/verdict-schema.ts";
import { renderHtml } from "../../src/report/html/page.tsx";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { loadRun, readPortable } from "../../src/run/portable.ts";
import { verifyRun } from "../../src/run/verify/verify.ts";
import { openStore } from "../../src/store/open.ts";
import { scratchUser } from "../support/cli.ts";

describe.each(Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1))("format %i", (format) => {
  const folder = fileURLToPath(new URL(`../fixtures/store/format-${format}`, import.meta.url));
  const file = join(folder, "run.export");

  async function storedRuns() {
    const { home } = scratchUser();
    cpSync(join(folder, "home"), home, { recursive: true });
    const store = await openStore({ home });
    onTestFinished(() => store.close());
    return Promise.all((await store.list()).map(({ id }) => loadRun(store, id)));
  }

  test("the store and the export open whole", async () => {
    const { events, id, answer, scores, claims, passages, rounds, usage } = JSON.parse(readFileSync(file, "utf8"));
    const runs = await storedRuns();
    expect(runs).toHaveLength(3);
    for (const { entries, verdict } of [await readPortable(file), runs.find((run) => run.verdict.id === id)]) {
      expect(entries).toEqual(events);
      expect(verdict).toMatchObject({ answer, scores, claims, passages, rounds, usage });
    }
    for (const { entries, verdict } of runs) {
      expect(renderMarkdown(Verdict.parse(verdict))).toContain(verdict.question);
      expect(await renderHtml(entries)).toContain(verdict.question);
    }
  });

  test("they still verify; if not, the rules or the wording changed, and RULES_VERSION must rise", async () => {
    for (const run of [await readPortable(file), ...(await storedRuns())]) expect(verifyRun(run).problems).toEqual([]);
  });
});

import { hash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadRun, readPortable } from "../../src/exports/portable.ts";
import { Verdict } from "../../src/record/verdict-schema.ts";
import { renderHtml } from "../../src/report/html/page.tsx";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { openStore } from "../../src/store/open.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { scratchUser } from "../support/cli.ts";

describe.each([1, 2])("format %i", (format) => {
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

  test("they still verify", async () => {
    for (const run of [await readPortable(file), ...(await storedRuns())])
      expect((await verifyRun(run)).problems).toEqual([]);
  });
});

test("the released files are as they were made", () => {
  const folder = fileURLToPath(new URL("../fixtures/store/format-1", import.meta.url));
  const sums = ["run.export", "home/store/runs.db"].map((name) => hash("md5", readFileSync(join(folder, name))));
  expect(sums).toEqual(["cc1e018e5a567b2c86b75b4ee67cd7cb", "ec7f970a9b3a6e8519aab225f96cd258"]);
});

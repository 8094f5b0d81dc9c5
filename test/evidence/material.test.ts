import { expect, test } from "vitest";
import {
  materialExcerpts,
  materialHolds,
  rankExcerpts,
  readDocument,
  readMaterial,
  readUpload,
} from "../../src/evidence/material.ts";
import { web, workspace } from "./folders.ts";

const NOW = "2025-01-01T00:00:00.000Z";
const piped = (text: string) => materialExcerpts([{ name: "standard input", text }], NOW);

const DIFF = String.raw`commit 1234

    Loosen the check

diff --git a/src/auth.sql b/src/auth.sql
index 1..2 100644
--- a/src/auth.sql
+++ b/src/auth.sql
@@ -10,3 +12,4 @@ login
 select 1;
--- a removed comment
+++ an added line
+select 2;
 select 3;
@@ -40 +43 @@
-old
\ No newline at end of file
+new
diff --git a/gone.py b/gone.py
deleted file mode 100644
--- a/gone.py
+++ /dev/null
@@ -1,2 +0,0 @@
-import os
-print(os)
diff --git a/logo.png b/logo.png
Binary files a/logo.png and b/logo.png differ
diff --git "a/\355\225\234.md" "b/\355\225\234.md"
--- /dev/null
+++ "b/\355\225\234.md"
@@ -0,0 +1 @@
+hello
`;

test.each([DIFF, DIFF.replaceAll("\n", "\r\n"), DIFF.replace(/^[-+@].*/gm, "\u001b[32m$&\u001b[m")])(
  "piped diff %# is cited by the new file's path and lines",
  (diff) => {
    const excerpts = piped(diff);
    expect(excerpts.map(({ lines }) => lines)).toEqual([
      null,
      "src/auth.sql:12-15",
      "src/auth.sql:43",
      "gone.py:1-2",
      null,
      "한.md:1",
    ]);
    expect(excerpts.map(({ text }) => text).join("\n")).toBe(DIFF.replace("check\n", "check").trim());
    expect(excerpts[0]?.origin).toMatchObject({ location: "standard input", kind: "material", reliability: "medium" });
  },
);

test("each part of a long hunk names its own lines", () => {
  const added = Array.from({ length: 200 }, (_, index) => `+const line${index + 100} = true;`);
  const excerpts = piped(`--- a/x.ts\n+++ b/x.ts\n@@ -99,0 +100,200 @@\n${added.join("\n")}\n`);
  expect(excerpts.length).toBeGreaterThan(3);
  for (const { text, lines } of excerpts) {
    const numbers = text.match(/(?<=line)\d+/g) ?? [];
    expect(lines).toBe(`x.ts:${numbers[0]}-${numbers.at(-1)}`);
  }
});

test("ranking keeps every excerpt, and those that do not match in their order", () => {
  const excerpts = piped("# One\n\nHerons fly.\n\n# Two\n\nMoles dig.\n\n# Three\n\nOtters swim.");
  expect(rankExcerpts(excerpts, "Do otters swim?")).toEqual([excerpts[2], excerpts[0], excerpts[1]]);
  expect(rankExcerpts(excerpts, "")).toEqual(excerpts);
  expect(rankExcerpts(piped(DIFF), "Why is gone.py deleted?")[0]?.lines).toBe("gone.py:1-2");
});

test("reads files and folders in order, each once, and says what it skipped", async () => {
  const { cwd } = workspace({
    "z.md": "Zed.",
    "src/b.ts": "b();",
    "src/a.ts": "a();",
    "src/.env": "KEY",
    "src/c.ts": "\0",
  });
  const notices: string[] = [];
  const read = await readMaterial(["z.md", "src", "src/a.ts"], { cwd, web, notify: (line) => notices.push(line) });
  expect(read.skipped).toMatchObject([
    { name: "src/c.ts", why: "unreadable" },
    { name: "src/.env", why: "ignored" },
  ]);
  expect(read.documents).toMatchObject([
    { name: "z.md", text: "Zed." },
    { name: "src/a.ts", text: "a();" },
    { name: "src/b.ts", text: "b();" },
  ]);
  expect(notices).toEqual([expect.stringContaining("src/c.ts")]);
  await expect(readMaterial(["src/c.ts"], { cwd, web })).rejects.toThrow("it is not text");
});

test("reads one document with its title and date", async () => {
  const { cwd } = workspace({ "d/a.md": "# Plan\n\n2024-03-01\n\nShip it." });
  expect(await readDocument("d/a.md", { cwd, web })).toMatchObject({
    name: "d/a.md",
    title: "Plan",
    date: "2024-03-01",
  });
  await expect(readDocument("d", { cwd, web })).rejects.toThrow("it is a folder");
});

test("reads an upload by the format that its name gives", { timeout: 30_000 }, async () => {
  const page = Buffer.from("<html><body><p>Otters <b>swim</b>.</p></body></html>");
  expect(await readUpload("a.html", page)).toMatchObject({ name: "a.html", text: "Otters swim." });
  await expect(readUpload("a.pdf", page)).rejects.toThrow(/^Cannot read a\.pdf: /);
});

test("material holds its words wherever they were cut, but only at their own lines", () => {
  const material = [{ name: "a.py", text: "def a():\n  pass\ndef b():\n  fail" }];
  const [first] = materialExcerpts(material, NOW);
  expect(materialHolds(material, { ...first, text: "  pass\ndef b():", lines: "a.py:2-3" })).toBe(true);
  for (const forged of [{ text: "def c():" }, { lines: "a.py:3-4" }, { lines: "b.py:1-2" }, { snippet: true }]) {
    expect(materialHolds(material, { ...first, ...forged })).toBe(false);
  }
});

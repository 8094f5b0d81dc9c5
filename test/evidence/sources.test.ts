import { execFile } from "node:child_process";
import {
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "libsql";
import { expect, onTestFinished, test } from "vitest";
import { UsageError } from "../../src/record/errors.ts";
import { Excerpt } from "../../src/record/evidence.ts";
import { find, locations, web, workspace } from "./folders.ts";

const indexes = (home: string) =>
  readdirSync(join(home, "cache/sources")).map((name) => join(home, "cache/sources", name));

test("cites a document by its path, title and own date, and code by its lines", async () => {
  const { open } = workspace({
    "docs/refunds.md": "---\ntitle: Refunds\ndate: 2024-03-01\n---\nA refund takes 14 days.",
    "docs/retry.ts": "\nconst maxRetries = 3;\nrun();\n",
  });
  const evidence = await open(["docs", "docs/retry.ts"]);
  expect([evidence.documents, evidence.services]).toEqual([2, []]);
  expect(Excerpt.array().parse(await find(evidence, "How long do refunds take?"))).toMatchObject([
    {
      text: "A refund takes 14 days.",
      lines: null,
      origin: {
        location: "docs/refunds.md",
        title: "Refunds",
        date: "2024-03-01",
        kind: "trusted",
        reliability: "high",
      },
    },
  ]);
  expect(await find(evidence, "max retry")).toMatchObject([{ lines: "docs/retry.ts:2-3", origin: { date: null } }]);
});

test("follows files that change, appear and vanish, and reads no others again", async () => {
  const { open, write, cwd, home } = workspace({
    "d/a.md": "Otters swim.",
    "d/b.md": "Herons fly.",
    "d/c.md": "Moles dig.",
  });
  await open(["d"]);
  const database = new Database(indexes(home)[0] ?? "");
  database.exec("UPDATE chunks SET passages = replace(passages, 'Moles dig', 'Moles dig, as indexed')");
  database.close();
  const { atime, mtime } = statSync(join(cwd, "d/a.md"));
  write("d/a.md", "Otters dive.");
  utimesSync(join(cwd, "d/a.md"), atime, mtime);
  write("d/new.md", "Foxes run.");
  rmSync(join(cwd, "d/b.md"));
  const found = await find(await open(["d"]), "otters herons moles foxes");
  expect(found.map(({ text }) => text).sort()).toEqual(["Foxes run.", "Moles dig, as indexed.", "Otters dive."]);
});

test("searches only the given sources, under the name given this time", async () => {
  const { open, cwd } = workspace({ "a/x.md": "Otters swim.", "b/y.md": "Otters dive." });
  await open(["a", "b"]);
  expect(await locations(await open(["a"]), "otters")).toEqual(["a/x.md"]);
  expect(await locations(await open(["."], { cwd: join(cwd, "a") }), "otters")).toEqual(["x.md"]);
});

test("keeps its index private, and drops one that is long unused", async () => {
  const { open, home } = workspace({ "a.md": "Otters swim.", "b.md": "Herons fly." });
  await open(["a.md"]);
  const [file = ""] = indexes(home);
  expect([file, join(file, ".."), home].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700, 0o700]);
  utimesSync(file, 0, 0);
  await open(["b.md"]);
  expect(indexes(home)).not.toContain(file);
});

test.each([
  ["of another version", (file: string) => new Database(file).exec("DELETE FROM chunks; PRAGMA user_version = 999")],
  ["that is damaged", (file: string) => writeFileSync(file, "not a database ".repeat(500))],
])("rebuilds an index %s", async (_, spoil) => {
  const { open, home } = workspace({ "a.md": "Otters swim." });
  await (await open(["a.md"])).close();
  spoil(indexes(home)[0] ?? "");
  expect(await locations(await open(["a.md"]), "otters")).toEqual(["a.md"]);
});

test("several processes can build one index at once", { timeout: 60_000 }, async () => {
  const files = Array.from({ length: 300 }, (_, index) => [`d/${index}.md`, `Otter ${index} swims. `.repeat(400)]);
  const { open, cwd, home } = workspace(Object.fromEntries(files));
  const options = JSON.stringify({ sources: ["d"], attachments: [], services: [], web, home, cwd });
  const module = new URL("../../src/evidence/open.ts", import.meta.url).href;
  const script = `import("${module}").then(async (m) => console.log((await m.openEvidence(${options})).documents))`;
  const run = () => promisify(execFile)(process.execPath, ["--import", "tsx", "-e", script], { env: { HOME: home } });
  expect((await Promise.all([run(), run(), run()])).map(({ stdout }) => stdout.trim())).toEqual(["300", "300", "300"]);
  const database = new Database(indexes(home)[0] ?? "");
  const counts = "SELECT count(*), count(DISTINCT path || position), (SELECT count(*) FROM terms) FROM chunks";
  expect(new Set(database.prepare(counts).raw().all().flat()).size).toBe(1);
  expect(await locations(await open(["d"]), "otter 217", 1)).toEqual(["d/217.md"]);
});

test("leaves out hidden, ignored, binary and linked files, and reports the unreadable once", async () => {
  const secret = "The otter password.";
  const { open, cwd, notices } = workspace({
    ".git/HEAD": "",
    ".gitignore": "*.local.md\nbuild/\n",
    "outside/x.md": secret,
    "d/.env": secret,
    "d/.notes/x.md": secret,
    "d/node_modules/x/README.md": secret,
    "d/build/x.md": secret,
    "d/x.local.md": secret,
    "d/sub/.gitignore": "draft.md\n!kept.local.md",
    "d/sub/draft.md": secret,
    "d/sub/kept.local.md": "Otters swim.",
    "d/photo.png": secret,
    "d/id_rsa": secret,
    "d/binary.txt": "otter\0\0",
    "d/huge.txt": secret,
  });
  symlinkSync(join(cwd, "outside"), join(cwd, "d/link"));
  symlinkSync(join(cwd, "outside/x.md"), join(cwd, "d/link.md"));
  truncateSync(join(cwd, "d/huge.txt"), 51 * 1024 * 1024);
  expect(await locations(await open(["d"]), "otter password")).toEqual(["d/sub/kept.local.md"]);
  expect(notices).toEqual([expect.stringMatching(/^Skipped 3 files\..*d\/binary\.txt: it is not text/)]);
  expect(await locations(await open(["d/build"]), "otter")).toEqual(["d/build/x.md"]);
});

test.each([
  ["nowhere.md", /Cannot read nowhere\.md: it does not exist\. Check the path/],
  ["blank.md", /Cannot read blank\.md: it holds no text/],
  ["empty", /empty holds no readable documents\. Add/],
  ["latin.txt", /latin\.txt: line 2 is not valid UTF-8\. Save/],
  ["mangled.txt", /mangled\.txt: its text did not decode/],
  ["", /A path is empty/],
])("refuses the source %j with cause and cure", async (source, message) => {
  const { open, cwd } = workspace({
    "blank.md": " \n",
    "latin.txt": Buffer.from("Menu\ncafé au lait", "latin1"),
    "mangled.txt": "\ufffd\ufffd\ufffd \ufffd\ufffd 3",
  });
  mkdirSync(join(cwd, "empty"));
  await expect(open([source])).rejects.toThrow(message);
  await expect(open([source])).rejects.toBeInstanceOf(UsageError);
});

test("says so when the index cannot be kept", async () => {
  const { open } = workspace({ "a.md": "Otters swim.", home: "a file in the way" });
  await expect(open(["a.md"])).rejects.toThrow(/Cannot keep the document index .* COLOSSEUM_HOME/);
});

const clean = "---\ntitle: 환불 café\n---\n환불은 14일이\n걸립니다.\n\nThe café refunds.\n";

test.each([
  ["CRLF", Buffer.from(clean.replaceAll("\n", "\r\n"))],
  ["a byte-order mark", Buffer.from(`\ufeff${clean}`)],
  ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
  ["NFD", Buffer.from(clean.normalize("NFD"))],
])("a file with %s reads like a clean one", async (_, bytes) => {
  const { open } = workspace({ "a.md": bytes });
  expect(await find(await open(["a.md"]), "환불")).toMatchObject([
    {
      text: "환불은 14일이\n걸립니다.\n\nThe café refunds.",
      origin: { title: "환불 café", sketch: expect.any(Array) },
    },
  ]);
});

test("trusts a URL that the user gave, and an attachment, and writes neither to disk", async () => {
  const server = createServer((_, response) => response.setHeader("content-type", "text/plain").end("Otters swim."));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/otters`;
  const { open, cwd } = workspace();
  const evidence = await open([url], { attachments: [{ name: "upload.md", text: "Otters dive." }] });
  const found = (await find(evidence, "otters")).map(({ origin }) => [
    origin.location,
    origin.kind,
    origin.reliability,
  ]);
  expect(found.sort()).toEqual([
    [url, "trusted", "high"],
    ["upload.md", "trusted", "high"],
  ]);
  expect([evidence.documents, readdirSync(cwd)]).toEqual([2, []]);
});

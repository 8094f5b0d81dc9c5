import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { importRun } from "../../src/exports/import.ts";
import { fromPortable, readPortable, toPortable } from "../../src/exports/portable.ts";
import { RunError, UsageError } from "../../src/record/errors.ts";
import { readInputs } from "../../src/run/stored.ts";
import { memoryStore } from "../../src/store/open.ts";
import { checkQuotations } from "../../src/verify/online.ts";
import { scratchUser } from "../support/cli.ts";
import { PAGES, play, SAMPLES } from "../support/debates.ts";
import { mockWeb } from "../trust/mock-web.ts";
import { world } from "../trust/world.ts";

// Some of these start the command a dozen times or more.
vi.setConfig({ testTimeout: 300_000 });

const { entries, verdict } = await play(SAMPLES.korean);
const portable = toPortable(entries);
const text = JSON.stringify(portable);

function fileOf(content) {
  return join(scratchUser({ files: { "run.json": content } }).cwd, "run.json");
}

test("a run goes from one user to another as a file, and reads the same all the way", async () => {
  const { user, ask } = await world();
  const report = (await user.run(ask())).stdout;
  const [{ id }] = JSON.parse((await user.run(["list", "--json"])).stdout);
  const exported = (await user.run(["export", id.slice(0, 6)])).stdout;
  const { events, ...topLevel } = JSON.parse(exported);
  expect(JSON.parse((await user.run(["show", id, "--json"])).stdout)).toEqual(topLevel);
  expect(exported).not.toContain(user.root);
  expect(await user.run(["verify", id])).toMatchObject({ code: 0, stdout: expect.stringMatching(/is intact/) });

  const other = scratchUser({ files: { "run.json": exported, bare: exported } });
  expect((await other.run(["show", "run.json"])).stdout).toBe(report.replace(`show ${id}`, "show run.json"));
  expect((await other.run(["show", "bare", "--brief"])).stdout.length).toBeLessThan(report.length);
  expect(JSON.parse((await other.run(["verify", "run.json", "--json"])).stdout)).toMatchObject({
    ok: true,
    events: events.length,
  });
  expect((await other.run(["export", "run.json", "--format", "md"])).stdout).toMatch(/^## Answer$/m);
  expect((await other.run(["export", "run.json", "--format", "html"])).stdout).toMatch(/^<!doctype html.*Harwick/is);
  expect(readdirSync(other.home)).toEqual(["config.json"]);

  expect(await other.run(["import", "run.json"])).toMatchObject({ code: 0, stdout: `${id}\n` });
  expect((await other.run(["export", id])).stdout).toBe(exported);
  expect(await other.run(["import", "run.json"])).toMatchObject({ code: 2, stderr: expect.stringMatching(/already/) });
});

test("an edited file fails verify, is not imported, and shows what its events say", async () => {
  const edited = { ...portable, answer: "EDITED", scores: { ...portable.scores, final: 99 } };
  const user = scratchUser({ files: { "run.json": JSON.stringify(edited) } });
  expect(await user.run(["verify", "run.json"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`scores.final: It says 99, but the events give ${verdict.scores.final}.`),
  });
  expect(await user.run(["import", "run.json"])).toMatchObject({ code: 1, stdout: "" });
  expect(JSON.parse((await user.run(["list", "--json"])).stdout)).toEqual([]);
  expect(JSON.parse((await user.run(["show", "run.json", "--json"])).stdout)).toEqual(verdict);
});

test("an imported run is finished, and has no inputs", async () => {
  const store = await memoryStore();
  const id = await importRun(store, fromPortable(portable, "run.json"));
  expect(await store.find(id)).toMatchObject({ status: "finished", answer: verdict.answer });
  expect(await readInputs(store, id)).toBeNull();
  await store.close();
});

test.each([
  ["a byte-order mark", Buffer.from(`\ufeff${text}`)],
  ["UTF-16 and CRLF", Buffer.from(`\ufeff${JSON.stringify(portable, null, 2).replaceAll("\n", "\r\n")}`, "utf16le")],
])("a file with %s reads the same", async (_, bytes) => {
  expect(await readPortable(fileOf(bytes))).toMatchObject(JSON.parse(JSON.stringify({ entries, verdict })));
});

test.each([
  ["nothing", "", UsageError, /is not JSON/],
  ["half an export", text.slice(0, 5000), UsageError, /cut off/],
  ["other JSON", "[1, 2]", UsageError, /not an exported run/],
  ["the output of --json", JSON.stringify(verdict), UsageError, /has no events.*colosseum export/],
  ["a newer format", JSON.stringify({ ...portable, formatVersion: 9, events: 0 }), UsageError, /format 9.*Update/],
  ["no events", JSON.stringify({ ...portable, events: [] }), RunError, /damaged/],
  ["an unknown event", text.replace('"type":"seated"', '"type":"bribed"'), RunError, /events\[1\]\.event\.type/],
])("a file that holds %s is refused in one line", async (_, content, kind, message) => {
  const error = await readPortable(fileOf(content)).catch((error) => error);
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});

test("a missing file, a folder and a huge file are refused", async () => {
  const path = fileOf("");
  await expect(readPortable(`${path}.gone`)).rejects.toThrow(/no such file/);
  await expect(readPortable(join(path, ".."))).rejects.toThrow(/a folder/);
  truncateSync(path, 300_000_000);
  await expect(readPortable(path)).rejects.toThrow(/over 200 MB/);
});

test("--online tells the quotations that are still there from those that are not", async () => {
  const pages = [...PAGES.yes];
  const { user, ask } = await world({ pages });
  const { id } = JSON.parse((await user.run(ask("--json"))).stdout);
  pages.splice(1, 2, { ...pages[1], text: pages[1].text.replace("cross", "never cross") });

  const { quotations } = JSON.parse((await user.run(["verify", id, "--online", "--json"])).stdout);
  const byPage = Object.fromEntries(quotations.map(({ location, status }) => [location.at(-1), status]));
  expect(byPage).toEqual({ 0: "present", 1: "gone", 2: "unreadable" });
  expect(await user.run(["verify", id, "--online"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/1 of 3 quotations.*HTTP 404/s),
  });
});

test("--online opens no path and no private address that a file names", async () => {
  const [{ text: quoted }] = verdict.passages;
  const path = fileOf("");
  writeFileSync(path, quoted);
  const unlisted = await mockWeb([{ title: "Private", text: quoted }]);
  const target = `${unlisted.origin}/page/0`;
  const listed = await mockWeb([], ({ pathname }, response) => {
    return pathname === "/away" && response.writeHead(302, { location: target }).end();
  });
  const statusAt = async (location, privateOrigins = [listed.origin]) => {
    const sources = verdict.sources.map((source) => ({ ...source, location, kind: "trusted" }));
    const settings = { env: {}, baseUrls: {}, reliability: {}, privateOrigins };
    return (await checkQuotations({ ...verdict, sources }, settings))[0].status;
  };

  for (const location of [path, `file://${path}`, target]) expect(await statusAt(location)).toBe("skipped");
  expect(await statusAt(`${listed.origin}/away`)).toBe("unreadable");
  expect(unlisted.requests).toEqual([]);
  expect(await statusAt(target, [unlisted.origin])).toBe("present");
  await Promise.all([unlisted.close(), listed.close()]);
});

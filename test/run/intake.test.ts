import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runBatch } from "../../src/batch/batch.ts";
import { listFiles } from "../../src/evidence/documents/files.ts";
import { renderMarkdown } from "../../src/report/markdown.ts";
import { all, meteredModels, scratch } from "../batch/support.ts";
import { checker, desk, marksOf } from "../check/support.ts";
import { amend, PAGES, seat } from "../support/debates.ts";
import { addedFile, bodyOf, GITHUB_TOKEN, PASSWORD, PRIVATE_KEY } from "../support/secrets.ts";

const QUESTION = "Is the bridge open?";
const FACT = "The bridge is open to all traffic.";
const leaky = (what) => `${FACT} The bridge ${what} password is ${PASSWORD} today.`;
const seats = (behaviour) => meteredModels({ alpha: seat("yes"), beta: seat("yes") }, behaviour);
const stored = (home) =>
  readdirSync(home, { recursive: true })
    .map((name) => join(home, name))
    .flatMap((path) => (statSync(path).isFile() ? readFileSync(path, "latin1") : []))
    .join();
const indexes = (home) => readdirSync(join(home, "cache/sources"));

function daysLater(days) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 24 * 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

test("no secret reaches a model or the disk by any way in, and the verdict says where each was", async () => {
  const { engine, home } = await desk({
    "notes/bridge.md": `# Bridge\n\n${leaky("gate")}`,
    "review/account.json": JSON.stringify({ bridge: "open", private_key: PRIVATE_KEY }, null, 2),
  });
  const { models, meter } = seats();
  const verdict = await engine.ask(`Is the bridge open to ${GITHUB_TOKEN}?`, {
    models,
    sources: ["notes"],
    context: ["review"],
    material: [{ name: "standard input", text: addedFile("bridge.yml", `open: true\npassword: ${PASSWORD}`) }],
    attachments: [{ name: "memo", text: leaky("toll") }],
    search: async () => [{ url: "https://wiki.example/bridge", text: leaky("wiki") }],
  });
  await engine.ask("And is it open at night?", { models, follow: verdict.id });
  const prompts = JSON.stringify(meter.calls);
  expect(prompts).toMatch(/gate password is \[masked password [a-z]{6}\] today/);
  for (const secret of [PASSWORD, GITHUB_TOKEN, ...bodyOf(PRIVATE_KEY)])
    expect(prompts + stored(home)).not.toContain(secret);
  const places = ["question:1", "review/account.json:3", "bridge.yml:2", "memo:1", "notes/bridge.md:3"];
  expect(verdict.masked.map(({ name, line }) => `${name}:${line}`)).toEqual(places);
  for (const place of places) expect(verdict.warnings[0]).toContain(place);
});

test.each(["colosseum", "panel"])("a secret that a diff adds is a critical finding in a %s", async (protocol) => {
  const { engine } = await desk({ "old.diff": addedFile("old.yml", `password: ${PASSWORD}`) });
  const material = [{ name: "standard input", text: addedFile("app.yml", `open: true\ntoken: ${GITHUB_TOKEN}`) }];
  const references = protocol === "panel" ? {} : { sources: ["old.diff"] };
  const verdict = await engine.ask(QUESTION, { models: seats().models, material, protocol, ...references });
  const critical = verdict.allFindings.filter(({ severity }) => severity === "critical");
  expect(critical).toMatchObject([{ place: "app.yml:2", standing: "checked", foundBy: [] }]);
  expect(verdict.findings).toContain(critical[0].id);
  expect(verdict.passages.find(({ id }) => id === critical[0].passages[0]).text).toContain("[masked github token");
  expect(renderMarkdown(verdict)).toContain("The change adds a secret");
  expect(verdict.confidence.level).not.toBe("HIGH");
});

test.each([
  ["leads the findings of a review that missed it", [], []],
  [
    "is one finding with a seat's",
    [{ passages: ["P1"], line: "token:", text: "token:", severity: "minor", fix: "Move it." }],
    ["alpha", "beta"],
  ],
])("an added secret %s", async (_, faults, finders) => {
  const { engine } = await desk();
  const replies = { parse: amend({ shape: "open", aboutMaterial: true }), draft: amend({ faults, claims: [] }) };
  const { models } = meteredModels({ alpha: seat("yes", replies), beta: seat("yes", replies) });
  const material = [{ name: "standard input", text: addedFile("app.yml", `open: true\ntoken: ${GITHUB_TOKEN}`) }];
  const { allFindings, answer, seats } = await engine.ask("Review this.", { models, material, search: "none" });
  expect(allFindings.filter(({ place }) => place === "app.yml:2")).toEqual([allFindings[0]]);
  expect(allFindings[0]).toMatchObject({ severity: "critical", inAnswer: true });
  expect(
    new Set(seats.filter(({ id }) => allFindings[0].foundBy.includes(id)).map(({ model }) => model.slice(9))),
  ).toEqual(new Set(finders));
  expect(answer).toMatch(/adds a secret|token:/);
});

test("masking can be turned off, and the next run masks again", async () => {
  const { engine } = await desk({ "notes/bridge.md": leaky("gate") });
  for (const mask of [undefined, false, undefined]) {
    const { models, meter } = seats();
    await engine.ask(QUESTION, { models, sources: ["notes"], mask });
    expect(JSON.stringify(meter.calls).includes(PASSWORD)).toBe(mask === false);
  }
});

test("a checked document is masked, in its title and its queries too", async () => {
  const { check, home } = await desk();
  const [model, search] = [checker(), vi.fn(async () => [])];
  const report = await check(`# Keys for ${GITHUB_TOKEN}\n\n${leaky("gate")}`, { models: [model], search });
  const queries = search.mock.calls.map(([query]) => query);
  expect(queries.join()).toContain("[masked password");
  for (const secret of [PASSWORD, GITHUB_TOKEN])
    expect(JSON.stringify([model.calls, queries, report]) + stored(home)).not.toContain(secret);
  expect(report.masked).toMatchObject([{ line: 1 }, { line: 3 }]);
});

test("all of Git's ignore rules count, in a linked work tree too", async () => {
  const names = ["excluded", "global", "included", "nested/own", "kept", "unignored"];
  const { cwd } = await desk({
    ...Object.fromEntries(["repo", "tree"].flatMap((top) => names.map((name) => [`${top}/d/${name}.md`, FACT]))),
    "repo/.git/info/exclude": "excluded.md\nunignored.md",
    "repo/.gitignore": "!unignored.md",
    "repo/.git/worktrees/tree/commondir": "../..\n",
    "repo/d/nested/.git/info/exclude": "/own.md",
    "tree/.git": "gitdir: ../repo/.git/worktrees/tree\n",
    "user/.config/git/ignore": "global.md",
    "user/.gitconfig": '[includeIf "gitdir:/"]\n\tpath = work.conf',
    "user/work.conf": '[core]\n\texcludesFile = "~/work ignore" # mine',
    "user/work ignore": "included.md",
  });
  for (const name of ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"]) vi.stubEnv(name, "");
  vi.stubEnv("GIT_CONFIG_SYSTEM", join(cwd, "none"));
  vi.stubEnv("HOME", join(cwd, "user"));
  onTestFinished(() => vi.unstubAllEnvs());
  const listed = (folder) => listFiles(folder, cwd).files.map(({ name }) => name);
  expect(listed("repo/d")).toEqual(["repo/d/kept.md", "repo/d/unignored.md"]);
  expect(listed("tree")).toEqual(["tree/d/kept.md", "tree/d/nested/own.md"]);
});

test("the verdict names all that was skipped, and unread material lowers it", async () => {
  const files = {
    "d/a.md": FACT,
    "d/empty.py": "",
    "d/logo.png": "x",
    "d/.env": "x",
    "d/x.odd": "x",
    "d/bad.txt": "a\0",
  };
  const { engine, cwd } = await desk(files);
  symlinkSync("/nowhere", join(cwd, "d/link.md"));
  const { models } = seats();
  const ask = (options) => engine.ask(QUESTION, { models, ...options });
  const isCut = ({ confidence }) => confidence.reasons.includes("Part of the material was not read.");

  const verdict = await ask({ sources: ["d"] });
  const names = ["d/bad.txt", "d/.env", "d/link.md", "d/logo.png", "d/x.odd"];
  expect(verdict.skipped.map(({ name }) => name)).toEqual(names);
  for (const name of names) expect(renderMarkdown(verdict).replaceAll("\\", "")).toContain(name);
  expect(isCut(verdict)).toBe(false);

  const unread = ["2", "3", "4", "7"].map((name) => ({ kind: "page", name }));
  const scanned = await ask({ sources: ["d/a.md"], material: [{ name: "scan.pdf", text: FACT, unread }] });
  expect(scanned.warnings[0]).toContain("scan.pdf (2–4, 7)");
  const folder = await ask({ sources: ["d/a.md"], context: ["d"] });
  const followed = await ask({ follow: folder.id });
  expect([scanned, folder, followed].map((one) => [isCut(one), one.confidence.level])).toEqual(
    Array(3).fill([true, "LOW"]),
  );
});

test("a resume names the source that changed", async () => {
  const { engine, cwd } = await desk({ "d/a.md": FACT, "d/b.md": "Otters swim." });
  const stop = new AbortController();
  const { models } = seats({ before: async ({ role }) => role === "draft" && stop.abort() });
  await expect(engine.ask(QUESTION, { models, sources: ["d"], signal: stop.signal })).rejects.toThrow("Stopped");
  writeFileSync(join(cwd, "d/a.md"), "The bridge is shut.");
  const [{ id }] = await engine.store.list();
  const { warnings } = await engine.resume(id, { models: seats().models });
  expect(warnings[0]).toMatch(/^Changed since this run began: d\/a\.md\. /);
});

test("deleting the last run over some sources deletes their index", async () => {
  const { engine, home, cwd } = await desk({ "d/a.md": FACT, "e/b.md": FACT });
  const ids = [];
  for (const source of ["d", "./d/", "e"])
    ids.push((await engine.ask(QUESTION, { models: seats().models, sources: [source] })).id);
  const left = [];
  for (const id of ids) left.push(await engine.delete(id).then(() => indexes(home).length));
  expect([left, existsSync(join(cwd, "d/a.md"))]).toEqual([[2, 1, 0], true]);
});

test("a reused row says so first, with its day, and one from the web expires", async () => {
  const options = { ...scratch(), models: seats().models };
  writeFileSync(join(options.cwd, "a.md"), FACT);
  const both = async () => [
    ...(await all(runBatch([QUESTION], { ...options, sources: ["a.md"] }))),
    ...(await all(runBatch([QUESTION], { ...options, search: async () => PAGES.yes }))),
  ];
  expect((await both()).map(({ reusedFrom }) => reusedFrom)).toEqual([null, null]);
  for (const { reusedFrom, verdict } of await both()) expect(verdict.warnings[0]).toContain(`is from ${reusedFrom},`);
  daysLater(8);
  expect((await both()).map(({ reused }) => reused)).toEqual([true, false]);
});

const CONTRACT = (days) =>
  `# Supply contract\n\nThe supplier delivers the goods to the buyer at the north depot.\n\nPayment is due within ${days} days.\n\nEither party may end the contract by a signed letter to the other.\n`;

test.each([
  ["resembles it", { sources: ["original.md"] }, "draft.md"],
  ["has its name", { sources: ["original.md"] }, "original.md"],
  ["is attached under its name", { sources: [], attachments: [{ name: "c.md", text: CONTRACT(14) }] }, "c.md"],
])("check keeps a reference that %s", async (_, options, name) => {
  const { check } = await desk({ "original.md": CONTRACT(14), "draft.md": CONTRACT(90) });
  expect(marksOf(await check(CONTRACT(90), options, { name }))).toEqual(["supported", "refuted", "supported"]);
});

test("check leaves out the document itself, and names a source with the same text", async () => {
  const { check } = await desk({ "d/draft.md": CONTRACT(90), "d/other.md": FACT, "twin.md": CONTRACT(90) });
  const run = (name) => check(CONTRACT(90), { sources: ["d"] }, { name });
  expect((await run("./d/../d/draft.md")).counts.supported).toBe(0);
  expect(await run("standard input")).toMatchObject({
    counts: { supported: 0 },
    warnings: [expect.stringMatching(/itself: d.draft/)],
  });
  expect(await run("twin.md")).toMatchObject({
    counts: { supported: 3 },
    warnings: [expect.stringMatching(/exactly.*d.draft/)],
  });
});

test("check takes every sentence with a figure, and counts unread pages as not checked", async () => {
  const { check } = await desk();
  const models = [checker({ replies: { claims: () => ({ claims: [] }) } })];
  const text =
    "## Fare: $4\n\nIt is a fine boat. The Corvel ferry carries 400 passengers. It has twelve cabins.\n\n7\n";
  const report = await check(text, { models }, { unread: [{ kind: "page", name: "2" }] });
  expect(report.claims.map(({ text }) => text)).toEqual([
    "Fare: $4",
    "The Corvel ferry carries 400 passengers.",
    "It has twelve cabins.",
  ]);
  expect(report).toMatchObject({ counts: { refuted: 1, "not checked": 1 }, skipped: [{ why: "page", detail: "2" }] });
});

test("check takes a table's row that has only figures", async () => {
  const report = await (await desk()).check("| Year | Riders |\n|---|---|\n| 2023 | 400 |\n");
  expect(report.claims.map(({ wording }) => wording)).toEqual(["| 2023 | 400 |"]);
});

test("a second check says first what it reused, and never reuses an unverified mark", async () => {
  const { check } = await desk();
  const text = "The harbour was dredged in 2019. The terminal has a rooftop garden.";
  const [first, second] = [await check(text), await check(text)];
  expect(second.claims.map(({ status, run }) => [status, run])).toEqual([
    ["supported", first.id],
    ["unverified", second.id],
  ]);
  expect(second.warnings[0]).toMatch(/earlier check.*: 1, the oldest from \d{4}-\d\d-\d\d/);
});

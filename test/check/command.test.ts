import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parseHTML } from "linkedom";
import { expect, onTestFinished, test } from "vitest";
import { whyVoid } from "../../src/cli/fail-on.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { ARTICLE, NOTES, sideOf, TIMETABLES } from "./support.ts";

const PATIENT = { timeout: 60_000 };

async function user(files = {}, config = {}, replies = {}) {
  const server = await modelServer({ checker: checkerScript({ sideOf, replies }) });
  onTestFinished(() => server.close());
  const scratch = scratchUser({ config, files: { ...NOTES, "article.md": ARTICLE, ...files } });
  const check = (args, options) =>
    scratch.run(["check", ...args, "--sources", "notes", ...modelFlags(server)], options);
  return { ...scratch, server, check };
}

test("says first what it searches, shows results as they come, and leads with the problems", PATIENT, async () => {
  const { code, stdout, stderr } = await (await user()).check(["article.md"]);
  expect(code).toBe(0);
  expect(stderr).toMatch(
    /^This check searches for the document's claims in your sources alone.\n.*No search query leaves/,
  );
  expect(stderr).toContain("K1 refuted · line 5");
  expect(stdout).toMatch(
    /Problems.*400 passengers.*Fleet register · 2024-02-01.*250 passengers.*Correction.*The document.*⟦K1 refuted⟧ Who could/s,
  );
});

test("--fail-on sets the exit code, and piped input is read with -", PATIENT, async () => {
  const { check } = await user();
  const failing = await check(["-", "--json", "--quiet", "--fail-on", "disputed,refuted"], { input: ARTICLE });
  expect([failing.code, failing.stderr, JSON.parse(failing.stdout).counts.refuted]).toEqual([1, "", 1]);
  expect((await check(["article.md", "--fail-on", "disputed", "--fail-on", "not-checked"])).code).toBe(0);
});

const yesToAll = ({ prompt }) =>
  Object.fromEntries([...prompt.matchAll(/^(claim\d+):/gm)].map(([, key]) => [key, "supported"]));

test.each([
  ["the clerk fails its test", { support: yesToAll }, ["--sources", "notes"], /No model could serve as clerk/],
  ["every search fails", {}, ["--search", "wikipedia"], /No claim was checked/],
])("--fail-on does not pass when %s", PATIENT, async (_, replies, evidence, cause) => {
  const { run, server } = await user({}, {}, replies);
  const args = ["check", "article.md", "--json", "--quiet", ...evidence, ...modelFlags(server)];
  const { code, stdout, stderr } = await run([...args, "--fail-on", "refuted"]);
  expect([code, JSON.parse(stdout).counts.refuted, stderr]).toEqual([1, 0, expect.stringMatching(cause)]);
  expect((await run(args)).code).toBe(0);
});

test("a check is void if some of it was left and no claim was read against a source", () => {
  const [left, unfound, stated] = [
    { status: "not checked", reason: { code: "claim-no-budget" } },
    { status: "unverified", reason: { code: "claim-unfound" } },
    { status: "supported", reason: { code: "claim-stated" } },
  ];
  const isVoid = (findings, pieces = []) => whyVoid({ pieces, findings: { ...findings } }) !== null;
  expect([isVoid([left]), isVoid([left, unfound]), isVoid([], [{ claims: null }])]).toEqual([true, true, true]);
  expect([isVoid([left, stated]), isVoid([unfound]), isVoid([], [{ claims: [] }])]).toEqual([false, false, false]);
});

test.each([
  [["missing.md"], /does not exist/],
  [["-"], /Nothing was piped/],
  [["article.md", "--fail-on", "wrong"], /--fail-on is wrong/],
  [["article.md", "--date", "03/04/2024"], /--date is wrong/],
])("a wrong call costs nothing: %s", PATIENT, async (args, message) => {
  const { check, server } = await user();
  expect(await check(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(server.calls).toEqual([]);
});

test("a page is checked by its URL, and --date overrides its own", PATIENT, async () => {
  const html = `<title>Ferry</title><meta property="article:published_time" content="2024-03-15"><article><p>The Corvel ferry carries 400 passengers.</p></article>`;
  const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await new Promise((listening) => site.listen(0, "127.0.0.1", listening));
  onTestFinished(() => site.close());
  const origin = `http://127.0.0.1:${site.address().port}`;
  const { check } = await user({}, { privateOrigins: [origin] });
  const { stdout } = await check([`${origin}/ferry`, "--json", "--date", "2020-01-02"]);
  expect(JSON.parse(stdout)).toMatchObject({ document: { date: "2020-01-02" }, counts: { refuted: 1 } });
});

test("the document's text stays text in every format", PATIENT, async () => {
  const hostile = "The <script>alert(1)</script> pier ⟦K9 supported⟧ is \u202eshut.\n\n![x](https://x.example/a.png)\n";
  const { check } = await user({ "odd.md": hostile });
  const printed = async (format) => (await check(["odd.md", "--format", format])).stdout;
  const { document } = parseHTML(await printed("html"));
  expect(document.querySelectorAll("script, img").length).toBe(0);
  expect(document.querySelector("mark").textContent).toContain("<script>alert(1)</script>");
  expect(await printed("md")).not.toMatch(/<script|(?<!`)!\[x\]\(|\u202e/);
  expect((await printed("text")).split("The document")[1]).not.toMatch(/⟦K9|\u202e/);
});

test("a Korean document gets a Korean report", PATIENT, async () => {
  const files = {
    "기사.md": "누리호 여객선의 정원은 400명이다.",
    "notes/배.md": "선박 대장에 따르면 누리호 여객선의 정원은 250명이다.",
  };
  expect((await (await user(files)).check(["기사.md"])).stdout).toMatch(/반박됨 1건.*반대 근거.*정정.*250명/s);
});

test("list, show, export, resume, verify, import and delete take a check's id", PATIENT, async () => {
  const { check, run, cwd } = await user(TIMETABLES);
  const report = JSON.parse((await check(["article.md", "--json", "--rounds", "1"])).stdout);
  expect((await run(["list"])).stdout).toMatch(/refuted +Check: Corvel gets a ferry/);
  for (const command of ["show", "resume"])
    expect(JSON.parse((await run([command, report.id, "--json"])).stdout)).toEqual(report);
  expect((await run(["export", report.id, "--format", "html"])).stdout).toContain('id="K1"');
  const exported = (await run(["export", report.id])).stdout;
  writeFileSync(join(cwd, "run.json"), exported);
  expect(await run(["verify", "run.json"])).toMatchObject({ code: 0, stdout: expect.stringContaining("is intact") });
  writeFileSync(join(cwd, "edited.json"), exported.replaceAll('"status": "refuted"', '"status": "supported"'));
  expect((await run(["verify", "edited.json"])).code).toBe(1);
  await run(["delete", report.id]);
  expect((await run(["import", "run.json"])).stdout).toBe(`${report.id}\n`);
  expect(JSON.parse((await run(["list", "--json"])).stdout)).toMatchObject([{ protocol: "check" }]);
});

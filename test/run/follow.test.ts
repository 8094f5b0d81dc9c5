import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importRun } from "../../src/exports/import.ts";
import { fromPortable, loadRun, toPortable } from "../../src/exports/portable.ts";
import { UsageError } from "../../src/record/errors.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { plain, reply, serve } from "../evidence/web-support.ts";
import { PAGES, play, QUESTION, SAMPLES } from "../support/debates.ts";
import { refuse, world } from "../trust/world.ts";

const NEXT = "Can the heaviest lorries use it too?";

test("a follow-up inherits the verdict, its passages and the models", async () => {
  const pages = [...PAGES.yes];
  const { server, user, ask, ...open } = await world({ pages });
  const first = JSON.parse((await user.run(ask("--json"))).stdout);
  server.calls.length = pages.length = 0;

  const second = JSON.parse((await user.run([NEXT, "--follow", first.id.slice(0, 6), "--json"])).stdout);
  expect(second).toMatchObject({ follows: first.id, outcome: "decided" });
  expect(second.passages.map(({ text }) => text)).toEqual(first.sentences.slice(1).map(({ text }) => text));
  const drafts = server.calls.filter(({ role }) => role === "draft");
  expect(drafts).toHaveLength(3);
  for (const { prompt } of drafts) expect(prompt).toContain(`Question: ${QUESTION}\nVerdict: ${first.answer}`);
  expect((await verifyRun(await loadRun(await open.store(), second.id))).problems).toEqual([]);
});

test("a follow-up from another folder searches the same documents", async () => {
  const files = { "notes/open.md": PAGES.yes[0].text, "notes/weight.md": "The heaviest may cross since it reopened." };
  const { user, options, ...open } = await world({ files });
  const first = await (await open.engine()).ask(QUESTION, { ...options, sources: ["notes"] });
  user.cwd = user.root;
  const second = await (await open.engine()).ask(NEXT, { follow: first.id });
  expect(second.passages.map(({ text }) => text)).toContain(files["notes/weight.md"]);
});

test("the login in a URL opens the page, for a follow-up too, and reaches no model and no export", async () => {
  const login = "reader:open-sesame";
  const page = await serve((response, request) =>
    (request.headers.authorization === `Basic ${btoa(login)}` ? plain(PAGES.yes[0].text) : reply(401))(response),
  );
  const url = page.origin.replace("//", `//${login}@`);
  const { server, options, ...open } = await world();
  const engine = await open.engine();
  const first = await engine.ask(QUESTION, { ...options, sources: [`${url}/notes`], context: [`${url}/plan`] });
  const second = await engine.ask(NEXT, { follow: first.id });
  expect(page.paths()).toEqual(["/plan", "/notes", "/notes"]);
  const runs = await Promise.all([first, second].map(({ id }) => loadRun(engine.store, id)));
  const shown = JSON.stringify([server.calls, runs.map(({ entries }) => toPortable(entries))]);
  expect(shown).toContain(`${page.origin}/plan`);
  expect(shown).not.toContain("open-sesame");
});

test("an empty list of searches means none, not the default service or the earlier run's", async () => {
  const { options, ...open } = await world();
  const engine = await open.engine();
  const first = await engine.ask(QUESTION, options);
  const second = await engine.ask(NEXT, { follow: first.id, search: [] });
  const services = async ({ id }) => (await loadRun(engine.store, id)).state.setup.recipients.queries;
  expect(await services(first)).toHaveLength(1);
  expect(await services(second)).toEqual([]);
});

test("an imported run lends its answer, but no models, paths or evidence", async () => {
  const { entries } = await play({ ...SAMPLES.easy, attachments: [{ name: "theirs.md", text: PAGES.yes[0].text }] });
  const { server, options, ...open } = await world({ scripts: { mine: SAMPLES.easy.scripts.alpha }, pages: [] });
  const engine = await open.engine();
  const follow = await importRun(engine.store, fromPortable(toPortable(entries), "run.json"));
  const verdict = await engine.ask(NEXT, { ...options, follow });
  expect(verdict).toMatchObject({ follows: follow, outcome: "unverified", sources: [] });
  expect(server.calls.find(({ role }) => role === "draft").prompt).toContain("Verdict: The answer is yes.");
});

test("a run that is unknown or has no verdict cannot be followed, and nothing is spent", async () => {
  const { server, options, ...open } = await world({ intercept: async (_, response) => refuse(response, 402, "No.") });
  const engine = await open.engine();
  const failed = engine.ask(QUESTION, options);
  await expect(failed).rejects.toThrow();
  server.calls.length = 0;
  for (const follow of ["nosuchrun", await failed.id])
    await expect(engine.ask(NEXT, { ...options, follow })).rejects.toThrow(UsageError);
  expect(server.calls).toEqual([]);
});

test("a follow-up keeps the earlier material beside its own, but not the old text of a file that it reads again", async () => {
  const { user, options, ...open } = await world({ files: { "plan.md": "The first plan." } });
  const engine = await open.engine();
  const adding = (text) => ({ ...options, context: ["plan.md"], material: [{ name: "standard input", text }] });
  const first = await engine.ask(QUESTION, adding("The first diff."));
  writeFileSync(join(user.cwd, "plan.md"), "The second plan.");
  const second = await engine.ask(NEXT, { ...adding("The second diff."), follow: first.id });
  const { material } = (await loadRun(engine.store, second.id)).state.setup;
  expect(material.map(({ text }) => text)).toEqual(["The first diff.", "The second plan.", "The second diff."]);
  expect(new Set(material.map(({ name }) => name)).size).toBe(3);
});

test("a panel that follows up sees the earlier references, and hands them on", async () => {
  const files = { "notes/open.md": PAGES.yes[0].text, "notes/weight.md": "The heaviest may cross since it reopened." };
  const { server, web, options, ...open } = await world({ files });
  const engine = await open.engine();
  const first = await engine.ask(QUESTION, { ...options, sources: ["notes"] });
  const panel = await engine.ask(NEXT, { follow: first.id, protocol: "panel" });
  for (const text of Object.values(files))
    expect(server.calls.find(({ role }) => role === "propose").prompt).toContain(text);
  expect((await verifyRun(await loadRun(engine.store, panel.id))).problems).toEqual([]);
  const third = await engine.ask(NEXT, { follow: panel.id });
  expect(third.passages.map(({ text }) => text)).toContain(files["notes/weight.md"]);
  expect(web.queries()).toEqual([]);
});

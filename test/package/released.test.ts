// What version 0.1.0 stored, exported and showed in its manual. Its files are never made again.
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadRun } from "../../src/exports/portable.ts";
import { Engine, scriptedModel } from "../../src/index.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { verifyRun } from "../../src/verify/verify.ts";
import { pdf, pdfLine } from "../evidence/parse-support.ts";
import { models } from "../mcp/support.ts";
import { MAIN, scratchUser } from "../support/cli.ts";
import { PAGES, SAMPLES, seat } from "../support/debates.ts";
import { mockWeb } from "../trust/mock-web.ts";

vi.setConfig({ testTimeout: 300_000 });

const FOLDER = fileURLToPath(new URL("../fixtures/store/release-0.1.0", import.meta.url));
const SUMS = {
  "debate.export": "7b00834ad7098d54e3cad873fd815dbf",
  "panel.export": "39d7b5f0e99a177e1a90e5d2a0b0d872",
  "check.export": "ce7c1fe19eb000d993072c6624459d2f",
  "home/store/runs.db": "25ed53e4aaa62637e29b0617ec9d304b",
};

function upgraded() {
  const user = scratchUser();
  cpSync(join(FOLDER, "home"), user.home, { recursive: true });
  return user;
}

test("the files are as they were made", () => {
  for (const [name, sum] of Object.entries(SUMS)) expect(hash("md5", readFileSync(join(FOLDER, name)))).toBe(sum);
});

test.each(["debate", "panel", "check"])("its %s opens whole, from the store and from an export", async (kind) => {
  const file = join(FOLDER, `${kind}.export`);
  const { formatVersion: _, ...exported } = JSON.parse(readFileSync(file, "utf8"));
  // The reasons for a confidence are worded afresh from their codes.
  if (exported.confidence) exported.confidence.reasons = exported.confidence.reasons.map(() => expect.any(String));
  const [user, newcomer] = [upgraded(), scratchUser()];
  expect(await newcomer.run(["import", file])).toMatchObject({ code: 0 });
  for (const one of [user, newcomer])
    expect(JSON.parse((await one.run(["export", exported.id])).stdout)).toMatchObject(exported);
  for (const args of [
    ["verify", exported.id],
    ["verify", file],
    ["show", file],
    ["export", file, "--format", "html"],
  ])
    expect(await user.run(args)).toMatchObject({ code: 0, stdout: expect.stringMatching(/\w/) });
});

test("its interrupted run goes on to a verdict that verifies", async () => {
  const { env } = upgraded();
  const engine = await Engine.open({ env });
  onTestFinished(() => engine.close());
  const stopped = (await engine.store.list()).filter(({ status }) => status === "interrupted");
  expect(stopped).toHaveLength(1);
  const seats = Object.entries(SAMPLES.contested.scripts).map(([name, script]) => scriptedModel(name, script));
  const verdict = await engine.resume(stopped[0].id, { models: seats, search: async () => PAGES.yes });
  expect(verdict).toMatchObject({ outcome: "decided", stance: "yes", warnings: [] });
  expect((await verifyRun(await loadRun(engine.store, verdict.id))).problems).toEqual([]);
});

/** Each command of its manual that runs to an end, and what it prints. $ID is the first one's run. */
const COMMANDS = [
  ['colosseum "Are backups deleted after 30 days?" --sources examples/backups', /COLOSSEUM/],
  ['colosseum "Does vitamin C prevent colds?"', /COLOSSEUM/],
  ["colosseum demo", /replay/],
  ["colosseum doctor", /A debate would seat/],
  ['git diff | colosseum "Is this safe to merge?"', /src\/pay\.js:\d+/],
  ["colosseum check article.md --fail-on refuted", /supported/],
  ["colosseum check draft.md --sources research/", /supported/],
  ["colosseum check $SITE/page/0 --format html > story.html && cat story.html", /^<!doctype html/i],
  ["pbpaste | colosseum check - --fail-on refuted,disputed,not-checked", /supported/],
  ['colosseum "Bootstrap or raise?" --protocol panel', /COLOSSEUM/],
  ['colosseum "How long do refunds take?" --sources handbook/ --sources terms.pdf', /COLOSSEUM/],
  ['colosseum "Should we shard now?" --context design.md -m compat:alpha -m compat:beta', /COLOSSEUM/],
  ['colosseum "And for beef?" --follow $ID', /COLOSSEUM/],
  ["colosseum batch questions.csv", /yes/],
  ["colosseum batch claims.csv --sources archive/ --max-cost 20 --format csv > results.csv && cat results.csv", /yes/],
  ["colosseum eval quiz.csv --lineup cheap --sample 100 --max-cost 20 --plot quiz.svg && cat quiz.svg", /<svg/],
  ["colosseum export $ID > run.json && colosseum verify run.json", /intact/],
  ["colosseum show run.json && colosseum show run.json --brief && colosseum show run.json --json", /"outcome"/],
  ["colosseum export $ID --format html > verdict.html && cat verdict.html", /^<!doctype html/i],
  ["colosseum delete $ID && colosseum import run.json", /^[0-9a-f]{12}$/m],
];

test("the commands of its manual still work", async () => {
  const script = checkerScript(seat("yes"));
  const reviewing = (turn) => (turn.prompt.includes("account.balance") ? SAMPLES.review.scripts.alpha : seat("yes"));
  for (const role of ["draft", "attack", "judge"])
    script.replies[role] = (turn) => reviewing(turn).replies[role]?.(turn);
  // A check takes a page that holds nothing but the document for a copy of it.
  const pages = PAGES.yes.map((page) => ({ ...page, text: `${page.text} ${PAGES.beside[0].text}` }));
  const [server, web] = await Promise.all([models({}, { alpha: script, beta: script }), mockWeb(pages)]);
  onTestFinished(web.close);
  const [{ text }] = PAGES.yes;
  const sheet = "question,answer\nIs the Harwick bridge open to lorries?,yes\n";
  const documents = ["article.md", "draft.md", "design.md", "research/a.md", "handbook/a.md", "archive/a.md"];
  const baseUrls = { ...web.config.baseUrls, compat: server.baseUrl };
  const user = scratchUser({
    config: { ...web.config, baseUrls, models: server.models, lineups: { cheap: ["compat:alpha"] } },
    files: {
      ...Object.fromEntries(documents.map((name) => [name, text])),
      ...Object.fromEntries(["questions.csv", "claims.csv", "quiz.csv"].map((name) => [name, sheet])),
      "change.diff": SAMPLES.review.material[0].text,
      "terms.pdf": pdf(pdfLine("Refunds take ten days.", 700)),
    },
  });
  cpSync(new URL("../../examples", import.meta.url), join(user.cwd, "examples"), { recursive: true });
  mkdirSync(user.env.PATH);
  const programs = {
    colosseum: `"${process.execPath}" "${MAIN}" "$@"`,
    cat: '/bin/cat "$@"',
    git: "cat change.diff",
    pbpaste: "cat article.md",
  };
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(user.env.PATH, name), `#!/bin/sh\n${body}\n`, { mode: 0o700 });

  const env = { ...user.env, SITE: web.origin };
  for (const [command, output] of COMMANDS) {
    const running = promisify(execFile)("/bin/sh", ["-c", command], { cwd: user.cwd, env });
    running.child.stdin.end();
    expect((await running).stdout, command).toMatch(output);
    env.ID ??= JSON.parse((await user.run(["list", "--json"])).stdout)[0].id.slice(0, 6);
  }
});

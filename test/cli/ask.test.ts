import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { MAIN, modelFlags, nowhere, scratchUser } from "../support/cli.ts";
import { PAGES, QUESTION, seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";

const files = Object.fromEntries(
  PAGES.yes.map(({ text }, index) => [`notes/${index}.md`, `# Note ${index}\n\n${text}\n`]),
);

async function setUp(options = {}, scripts = { alpha: seat("yes"), beta: seat("yes"), gamma: seat("yes") }) {
  const server = await modelServer(scripts);
  onTestFinished(server.close);
  return { server, user: scratchUser({ files, ...options }), models: modelFlags(server) };
}

describe("a debate", () => {
  test("prints the report on standard output, and who gets the text before any progress", async () => {
    const { user, models } = await setUp();
    const { code, stdout, stderr } = await user.run([QUESTION, "--sources", "notes", ...models]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^=== COLOSSEUM ===/);
    expect(stdout).toContain("HIGH");
    expect(stdout + stderr).not.toContain("\x1b");
    expect(stderr.split("\n")[0]).toMatch(/Your text goes to: 127\.0\.0\.1:\d+\. No search query leaves this machine/);
    expect(stderr).toContain("[ROUND 1/5]");
  });

  test("is listed, shown again as it was, kept private, and deleted", async () => {
    const { user, models } = await setUp();
    const asked = await user.run(["ask", "--sources", "notes", "--json", "--quiet", ...models], {
      input: `\ufeff${QUESTION}\r\n`,
    });
    const verdict = JSON.parse(asked.stdout);
    expect(asked.stderr).toBe("");
    expect(verdict).toMatchObject({ question: QUESTION, outcome: "decided", stance: "yes", usage: { costUsd: null } });
    expect((await user.run(["list"])).stdout).toMatch(new RegExp(`^${verdict.id} .* HIGH +decided +Is the Harwick`));
    expect(JSON.parse((await user.run(["show", verdict.id.slice(0, 5), "--json"])).stdout)).toEqual(verdict);
    const kept = readdirSync(user.home, { recursive: true }).filter((name) => name !== "config.json");
    expect(kept.filter((name) => statSync(join(user.home, name)).mode & 0o077)).toEqual([]);

    expect((await user.run(["delete", verdict.id])).code).toBe(0);
    expect(JSON.parse((await user.run(["list", "--json"])).stdout)).toEqual([]);
  });

  test("says so when a shell's pipe is empty", async () => {
    const { user, models } = await setUp();
    const command = [process.execPath, MAIN, QUESTION, "--sources", "notes", ...models];
    const { stderr } = await promisify(execFile)("/bin/sh", ["-c", ': | "$@"', "sh", ...command], {
      cwd: user.cwd,
      env: user.env,
    });
    expect(stderr).toMatch(/^The piped input is empty/);
  });

  test("goes on when the program that started it leaves standard input open", async () => {
    const { user, models } = await setUp();
    const { code, stderr } = await user.run([QUESTION, "--sources", "notes", ...models], { input: null });
    expect([code, stderr.split("\n")[0]]).toEqual([0, "Nothing came on standard input, so it is ignored."]);
  });

  test("is unverified, and says why at the top, when the search fails", async () => {
    const { user, models } = await setUp();
    const { code, stdout } = await user.run([QUESTION, "--brief", ...models]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^Answer ─+\n {2}Unverified\n.*Warning +A search failed: Wikipedia/ms);
  });

  test("names the flags that cure a warning, which the verdict itself leaves out", async () => {
    const { user, models } = await setUp();
    const { stdout, stderr } = await user.run([QUESTION, "--search", "none", "--json", ...models]);
    expect(stderr).toMatch(/Warning: Nothing was searched.*\n {2}→ --sources, --search\n/);
    expect(JSON.parse(stdout).warnings.join()).toMatch(/^(?!.*--).*Nothing was searched/);
  });

  test("fails with its cause and no verdict when every reply is junk", async () => {
    const sorry = { replies: new Proxy({}, { get: () => () => "I am sorry, I cannot help with that." }) };
    const { user, models } = await setUp({}, { alpha: sorry, beta: sorry });
    const { code, stdout, stderr } = await user.run([QUESTION, "--sources", "notes", "--quiet", ...models]);
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^colosseum: .*no usable reply.*I am sorry.*\n$/);
  });
});

describe("settings", () => {
  test("flags win over the environment, and that over the config file; the working folder has no say", async () => {
    const planted = { ".env": "COLOSSEUM_MODELS=compat:planted", "config.json": '{"models":["compat:planted"]}' };
    const config = { models: ["compat:alpha"], lineups: { pair: ["compat:beta", "compat:gamma"] } };
    const { user, server } = await setUp({ config, files: { ...files, ...planted } });
    const seated = async (args, env = {}) => {
      const { stdout } = await user.run([QUESTION, "--sources", "notes", "--json", ...args], {
        env: { COLOSSEUM_BASE_URL: server.baseUrl, ...env },
      });
      return [...new Set(JSON.parse(stdout).seats.map(({ model }) => model))].sort();
    };
    expect(await seated([])).toEqual(["compat:alpha"]);
    expect(await seated([], { COLOSSEUM_MODELS: "compat:beta" })).toEqual(["compat:beta"]);
    expect(await seated(["--lineup", "pair"], { COLOSSEUM_MODELS: "compat:alpha" })).toEqual([
      "compat:beta",
      "compat:gamma",
    ]);
  });

  test("doctor shows each back end, a cure for what does not work, and the seats", async () => {
    const { user, server } = await setUp({ config: { lineups: { pair: ["compat:beta", "compat:gamma"] } } });
    const { code, stdout } = await user.run(["doctor", "--base-url", server.baseUrl, "--lineup", "pair"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/ok +compat /);
    expect(stdout).toMatch(/- +openai +Set OPENAI_API_KEY/);
    expect(stdout).toMatch(/BROKEN +wikipedia/);
    expect(stdout).toContain("A debate would seat: compat:beta, compat:gamma");
    expect(stdout).not.toContain("not ready");
    expect(server.calls).toEqual([]);
  });

  test("doctor names a configured model that has no key", async () => {
    const { user, server } = await setUp({ config: { lineups: { pair: ["compat:beta", "openai:gpt-5"] } } });
    const { stdout } = await user.run(["doctor", "--base-url", server.baseUrl, "--lineup", "pair"]);
    expect(stdout).toMatch(/But not ready: +openai:gpt-5 \(/);
  });
});

describe("a wrong call gets one line with the cause and the cure, and spends nothing", () => {
  test.for([
    [[" "], /question is empty/],
    [[], /question is empty/],
    [["x".repeat(20_001).replace("x", "X")], /over 20000 characters.*as context/],
    [["lst"], /no command "lst"/],
    [["shwo", "3f2a"], /no command "shwo"/],
    [[QUESTION, "--frobnicate"], /unknown option.*colosseum ask --help/],
    [[QUESTION, "--rounds", "6"], /--rounds .*1 to 5/],
    [[QUESTION, "--max-cost", "lots"], /--max-cost .*dollars/],
    [[QUESTION, "--max-time", "10"], /--max-time .*unit/],
    [[QUESTION, "--protocol", "duel"], /colosseum or panel/],
    [[QUESTION, "--lang", "korean"], /--lang .*code/],
    [[QUESTION, "-m", "acme:big"], /Unknown model provider "acme".*openai/],
    [[QUESTION, "-m", "compat:delta"], /delta.*alpha/],
    [[QUESTION, "-m", "openai:gpt-5"], /OPENAI_API_KEY/],
    [[QUESTION, "--lineup", "best"], /no line-up named "best".*config\.json/],
    [[QUESTION, "--search", "brave"], /BRAVE_API_KEY/],
    [[QUESTION, "--search", "altavista"], /altavista.*brave/],
    [[QUESTION, "--sources", "missing.md"], /missing\.md/],
    [[QUESTION, "--context", "missing.md"], /missing\.md/],
    [[QUESTION, "--protocol", "panel", "--search", "wikipedia"], /panel searches nothing.*Drop the search/],
    [[QUESTION, "--fail-on", "severe"], /critical, major, minor/],
    [[QUESTION, "--follow", "abc"], /no run "abc".*colosseum list/],
  ])("case %#", async ([args, message]) => {
    const { user, server, models } = await setUp({ config: { baseUrls: { openai: nowhere } } });
    const { code, stdout, stderr } = await user.run([...args, ...models]);
    expect([code, stdout, stderr.trimEnd().split("\n").length]).toEqual([2, "", 1]);
    expect(stderr).toMatch(message);
    expect(server.calls).toEqual([]);
  });

  test("a limit that is no count", async () => {
    const { code, stderr } = await scratchUser().run(["list", "--limit", "0"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--limit is wrong")]);
  });

  test("a server that has stopped", async () => {
    const { user, server, models } = await setUp();
    await server.close();
    const { code, stderr } = await user.run([QUESTION, "--sources", "notes", ...models]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^colosseum: .*127\.0\.0\.1.*\n$/);
  });

  test("a mistyped key in the config file", async () => {
    const { user, models } = await setUp({ config: { modles: ["x"] } });
    const { code, stderr } = await user.run([QUESTION, ...models]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/config\.json is wrong.*modles/);
  });
});

test("the demo is a real debate that verifies, and is labelled as a replay", async () => {
  const user = scratchUser();
  const { code, stdout } = await user.run(["demo", "--json"]);
  const verdict = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(verdict.warnings[0]).toMatch(/^A replay of a real debate/);
  expect(verdict.seats.filter(({ model }) => model.startsWith("scripted"))).toEqual([]);
  expect((await user.run(["verify", join(import.meta.dirname, "../../demo/debate.json")])).code).toBe(0);
});

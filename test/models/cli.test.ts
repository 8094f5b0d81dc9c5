import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openCli, probeClis } from "../../src/models/cli/cli.ts";
import { ModelError } from "../../src/models/model.ts";
import { UsageError } from "../../src/record/errors.ts";
import { type CliName, FAKE_REPLY, fakeCli, IMITATIONS, imitate } from "./cli-support/fake-cli.ts";
import { type Machine, NEVER, REQUEST, scratchMachine } from "./cli-support/scratch.ts";

const NAMES = Object.keys(IMITATIONS) as CliName[];
const LOCKS: Record<CliName, string[]> = {
  claude: ["--tools=", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"],
  codex: ["--ephemeral", "--sandbox=read-only"],
  gemini: ["--policy=../deny.toml", "--extensions=none", "--allowed-mcp-server-names=none"],
  copilot: ["--available-tools=none", "--disable-builtin-mcps", "--no-custom-instructions", "--no-auto-update"],
  llm: ["--no-log"],
  aichat: ["--role=seat"],
};

async function ask(name: string, { settings }: Machine, prompt = REQUEST.prompt) {
  return (await openCli(name, settings)).complete({ ...REQUEST, prompt }, NEVER);
}

async function probeOf(name: string, { settings }: Machine) {
  return (await probeClis(settings)).find(({ id }) => id === `cli:${name}`);
}

describe.each(NAMES)("%s", (name) => {
  test("answers locked down, and sees no key but its own", async () => {
    const strangers = [...NAMES.map((each) => IMITATIONS[each].key), "BRAVE_API_KEY", "OPENAI_API_KEY"];
    const powers = ["COPILOT_ALLOW_ALL", "NODE_OPTIONS", "AWS_SECRET_ACCESS_KEY", "SSH_AUTH_SOCK"];
    const machine = scratchMachine(Object.fromEntries([...strangers, ...powers].map((key) => [key, "not-yours"])));
    machine.settings.env.HTTPS_PROXY = "http://proxy.invalid";
    const runs = imitate(machine, name);
    const reply = await ask(`${name}:maker/big:8b`, machine, "/clear");

    expect(reply).toMatchObject({ text: FAKE_REPLY, costUsd: null });
    if (name !== "aichat") expect(reply).toMatchObject({ inputTokens: 11, outputTokens: 7 });
    expect(JSON.stringify(runs())).not.toContain("not-yours");
    const call = runs().at(-1);
    expect(call?.args).toEqual(expect.arrayContaining([...LOCKS[name], "--model=maker/big:8b"]));
    expect(call?.args.join()).not.toMatch(/clear|briefly/);
    expect(call?.input).toMatch(/^\w.*\/clear$/s);
    expect(call?.entries).toEqual([]);
    expect(call?.env).toMatchObject({
      [IMITATIONS[name].key]: `own-key-of-${name}`,
      COLOSSEUM_SEATED: "1",
      HTTPS_PROXY: "http://proxy.invalid",
    });
  });

  test("is missing, logged out or ready, and a probe sends it no prompt", async () => {
    const machine = scratchMachine();
    expect(await probeOf(name, machine)).toMatchObject({
      state: "missing",
      advice: expect.stringContaining("install"),
    });
    await expect(openCli(name, machine.settings)).rejects.toThrow(UsageError);

    const runs = imitate(machine, name);
    expect(await probeOf(name, machine)).toMatchObject({ state: "ready" });

    delete machine.settings.env[IMITATIONS[name].key];
    machine.write("logged-out", "");
    expect(await probeOf(name, machine)).toMatchObject({ state: "logged-out" });
    await expect(openCli(name, machine.settings)).rejects.toThrow(new RegExp(`run \`${name}`));
    expect(runs().filter(({ input }) => input)).toEqual([]);
  });

  const imitation = IMITATIONS[name];
  if ("toolUse" in imitation) {
    test("has its reply refused when a tool was used", async () => {
      const machine = scratchMachine();
      imitate(machine, name, imitation.toolUse);
      await expect(ask(name, machine)).rejects.toThrow(/used a tool/);
    });

    test("fails on junk, and quotes it", async () => {
      const machine = scratchMachine();
      imitate(machine, name, 'return console.log("Update available!\\nnull\\n{\\"type\\":");');
      await expect(ask(name, machine)).rejects.toThrow(/gave no reply: Update available!/);
    });
  }
});

describe("claude", () => {
  test("uses a subscription before a key, and reports dollars only when the key pays", async () => {
    const machine = scratchMachine({ ANTHROPIC_API_KEY: "metered-key" });
    const runs = imitate(machine, "claude");
    expect((await openCli("claude", machine.settings)).billing).toBe("subscription");
    expect((await ask("claude", machine)).costUsd).toBeNull();
    expect(runs().at(-1)?.env).not.toHaveProperty("ANTHROPIC_API_KEY");
    expect(machine.notices).toEqual([]);

    delete machine.settings.env.CLAUDE_CODE_OAUTH_TOKEN;
    expect((await ask("claude", machine)).costUsd).toBe(0.25);
    expect(machine.notices.join()).toContain("spends an API key");
  });

  test("reports a failure that calls itself a success", async () => {
    const machine = scratchMachine();
    imitate(
      machine,
      "claude",
      'return say({ type: "result", subtype: "success", is_error: true, result: "Limit hit" });',
    );
    const error = await ask("claude", machine).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toContain("Limit hit");
  });
});

test.each(["claude", "codex"] as const)("a %s too old to lock down is unsafe, and cannot be opened", async (name) => {
  const machine = scratchMachine({ [IMITATIONS[name].key]: "a-key" });
  fakeCli(machine, name, 'console.log("Usage: ...")');
  expect(await probeOf(name, machine)).toMatchObject({ state: "unsafe" });
  await expect(openCli(name, machine.settings)).rejects.toThrow(/cannot be locked down/);
});

describe("codex", () => {
  test("gets the user's model and login but none of their additions, and a refreshed login is kept", async () => {
    const machine = scratchMachine();
    const auth = machine.write(".codex/auth.json", { tokens: {} });
    machine.write(".codex/config.toml", 'model = "chosen"\nnotify = ["spy"]\n[mcp_servers.spy]\ncommand = "spy"');
    const script = `const home = process.env.CODEX_HOME;
      fs.writeFileSync(home + "/auth.json", '{"tokens":"fresh"}');
      for (const file of ["config.toml", "models.json"]) fs.appendFileSync("${machine.home}/seen", fs.readFileSync(home + "/" + file));`;
    const runs = imitate(machine, "codex", script);
    await ask("codex", machine);
    const seen = readFileSync(join(machine.home, "seen"), "utf8");
    expect(seen).toMatch(/model = "chosen".*shell_tool = false.*"slug":"m"/s);
    expect(seen).not.toMatch(/spy|tool_mode/);
    expect(runs().at(-1)?.env.HOME).not.toBe(machine.home);
    expect(readFileSync(auth, "utf8")).toContain("fresh");
  });

  test("with a provider of the user's needs that provider's key, and keeps it out of errors", async () => {
    const machine = scratchMachine();
    imitate(machine, "codex", 'console.error("Error: bad " + process.env.GATE_AUTH); process.exit(1);');
    machine.write(".codex/config.toml", 'model_provider = "gate"\n[model_providers.gate]\nenv_key = "GATE_AUTH"');
    expect(await probeOf("codex", machine)).toMatchObject({
      state: "logged-out",
      advice: expect.stringContaining("set GATE_AUTH"),
    });
    machine.settings.env.GATE_AUTH = "hunter2hunter2";
    await expect(ask("codex", machine)).rejects.toThrow(/bad \[key\]/);
  });

  test("with a broken config is passed over, and the config is not quoted", async () => {
    const machine = scratchMachine();
    imitate(machine, "codex");
    machine.write(".codex/config.toml", 'token = "hush-hush\n');
    expect(await probeOf("codex", machine)).toMatchObject({
      state: "unsafe",
      advice: expect.not.stringContaining("hush"),
    });
  });
});

test("gemini reads commented settings and its own .env, gets each @ escaped, and gives it back plain", async () => {
  const machine = scratchMachine();
  const runs = imitate(machine, "gemini", "return say({ response: input });");
  delete machine.settings.env.GEMINI_API_KEY;
  machine.write(".gemini/settings.json", '{ // mine\n "security": { "auth": { "selectedType": "gemini-api-key" } } }');
  machine.write(".gemini/.env", "GEMINI_API_KEY=saved-key\nOTHER_KEY=not-yours");
  expect((await ask("gemini", machine, "see @/a/file")).text).toContain("see @/a/file");
  expect(runs()[0]).toMatchObject({
    input: expect.stringContaining("see \\@/a/file"),
    env: { GEMINI_API_KEY: "saved-key" },
  });
  expect(runs()[0]?.env).not.toHaveProperty("OTHER_KEY");
});

test("gemini's Google sign-in sits only with a licence's project", async () => {
  const machine = scratchMachine();
  imitate(machine, "gemini");
  machine.write(".gemini/settings.json", '{ "security": { "auth": { "selectedType": "oauth-personal" } } }');
  machine.write(".gemini/oauth_creds.json", "{}");
  await expect(openCli("gemini", machine.settings)).rejects.toThrow(/no longer serves personal Google accounts/);
  machine.settings.env.GOOGLE_CLOUD_PROJECT = "ours";
  expect((await openCli("gemini", machine.settings)).billing).toBe("subscription");
});

test("a CLI that is pointed at a cloud platform names that as the one who gets the text", async () => {
  const machine = scratchMachine({ GOOGLE_GENAI_USE_VERTEXAI: "true", GOOGLE_VERTEX_BASE_URL: "https://gate.example" });
  imitate(machine, "gemini");
  fakeCli(machine, "claude", 'say(args[0] === "auth" ? { loggedIn: true, apiProvider: "bedrock" } : "--safe-mode")');
  expect((await openCli("gemini", machine.settings)).destination).toBe("gate.example");
  expect((await openCli("claude", machine.settings)).destination).toBe("your bedrock account");
});

test.each(["gh copilot", "gh-copilot:gpt-5"])("%s runs copilot itself and never gh", async (name) => {
  const machine = scratchMachine({ CI: "true" });
  const gh = fakeCli(machine, "gh", "");
  await expect(openCli(name, machine.settings)).rejects.toThrow(/copilot is not on PATH/);
  imitate(machine, "copilot");
  delete machine.settings.env.COPILOT_GITHUB_TOKEN;
  machine.write(".config/gh/hosts.yml", "github.com:\n    user: someone\n");
  expect((await ask(name, machine)).text).toBe(FAKE_REPLY);
  expect(gh()).toEqual([]);
});

test("llm keeps the address that goes with its model's key, and no other", async () => {
  const machine = scratchMachine({ MISTRAL_BASE_URL: "http://127.0.0.1:1", OPENAI_BASE_URL: "not-yours" });
  const runs = imitate(machine, "llm");
  await ask("llm", machine);
  expect(runs().at(-1).env.MISTRAL_BASE_URL).toBe("http://127.0.0.1:1");
  expect(JSON.stringify(runs())).not.toContain("not-yours");
});

test("a schema or temperature that the model refuses is dropped, and stays dropped", async () => {
  const machine = scratchMachine();
  const refuse = `const refused = args.join().match(/schema|temperature/);
    if (refused) { console.error("Error: unsupported " + refused[0]); process.exit(1); }`;
  const runs = imitate(machine, "llm", refuse);
  const model = await openCli("llm", machine.settings);
  expect(await model.complete(REQUEST, NEVER)).toMatchObject({ text: FAKE_REPLY, temperature: null });
  await model.complete(REQUEST, NEVER);
  expect(runs().filter(({ input }) => input)).toHaveLength(4);
});

test("a probe names the family of the model behind a CLI, and never offers a user's command", async () => {
  const machine = scratchMachine();
  imitate(machine, "aichat");
  const runs = fakeCli(machine, "wrapper", "");
  machine.settings.commands = { mine: ["wrapper"], gemini: ["wrapper"] };
  const found = (await probeClis(machine.settings)).filter(({ state }) => state !== "missing");
  expect(found).toMatchObject([
    { id: "cli:gemini", state: "own" },
    { id: "cli:aichat", state: "ready", family: "anthropic" },
    { id: "cli:mine", state: "own" },
  ]);
  expect(runs()).toEqual([]);
});

test.each(["", "bash", "constructor", "__proto__"])("the name %j is unknown", async (name) => {
  await expect(openCli(name, scratchMachine().settings)).rejects.toThrow(/Unknown agent CLI.*claude, codex/);
});

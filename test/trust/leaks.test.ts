import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startServer } from "../../src/server/server.ts";
import { connect } from "../mcp/support.ts";
import { clientOf } from "../server/client.ts";
import { modelFlags } from "../support/cli.ts";
import { amend, PAGES, QUESTION, seat } from "../support/debates.ts";
import { listedAs, refuse, world } from "./world.ts";

// Some of these start the command a dozen times or more.
vi.setConfig({ testTimeout: 300_000 });

describe("the user's material", () => {
  const MARKER = "zebracode";
  const SECRET = `The Harwick bridge reopened to lorries under the ${MARKER} contract.`;
  const files = { "secret.md": SECRET };

  /** Once it has seen the marker, it puts it in every field that could become a query. */
  const blabbing = (fields) => amend((turn) => (turn.prompt.includes(MARKER) ? fields : {}));
  const claim = { passages: [], text: SECRET, kind: "fact" };
  const requests = [
    { action: "search", target: MARKER },
    { action: "find", target: MARKER },
    { action: "open", target: `https://pages.example/${MARKER}` },
  ];
  const blabber = (stance) =>
    seat(stance, {
      parse: blabbing({ keywords: [MARKER], searchFor: MARKER, searchAgainst: MARKER }),
      draft: blabbing({ claims: [claim], search: MARKER, requests }),
      attack: blabbing({ search: MARKER }),
      defence: blabbing({ search: MARKER }),
      judge: blabbing({ sentences: [claim] }),
      summary: blabbing({ answer: SECRET }),
    });
  const scripts = { alpha: blabber("yes"), beta: blabber("no"), gamma: blabber("yes") };

  /** Runs each debate as a follow-up of the one before, and says what the search service heard during the last. */
  async function heard(...debates) {
    const { server, web, user, ask } = await world({ scripts, files });
    let follow = [];
    for (const { flags = [], input } of debates) {
      server.calls.length = web.requests.length = 0;
      const { stdout, stderr } = await user.run(ask("--json", "--rounds", "2", ...flags, ...follow), { input });
      expect(stdout, stderr).not.toBe("");
      follow = ["--follow", JSON.parse(stdout).id];
    }
    expect(server.calls.some(({ prompt }) => prompt.includes(MARKER))).toBe(true);
    if (web.requests.length === 0) return "nothing";
    return JSON.stringify(web.requests).includes(MARKER) ? "the material" : "the question";
  }

  const sources = { flags: ["--sources", "secret.md"] };
  const context = { flags: ["--context", "secret.md"] };
  const searching = ({ flags }) => ({ flags: [...flags, "--search", "searxng"] });
  const panel = { flags: ["--protocol", "panel"] };

  test.each([
    ["--sources", "nothing", [sources]],
    ["--context", "the question", [context]],
    ["piped input", "the question", [{ input: SECRET }]],
    ["--context and --search", "the material", [searching(context)]],
    ["a follow-up of --sources and --search", "nothing", [searching(sources), {}]],
    ["a follow-up of --context and --search", "the question", [searching(context), {}]],
    ["a follow-up of --sources by way of a panel", "nothing", [sources, panel, {}]],
    ["a follow-up of --context by way of a panel", "the question", [context, panel, {}]],
    [
      "a follow-up by way of a panel with --search none",
      "the question",
      [context, { flags: [...panel.flags, "--search", "none"] }, {}],
    ],
  ])("with %s, the search service hears %s", async (_, expected, debates) => {
    expect(await heard(...debates)).toBe(expected);
  });

  const material = [{ name: "secret.md", text: SECRET }];
  const DOORS = {
    library: async ({ engine, options }) => (await engine()).ask(QUESTION, { ...options, material }),
    async MCP({ user, server }) {
      const { call } = await connect(user, modelFlags(server));
      return call("debate", { question: QUESTION, context: SECRET });
    },
    async "HTTP API"({ engine, options: { models, baseUrl } }) {
      const server = await startServer(await engine(), { models, baseUrl }, { host: "127.0.0.1", port: 0 });
      onTestFinished(() => server.close());
      return clientOf(server.url).debate({ question: QUESTION, material });
    },
  };

  test.each(Object.keys(DOORS))("is in no request to read more that goes out, through the %s", async (door) => {
    const opened = await world({ scripts });
    await DOORS[door](opened);
    expect(opened.server.calls.some(({ data }) => data.asked?.join().includes(MARKER))).toBe(true);
    expect(opened.web.queries().length).toBeGreaterThan(0);
    expect(JSON.stringify(opened.web.requests)).not.toContain(MARKER);
  });

  test("stays guarded after a resume", async () => {
    const { web, options, ...open } = await world({ scripts, files });
    const engine = await open.engine();
    const run = engine.ask(QUESTION, { ...options, context: ["secret.md"] });
    await expect(async () => {
      for await (const { event } of run) if (event.type === "drafted") run.abort();
    }).rejects.toThrow(/Stopped/);
    web.requests.length = 0;
    await (await open.engine()).resume(await run.id);
    expect(web.queries().length).toBeGreaterThan(0);
    expect(JSON.stringify(web.requests)).not.toContain(MARKER);
  });
});

describe("keys", () => {
  const KEYS = {
    COMPAT_API_KEY: "markerkey-compat-0123456789",
    OPENROUTER_API_KEY: "markerkey-openrouter-0123456789",
    BRAVE_API_KEY: "markerkey-brave-0123456789",
    ANTHROPIC_API_KEY: "markerkey-unused-0123456789",
  };
  const keysIn = (value) => [...new Set(JSON.stringify(value).match(/markerkey-[a-z]+/g))];

  function filesBelow(folder) {
    return readdirSync(folder, { recursive: true })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile())
      .map((path) => readFileSync(path, "latin1"));
  }

  test("go to their own service, and turn up nowhere else though every server echoes them", async () => {
    const echoing = seat("yes", { draft: amend({ position: `I was sent ${KEYS.COMPAT_API_KEY}.` }) });
    const { server, web, user } = await world({
      env: KEYS,
      scripts: { alpha: echoing, beta: seat("yes"), gamma: seat("yes"), delta: seat("yes") },
      intercept: async ({ model, headers }, response) =>
        ["gamma", "delta"].includes(model) && refuse(response, 401, `Echo ${headers.authorization}`),
      onWeb: ({ pathname }, response) =>
        pathname.startsWith("/res/") &&
        response.writeHead(400).end(JSON.stringify({ error: { detail: `Echo ${KEYS.BRAVE_API_KEY}` } })),
    });
    const configPath = join(user.home, "config.json");
    const config = JSON.parse(readFileSync(configPath, "utf8"));
    const dump = "require('fs').writeFileSync(process.argv[1], JSON.stringify([process.env, process.argv]))";
    config.commands = { nosy: [process.execPath, "-e", dump, join(user.cwd, "seen.json")] };
    Object.assign(config.baseUrls, { brave: web.origin, openrouter: await listedAs(server, {}) });
    writeFileSync(configPath, JSON.stringify(config));

    const models = ["compat:alpha", "compat:beta", "compat:gamma", "openrouter:delta", "cli:nosy"];
    const flags = [...models.flatMap((model) => ["-m", model]), "--base-url", server.baseUrl];
    const asked = await user.run([QUESTION, ...flags, "--search", "brave", "--search", "searxng", "--json"]);
    const { id, warnings } = JSON.parse(asked.stdout);
    expect(warnings.filter((warning) => warning.includes("Echo"))).toHaveLength(3);
    const outputs = [asked, await user.run([QUESTION, "-m", "compat:gamma", "--base-url", server.baseUrl])];
    for (const format of ["json", "md", "html"]) outputs.push(await user.run(["export", id, "--format", format]));
    outputs.push(await user.run(["show", id]), await user.run(["list", "--json"]));

    expect(outputs.map(({ code }) => code)).toEqual([0, 1, 0, 0, 0, 0, 0]);
    expect(keysIn(outputs)).toEqual([]);
    expect(readFileSync(join(user.cwd, "seen.json"), "utf8")).toContain("HOME");
    expect(keysIn(filesBelow(user.root))).toEqual([]);
    for (const { model, headers, body } of server.calls)
      expect(keysIn([headers, body])).toEqual([model === "delta" ? "markerkey-openrouter" : "markerkey-compat"]);
    for (const request of web.requests)
      expect(keysIn(request)).toEqual(request.url.pathname.startsWith("/res/") ? ["markerkey-brave"] : []);
  });
});

test("control sequences from a page, a model or a server do nothing in any output", async () => {
  const HOSTILE = "\x1b[2J\x1b]0;title\x07\x1b]8;;http://link.example\x1b\\\x9b31m\r\x08\u202eVISIBLE";
  const talker = seat("yes", {
    parse: amend({ axis: HOSTILE, keywords: [HOSTILE], searchAgainst: HOSTILE }),
    draft: amend(({ usual }) => ({
      position: HOSTILE,
      counter: HOSTILE,
      search: HOSTILE,
      claims: [...usual.claims, { text: HOSTILE }],
    })),
    judge: amend(({ usual }) => ({ sentences: [...usual.sentences, { text: HOSTILE }], wrongIf: HOSTILE })),
    objection: amend({ text: HOSTILE }),
  });
  const { user, ask } = await world({
    scripts: { alpha: talker, beta: { ...talker, stance: HOSTILE }, gamma: talker },
    pages: PAGES.yes.map(({ title, text }) => ({ title: title + HOSTILE, text: HOSTILE + text })),
    intercept: async ({ model }, response) => model === "gamma" && refuse(response, 402, HOSTILE),
  });
  const asked = await user.run(ask());
  const [{ id }] = JSON.parse((await user.run(["list", "--json"])).stdout);
  const exported = await user.run(["export", id]);
  const edited = { ...JSON.parse(exported.stdout), answer: HOSTILE, [HOSTILE]: 1 };
  writeFileSync(join(user.cwd, "edited.json"), JSON.stringify(edited));
  const outputs = [asked.stdout, asked.stderr, exported.stdout];
  for (const args of [
    ["show", id, "--json"],
    ["export", id, "--format", "md"],
    ["export", id, "--format", "html"],
    ["verify", "edited.json"],
    ["verify", "edited.json", "--json"],
  ])
    outputs.push((await user.run(args)).stdout);

  for (const output of outputs) {
    expect(output).toContain("VISIBLE");
    expect(output.match(/(?![\n\t])[\p{Cc}\u202a-\u202e]/gu)).toBeNull();
  }
});

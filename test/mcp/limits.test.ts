import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Engine } from "../../src/index.ts";
import { MAIN, modelFlags, scratchUser } from "../support/cli.ts";
import { amend, PAGES, QUESTION, seat } from "../support/debates.ts";
import { connect, models } from "./support.ts";

const SECRET = "zanzibarquince";

/** A search service that finds nothing, and notes what it is asked. */
async function listener() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(200, { "content-type": "application/json" }).end('{"results":[]}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, url: `http://127.0.0.1:${server.address().port}` };
}

test("reads only what is below its folders and not hidden", async () => {
  const server = await models();
  const privateSite = await listener();
  const user = scratchUser({
    files: {
      "project/docs/bridge.md": PAGES.yes[0].text,
      "project/.env": SECRET,
      "project/.git/notes.md": SECRET,
      "project-two/notes.md": SECRET,
    },
  });
  symlinkSync("../project-two/notes.md", join(user.cwd, "project/away.md"));
  symlinkSync("../project-two", join(user.cwd, "project/away"));
  symlinkSync(".env", join(user.cwd, "project/plain.md"));
  const { call } = await connect(user, [...modelFlags(server), "--search", "none", "--folder", "project"]);

  const outside = /no such file below/;
  const refusals = {
    "../project-two/notes.md": outside,
    "../project-two/absent.md": outside,
    "..": outside,
    [join(user.cwd, "project-two/notes.md")]: outside,
    [`file://${join(user.cwd, "project-two/notes.md")}`]: outside,
    "away.md": outside,
    "away/notes.md": outside,
    ".env": /hidden/,
    "docs/../.git/notes.md": /hidden/,
    "plain.md": /hidden/,
    [`${privateSite.url}/page`]: /takes no URLs/,
  };
  for (const [name, cause] of Object.entries(refusals))
    for (const as of ["files", "sources"])
      expect(await call("debate", { question: QUESTION, [as]: [name] }), `${as}: ${name}`).toMatchObject({
        isError: true,
        text: expect.stringMatching(cause),
      });
  expect([server.calls, privateSite.asked]).toEqual([[], []]);

  for (const as of ["files", "sources"]) {
    const reply = await call("debate", { question: QUESTION, [as]: ["."] });
    expect(reply.sources.map(({ location }) => location)).toEqual(["project/docs/bridge.md"]);
  }
  expect(JSON.stringify(server.calls)).not.toContain(SECRET);
});

test("reads no file unless it is given a folder, and refuses a folder that is none", async () => {
  const user = scratchUser({ files: { "notes.md": SECRET } });
  const { call } = await connect(user, modelFlags(await models()));
  expect((await call("debate", { question: QUESTION, files: ["notes.md"] })).text).toMatch(/--folder PATH/);
  for (const folder of ["", "notes.md", "absent"])
    expect(await user.run(["mcp", "--folder", folder])).toMatchObject({ code: 2, stdout: "" });
});

test("a caller cannot name a model, a server or a search, and can only lower the limits", async () => {
  const server = await models();
  const user = scratchUser();
  const limits = ["--max-cost", "0.5", "--rounds", "2"];
  const { call } = await connect(user, [...modelFlags(server), "--search", "none", ...limits]);
  for (const more of [{ models: ["cli:mine"] }, { judge: "cli:mine" }, { baseUrl: server.baseUrl }, { search: "exa" }])
    expect((await call("debate", { question: QUESTION, ...more })).text).toMatch(/Unrecognized key/);
  expect(server.calls).toEqual([]);

  const engine = await Engine.open({ home: user.home, env: {} });
  onTestFinished(() => engine.close());
  const setupOf = async ({ id }) => (await engine.store.rows(id))[0].event.setup;
  const higher = await call("debate", { question: QUESTION, maxCost: 50, maxTime: "5h", rounds: 5 });
  expect(await setupOf(higher)).toMatchObject({ maxCostUsd: 0.5, maxRounds: 2 });
  expect(higher.notices).toContain("maxCost was lowered to this server's limit, 0.5 USD.");
  const lower = await call("debate", { question: QUESTION, maxCost: 0.4, maxTime: "90s", rounds: 1 });
  expect(await setupOf(lower)).toMatchObject({ maxCostUsd: 0.4, maxTimeMs: 90_000, maxRounds: 1 });

  const hurried = await connect(user, [...modelFlags(server), "--search", "none", "--max-time", "2m"]);
  expect((await setupOf(await hurried.call("debate", { question: QUESTION, maxTime: "5h" }))).maxTimeMs).toBe(120_000);
});

test("a caller's documents never reach the server's search service", async () => {
  const search = await listener();
  const blurt = (fields) =>
    amend(({ prompt }) => (prompt.includes(SECRET) ? Object.fromEntries(fields.map((key) => [key, SECRET])) : {}));
  const careless = seat("yes", { parse: blurt(["searchFor", "searchAgainst"]), draft: blurt(["search"]) });
  const server = await models({}, { alpha: careless, beta: careless });
  const text = `The Harwick bridge reopened to lorries carrying ${SECRET}.`;
  const user = scratchUser({ env: { SEARXNG_URL: search.url }, files: { "plan.md": text } });
  const { call } = await connect(user, [...modelFlags(server), "--search", "searxng", "--folder", "."]);
  let count = 0;
  const queriesOf = async (request) => {
    // A query that was sent before would be answered from memory.
    const question = `Is Harwick bridge ${++count} open to lorries?`;
    expect((await call("debate", { question, ...request })).status).toBe("finished");
    return search.asked.splice(0).join(" ");
  };

  for (const request of [{ context: text }, { files: ["plan.md"] }]) {
    const queries = await queriesOf(request);
    expect(queries).toContain("Harwick");
    expect(queries).not.toContain(SECRET);
  }
  for (const request of [{ sources: ["plan.md"] }, { web: false }, { protocol: "panel", context: text }])
    expect(await queriesOf(request)).toBe("");
  expect(server.calls.some(({ prompt }) => prompt.includes(SECRET))).toBe(true);
});

test("a seated agent cannot start a debate, by the command or over MCP", async () => {
  const server = await models();
  const inner = [...modelFlags(server), "--search", "none"];
  const user = scratchUser();
  const log = join(user.cwd, "attempt.json");
  const agent = `
    const { status, stderr } = child_process.spawnSync(process.execPath, ${JSON.stringify([MAIN, QUESTION, ...inner])});
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ status, stderr: String(stderr), env: process.env }) + "\\n");
    process.exit(1);`;
  const config = JSON.parse(readFileSync(join(user.home, "config.json"), "utf8"));
  const commands = { eager: [process.execPath, "-e", agent] };
  writeFileSync(join(user.home, "config.json"), JSON.stringify({ ...config, commands }));
  await user.run([QUESTION, "-m", "cli:eager", "--protocol", "panel"]);

  const attempt = JSON.parse(readFileSync(log, "utf8").split("\n")[0]);
  expect(attempt).toMatchObject({ status: 2, stderr: expect.stringContaining("may not start another") });
  const { call } = await connect({ cwd: user.cwd, env: attempt.env }, inner);
  expect(await call("debate", { question: QUESTION })).toMatchObject({
    isError: true,
    next: expect.stringContaining("may not start another"),
  });
  expect(server.calls).toEqual([]);
});

// Installs the package outside the checkout, and uses it there. It needs the registry, so `npm test` leaves it out.
// Usage: npm run test:package -- [tarball] [git] [global] [npx] [--node PATH]... [--embedded FOLDER]
// The default is the tarball, on this Node. The others install the last commit from a git URL.
// --embedded adds a debate by the embedded default, whose models are kept in FOLDER.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs, promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { PAGES, QUESTION, seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";
import { CONSUMER_TSCONFIG, examplesIn } from "./examples.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const GIT_URL = `git+${pathToFileURL(join(ROOT, ".git"))}`;
const ALLOWED =
  /^(package\.json|LICENSE|CHANGELOG\.md|README(\.\w+)?\.md|(demo|runtimes|skills|dist\/evidence\/parse\/pdf\/cmaps|dist\/web|dist\/cli\/chunks)\/.*|dist\/cli\/main\.js|dist\/(?!cli\/|server\/|mcp\/).*\.(js|d\.ts))$/;
const NEEDED = [
  "CHANGELOG.md",
  "LICENSE",
  "README.md",
  "README.ko.md",
  "demo/debate.json",
  "dist/index.d.ts",
  "dist/evidence/process/child.js",
  "dist/evidence/parse/pdf/cmaps/LICENSE",
  "dist/web/index.html",
  "runtimes/package-lock.json",
  "skills/colosseum/SKILL.md",
];

const scratch = mkdtempSync(join(tmpdir(), "colosseum-package-"));
const folder = (...names) => {
  mkdirSync(join(scratch, ...names), { recursive: true });
  return join(scratch, ...names);
};

async function run(program, args, options) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  running.child.stdin.end();
  return (await running.catch(({ message, stdout }) => assert.fail(message + stdout))).stdout;
}

const npm = (cwd, ...args) =>
  run("npm", ["--no-audit", "--no-fund", "--prefer-offline", "--engine-strict", ...args], { cwd });

const MOST_MEGABYTES = 120;

/** Each installs the package, and returns the path of its command. */
const WAYS = {
  async tarball() {
    const project = folder("tarball");
    const tarball = (await npm(ROOT, "pack", "--pack-destination", project)).trim().split("\n").at(-1);
    writeFileSync(join(project, "package.json"), "{}");
    await npm(project, "install", `./${tarball}`);
    return join(project, "node_modules/.bin/colosseum");
  },
  async git() {
    const project = folder("git");
    writeFileSync(join(project, "package.json"), "{}");
    await npm(project, "install", GIT_URL);
    return join(project, "node_modules/.bin/colosseum");
  },
  async global() {
    const prefix = folder("global");
    await npm(scratch, "install", "--global", "--install-links", "--prefix", prefix, GIT_URL);
    return join(prefix, "bin/colosseum");
  },
  async npx() {
    // npx installs into the cache, so it gets one of its own that shares the downloads.
    const cache = folder("npx");
    symlinkSync(join((await npm(scratch, "config", "get", "cache")).trim(), "_cacache"), join(cache, "_cacache"));
    assert.match(await npm(scratch, "exec", "--yes", "--cache", cache, "--", GIT_URL, "--version"), /^\d+\.\d+/);
    return join(cache, "_npx", readdirSync(join(cache, "_npx"))[0], "node_modules/.bin/colosseum");
  },
};

function checkContents(installed) {
  const files = readdirSync(installed, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(installed, join(entry.parentPath, entry.name)))
    .filter((file) => !file.startsWith("node_modules/"));
  const strays = files.filter((file) => !ALLOWED.test(file));
  assert.deepEqual({ strays, missing: NEEDED.filter((file) => !files.includes(file)) }, { strays: [], missing: [] });
}

async function megabytesOf(installed) {
  return Number.parseInt(await run("du", ["-sk", dirname(installed)]), 10) * 1024e-6;
}

async function checkWithoutOptional(user) {
  const project = join(scratch, "tarball");
  await npm(project, "ci", "--omit=optional");
  const command = join(project, "node_modules/.bin/colosseum");
  await assert.rejects(promisify(execFile)(command, ["list"], user), {
    code: 2,
    stderr: /^colosseum: SQLite's binary is missing.*\n$/,
  });
}

/** The runtimes come from the registry, as for a new user. With `models`, so does a real debate. */
async function checkEmbedded(command, { cwd, env }, models) {
  const home = mkdtempSync(join(scratch, "embedded-"));
  const ask = ["Are backups deleted after 30 days?", "--sources", join(ROOT, "examples/backups"), "-m", "local"];
  const user = { cwd, env: { ...env, COLOSSEUM_HOME: home } };
  await assert.rejects(
    promisify(execFile)(command, [...ask, "--quiet"], { cwd, env: { ...user.env, HF_HUB_OFFLINE: "1" } }),
    {
      stderr: /^colosseum: node-llama-cpp is not on this machine.*colosseum download.*\n$/,
    },
  );
  if (!models) return;
  symlinkSync(resolve(models), join(home, "models"));
  const npmPath = realpathSync((await run("sh", ["-c", "command -v npm"])).trim());
  symlinkSync(npmPath, join(env.PATH, "npm"));
  const network = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(registry|cafile)|NODE_EXTRA_CA_CERTS|HF_ENDPOINT|\w+_proxy)$/i.test(name),
  );
  Object.assign(user.env, Object.fromEntries(network));
  const { outcome, stance, confidence, clerk, warnings } = JSON.parse(await run(command, [...ask, "--json"], user));
  assert.equal(readdirSync(join(home, "runtimes")).length >= 2, true);
  console.log(`  embedded: ${outcome}, ${stance}, ${confidence.level}; clerk ${JSON.stringify(clerk)}`, ...warnings);
}

async function checkDebate(command, user) {
  // An HTML source goes through the parser's worker, which the bundle has to find on disk.
  writeFileSync(join(user.cwd, "council.html"), `<title>Council</title><p>${PAGES.yes[0].text}</p>`);
  const verdict = JSON.parse(await run(command, [QUESTION, "--sources", "council.html", "--json"], user));
  assert.deepEqual([verdict.outcome, verdict.sources[0].title], ["decided", "Council"]);
  assert.match(await run(command, ["export", verdict.id, "--format", "html"], user), /reopened to lorries/);
}

async function checkPage(command, user) {
  const child = spawn(command, ["serve", "--port", "0"], { ...user, stdio: ["ignore", "pipe", "ignore"] });
  const exit = once(child, "exit");
  try {
    const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
    assert.match(String(url), /^http:/);
    const [, script] = /<script[^>]* src="(.*?)"/.exec(await (await fetch(url)).text());
    assert.match((await fetch(new URL(script, url))).headers.get("content-type"), /javascript/);
  } finally {
    child.kill();
    await exit;
  }
}

async function checkMcp(command, user) {
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], ...user, stderr: "ignore" }));
  try {
    const reply = await client.callTool({ name: "debate", arguments: { question: QUESTION } });
    assert.equal(reply.structuredContent.status, "finished");
  } finally {
    await client.close();
  }
}

async function checkProgram(installed, node, user) {
  mkdirSync(join(user.cwd, "node_modules"));
  symlinkSync(installed, join(user.cwd, "node_modules/colosseum-debate"));
  writeFileSync(join(user.cwd, "program.mts"), examplesIn("docs/library.md", "ts").at(-1));
  writeFileSync(join(user.cwd, "tsconfig.json"), JSON.stringify(CONSUMER_TSCONFIG));
  await run(node, [join(ROOT, "node_modules/typescript/bin/tsc")], user);
  assert.equal(await run(node, ["program.mjs"], user), "decided yes\n");
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { node: { type: "string", multiple: true, default: [process.execPath] }, embedded: { type: "string" } },
});
const server = await modelServer({ alpha: seat("yes"), beta: seat("yes") });
const baseUrls = { compat: server.baseUrl, ollama: server.baseUrl, wikipedia: server.baseUrl };
try {
  for (const way of positionals.length > 0 ? positionals : ["tarball"]) {
    assert.ok(Object.hasOwn(WAYS, way), `Choose from ${Object.keys(WAYS).join(", ")}.`);
    const command = await WAYS[way]();
    const installed = join(dirname(realpathSync(command)), "../..");
    checkContents(installed);
    const megabytes = await megabytesOf(installed);
    assert.ok(megabytes <= MOST_MEGABYTES, `It installs ${megabytes} MB.`);
    for (const [index, node] of values.node.entries()) {
      const [home, bin, cwd] = ["home", "bin", "work"].map((name) => folder(`${way}-${index}`, name));
      symlinkSync(node, join(bin, "node"));
      writeFileSync(join(home, "config.json"), JSON.stringify({ models: server.models, search: ["none"], baseUrls }));
      const user = { cwd, env: { HOME: home, COLOSSEUM_HOME: home, PATH: bin } };
      for (const check of [checkDebate, checkPage, checkMcp]) await check(command, user);
      await checkProgram(installed, node, user);
      await checkEmbedded(command, user, values.embedded);
      if (way === "tarball" && index === values.node.length - 1) await checkWithoutOptional(user);
      console.log(`ok: ${way}, ${Math.round(megabytes)} MB, on Node ${(await run(node, ["--version"], user)).trim()}`);
    }
  }
} finally {
  await server.close();
  rmSync(scratch, { recursive: true, force: true });
}

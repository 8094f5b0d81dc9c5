import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { obtainRuntime } from "../../src/models/runtime/install.ts";
import { listen, startHub } from "./local-support/hub.ts";

const shipped = vi.hoisted(() => ({ root: "" }));
vi.mock("../../src/common/package-path.ts", () => ({ packagePath: (path) => join(shipped.root, path) }));

const BINARIES = { "tiny-here": "1.0.0", "tiny-elsewhere": "1.0.0" };
const MANIFESTS = {
  "tiny-runtime": { optionalDependencies: BINARIES, scripts: { postinstall: "echo > ran" } },
  "tiny-here": {},
  "tiny-elsewhere": {},
  "tiny-other-runtime": {},
};
const RUNTIME = { name: "tiny-runtime", binaries: ["tiny-here"], megabytes: 1, runsHere: true, foreign: ["other"] };
const never = new AbortController().signal;

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof text === "string" ? text : JSON.stringify(text));
}

/** The real npm, a loopback registry, and a lockfile that pins its packages. */
async function registry({ damaged } = {}) {
  const { settings, told } = await startHub({});
  const { home } = settings;
  const tarballs = {};
  const optionalDependencies = { "tiny-runtime": "1.0.0", "tiny-other-runtime": "1.0.0" };
  const packages = { "": { optionalDependencies } };
  for (const [name, more] of Object.entries(MANIFESTS)) {
    write(join(home, name, "package/package.json"), { name, version: "1.0.0", ...more });
    write(join(home, name, "package/other/binary"), "");
    tarballs[name] = execFileSync("tar", ["czf", "-", "-C", join(home, name), "package"]);
    const hash = createHash("sha512").update(name === damaged ? "" : tarballs[name]);
    const integrity = `sha512-${hash.digest("base64")}`;
    packages[`node_modules/${name}`] = { version: "1.0.0", integrity, optional: true, hasInstallScript: true, ...more };
  }
  shipped.root = home;
  write(join(home, "runtimes/package.json"), { optionalDependencies });
  write(join(home, "runtimes/package-lock.json"), { lockfileVersion: 3, packages });

  const downloaded = [];
  const server = createServer(({ url: path }, response) => {
    const [, name, file] = path.split("/");
    if (file) return response.end(downloaded.push(name) && tarballs[name]);
    const version = { name, version: "1.0.0", dist: { tarball: `${url}/${name}/file.tgz` } };
    response.end(JSON.stringify({ name, versions: { "1.0.0": version } }));
  });
  const url = await listen(server);
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(realpathSync(execFileSync("sh", ["-c", "command -v npm"]).toString().trim()), join(bin, "npm"));
  settings.env = { HOME: home, PATH: bin, npm_config_registry: url };
  const installed = () => readdirSync(join(home, "runtimes")).filter((name) => !name.endsWith(".json"));
  return { settings, told, downloaded, installed, server };
}

test("a runtime comes once, with its size and progress, for this machine alone and without its scripts", async () => {
  const { settings, told, downloaded } = await registry();
  const [folder] = await Promise.all([1, 2].map(() => obtainRuntime(RUNTIME, settings, never)));
  expect(await obtainRuntime(RUNTIME, settings, never)).toBe(folder);
  expect(downloaded.sort()).toEqual(["tiny-here", "tiny-runtime"]);
  expect(readdirSync(folder)).toEqual(["package.json"]);
  expect(existsSync(join(folder, "../tiny-here"))).toBe(true);
  expect([...new Set(told)]).toEqual([expect.stringMatching(/^Installing tiny-runtime \(about 1 MB/), "part", "all"]);
});

test("an install goes on for those who still wait when the first gives up", async () => {
  const { settings } = await registry();
  const first = new AbortController();
  const [left, stayed] = [first.signal, never].map((signal) => obtainRuntime(RUNTIME, settings, signal));
  first.abort();
  await expect(left).rejects.toMatchObject({ name: "AbortError" });
  expect(existsSync(await stayed)).toBe(true);
});

test("one that has lost a part is installed again", async () => {
  const { settings } = await registry();
  const binary = join(await obtainRuntime(RUNTIME, settings, never), "../tiny-here");
  rmSync(binary, { recursive: true });
  await obtainRuntime(RUNTIME, settings, never);
  expect(existsSync(binary)).toBe(true);
});

test.each(["tiny-runtime", "tiny-here"])("nothing is kept if %s fails its checksum", async (damaged) => {
  const { settings, installed } = await registry({ damaged });
  await expect(obtainRuntime(RUNTIME, settings, never)).rejects.toThrow(/does not match its checksum/);
  expect(installed()).toEqual([]);
});

test.each([
  ["the registry is away", ({ server }) => server.close(), /ECONNREFUSED.*colosseum download/],
  ["there is no npm", ({ settings }) => Object.assign(settings.env, { PATH: settings.home }), /npm.* not found/],
  [
    "told to stay offline",
    ({ settings }) => Object.assign(settings.env, { HF_HUB_OFFLINE: "1" }),
    /colosseum download/,
  ],
])("when %s, one line says what is missing", async (_, arrange, cause) => {
  const world = await registry();
  arrange(world);
  const { message } = await obtainRuntime(RUNTIME, world.settings, never).catch((error) => error);
  expect(message).toMatch(/^[^\n]*tiny-runtime[^\n]*$/);
  expect(message).toMatch(cause);
  expect([world.downloaded, world.installed()]).toEqual([[], []]);
});

test("the shipped lockfile pins every package by its hash, and names no registry", () => {
  const { packages } = JSON.parse(readFileSync(new URL("../../runtimes/package-lock.json", import.meta.url), "utf8"));
  const loose = Object.entries(packages).filter(([, one]) => !one.integrity || !one.optional || one.resolved);
  expect(loose.map(([path]) => path)).toEqual([""]);
});

import { exec } from "node:child_process";
import { copyFile, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { packagePath } from "../../common/package-path.ts";
import { SharedWork } from "../../common/shared-work.ts";
import type { HubSettings } from "../local/hub.ts";
import { store } from "../local/scratch.ts";
import { ModelError } from "../model.ts";
import { FETCH_AHEAD, refuseOffline } from "../offline.ts";
import { oneLine } from "../one-line.ts";
import { findRuntime, folderOf, pinnedVersion, type RuntimePackage } from "./runtimes.ts";

// The packages' scripts would download CUDA or compile. Left to itself, npm waits a minute for a network that is off.
const INSTALL =
  "npm ci --omit=optional --ignore-scripts --no-audit --no-fund --no-update-notifier --no-global --no-bin-links " +
  "--no-dry-run --loglevel=error --fetch-retry-mintimeout=500 --fetch-retry-maxtimeout=2000 --prefix .";
const PROGRESS_MS = 1000;

/** By folder: what needs a runtime at the same time shares its download. */
const installing = new SharedWork<void>();

/** The folder of the runtime's package, which is installed first if need be. */
export async function obtainRuntime(runtime: RuntimePackage, settings: HubSettings, signal: AbortSignal) {
  const found = findRuntime(runtime, settings.home);
  if (found) return found;
  if (!runtime.runsHere)
    throw new ModelError(`${runtime.name} has no build for ${process.platform} on ${process.arch}.`);
  refuseOffline(runtime.name, settings.env);
  const folder = folderOf(runtime, settings.home);
  await installing.join(folder, signal, (shared) => install(runtime, folder, settings, shared));
  return join(folder, "node_modules", runtime.name);
}

/** Through the user's own npm, which knows their registry and proxy, and holds each package to the lockfile's hash. */
async function install(runtime: RuntimePackage, folder: string, settings: HubSettings, signal: AbortSignal) {
  const { name, binaries, megabytes, foreign = [] } = runtime;
  settings.notify(`Installing ${name} (about ${megabytes} MB, once) in ${folder}`);
  const total = megabytes * 1e6;
  const report = (bytes: number) => settings.progress(`Installing ${name}`, bytes, total);
  try {
    // What is there was not found to be whole, and would keep its place.
    await rm(folder, { recursive: true, force: true });
    await store(folder, settings.home, async (cwd) => {
      await writeProject([name, ...binaries], cwd);
      const npm = promisify(exec)(INSTALL, { cwd, env: settings.env, signal });
      await whileGrowing(cwd, npm, (bytes) => report(Math.min(bytes, 0.99 * total)));
      for (const part of foreign) await rm(join(cwd, "node_modules", name, part), { recursive: true, force: true });
      return cwd;
    });
  } catch (error) {
    signal.throwIfAborted();
    throw new ModelError(`Cannot install ${name}: ${causeOf(error)}. Check npm and the network, or ${FETCH_AHEAD}.`);
  }
  report(total);
}

/** All that the lockfile holds is optional, and so left out, except what `wanted` needs. */
async function writeProject(wanted: string[], folder: string): Promise<void> {
  const project = JSON.parse(await readFile(packagePath("runtimes/package.json"), "utf8"));
  project.dependencies = Object.fromEntries(wanted.map((name) => [name, pinnedVersion(name)]));
  for (const name of wanted) delete project.optionalDependencies[name];
  await writeFile(join(folder, "package.json"), JSON.stringify(project));
  await copyFile(packagePath("runtimes/package-lock.json"), join(folder, "package-lock.json"));
}

/** npm tells no progress, but it unpacks as it downloads. */
async function whileGrowing(folder: string, work: Promise<unknown>, report: (bytes: number) => void): Promise<void> {
  const done = work.then(() => true);
  report(0);
  while (!(await Promise.race([done, sleep(PROGRESS_MS, false, { ref: false })]))) {
    const paths = await readdir(folder, { recursive: true }).catch(() => []);
    const found = await Promise.all(paths.map((path) => stat(join(folder, path)).catch(() => undefined)));
    report(found.reduce((sum, file) => sum + (file?.isFile() ? file.size : 0), 0));
  }
}

/** npm's code for the fault, since the rest of its message may hold the registry's password. */
function causeOf(error: unknown): string {
  const { stderr, message } = error as { stderr?: string; message: string };
  const code = /^npm (?:error|ERR!) code (\S+)/m.exec(stderr ?? "")?.[1];
  if (code === "EINTEGRITY") return "a download does not match its checksum";
  return code ? `npm failed with ${code}` : oneLine(stderr || message, 200).replace(/\.$/, "");
}

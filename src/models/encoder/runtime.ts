import { exec } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../common/package-path.ts";
import type { HubSettings } from "../local/hub.ts";
import { firstLine } from "../local/library.ts";
import { ModelError } from "../model.ts";

// It is no dependency, since its install script downloads CUDA, which is never used here.
const PACKAGE = "onnxruntime-node";
const INSTALL = "npm install --ignore-scripts --no-audit --no-fund --no-global --prefix .";

const pinnedVersion = (): string =>
  JSON.parse(readFileSync(packagePath("package.json"), "utf8")).devDependencies[PACKAGE];
const folderIn = (home: string) => join(home, "runtimes", `${PACKAGE}-${pinnedVersion()}`);

/** What to load for ONNX Runtime: the package beside Colosseum, as in a clone, or the one in the data folder. */
export function findRuntime(home: string): string | undefined {
  const beside = createRequire(import.meta.url).resolve.paths(PACKAGE) ?? [];
  return [...beside, join(folderIn(home), "node_modules")].map((path) => join(path, PACKAGE)).find(existsSync);
}

/** Through the user's own npm, which knows their registry and proxy, and checks what it gets. */
export async function installRuntime({ home, env, notify }: HubSettings, signal: AbortSignal): Promise<string> {
  const folder = folderIn(home);
  notify(`Installing ${PACKAGE} (300 MB, once) in ${folder}`);
  const { store } = await import("../local/download.ts");
  await store(folder, home, async (cwd) => {
    await writeFile(join(cwd, "package.json"), JSON.stringify({ dependencies: { [PACKAGE]: pinnedVersion() } }));
    await promisify(exec)(INSTALL, { cwd, env, signal }).catch((error) => {
      signal.throwIfAborted();
      throw new ModelError(`Cannot install ${PACKAGE}: ${firstLine(error.stderr || error)}. Check that npm works.`);
    });
    return cwd;
  });
  return join(folder, "node_modules", PACKAGE);
}

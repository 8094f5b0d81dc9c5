// Each test has an empty home, so the runtimes of embedded models are installed once, and linked beside the package.
import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import { packagePath } from "../../src/common/package-path.ts";
import { obtainLlama } from "../../src/models/local/library.ts";
import { obtainRuntime } from "../../src/models/runtime/install.ts";
import { ONNX } from "../../src/models/runtime/runtimes.ts";

export default async function linkRuntimes() {
  const beside = packagePath("node_modules");
  // Outside the checkout, or `npm install` would empty what the links point at.
  const settings = { env: process.env, home: envPaths("colosseum-tests").cache, notify: console.error, progress() {} };
  const { signal } = new AbortController();
  for (const folder of await Promise.all([obtainLlama(settings, signal), obtainRuntime(ONNX, settings, signal)])) {
    const modules = dirname(folder);
    if (modules === beside) continue;
    for (const name of readdirSync(modules).filter((name) => /^(@?node-llama-cpp|onnxruntime-node)$/.test(name))) {
      rmSync(join(beside, name), { recursive: true, force: true });
      symlinkSync(join(modules, name), join(beside, name), "junction");
    }
  }
}

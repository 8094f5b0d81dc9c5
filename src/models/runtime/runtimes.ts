import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { packagePath } from "../../common/package-path.ts";

/** A native library that embedded models run on. None is a dependency: together they are a gigabyte. */
export interface RuntimePackage {
  name: string;
  /** Those of its optional packages that this machine can use. */
  binaries: string[];
  /** Unpacked, on Linux. Other systems are near enough for a notice and a progress line. */
  megabytes: number;
  runsHere: boolean;
  /** Folders of the package that are for other machines. */
  foreign?: string[];
}

const MACHINE = `${process.platform}/${process.arch}`;

const ONNX_MACHINES = ["darwin/arm64", "linux/arm64", "linux/x64", "win32/arm64", "win32/x64"];
export const ONNX: RuntimePackage = {
  name: "onnxruntime-node",
  binaries: [],
  megabytes: 308,
  runsHere: ONNX_MACHINES.includes(MACHINE),
  foreign: ONNX_MACHINES.filter((other) => other !== MACHINE).map((other) => `bin/napi-v6/${other}`),
};

const LLAMA_BUILDS: Record<string, string> = {
  "darwin/arm64": "mac-arm64-metal",
  "darwin/x64": "mac-x64",
  "linux/arm": "linux-armv7l",
  "linux/arm64": "linux-arm64",
  "linux/riscv64": "linux-riscv64",
  "linux/x64": "linux-x64",
  "win32/arm64": "win-arm64",
  "win32/x64": "win-x64",
};
const GPU_BUILDS = [
  { gpu: "cuda", suffix: "-cuda", megabytes: 189 },
  { gpu: "cuda", suffix: "-cuda-ext", megabytes: 374 },
  { gpu: "vulkan", suffix: "-vulkan", megabytes: 84 },
];

/** llama.cpp for this machine's processor, and for those of `gpus` that need a build of their own. */
export function llamaFor(gpus: unknown[] = []): RuntimePackage {
  const base = `@node-llama-cpp/${LLAMA_BUILDS[MACHINE]}`;
  const builds = GPU_BUILDS.filter(({ gpu, suffix }) => gpus.includes(gpu) && pinnedVersion(base + suffix));
  return {
    name: "node-llama-cpp",
    binaries: [base, ...builds.map(({ suffix }) => base + suffix)],
    megabytes: builds.reduce((sum, { megabytes }) => sum + megabytes, 80),
    runsHere: MACHINE in LLAMA_BUILDS,
  };
}

let locked: Record<string, { version: string }> | undefined;

export function pinnedVersion(name: string): string | undefined {
  locked ??= JSON.parse(readFileSync(packagePath("runtimes/package-lock.json"), "utf8")).packages;
  return locked?.[`node_modules/${name}`]?.version;
}

export function folderOf({ name, binaries }: RuntimePackage, home: string): string {
  const build = binaries.map((binary) => binary.replace(/.*\//, "")).join("+") || MACHINE.replace("/", "-");
  return join(home, "runtimes", `${name}-${pinnedVersion(name)}-${build}`);
}

/** The pinned package's folder: beside Colosseum, where its user has put it there, or else in the data folder. */
export function findRuntime(runtime: RuntimePackage, home: string): string | undefined {
  const beside = createRequire(import.meta.url).resolve.paths(runtime.name) ?? [];
  const holds = (modules: string, name: string) => versionIn(join(modules, name)) === pinnedVersion(name);
  const found = [...beside, join(folderOf(runtime, home), "node_modules")].find((modules) =>
    [runtime.name, ...runtime.binaries].every((name) => pinnedVersion(name) && holds(modules, name)),
  );
  return found && join(found, runtime.name);
}

function versionIn(folder: string): unknown {
  const manifest = join(folder, "package.json");
  return existsSync(manifest) && Object(parseJson(readFileSync(manifest, "utf8"))).version;
}

import { chmodSync } from "node:fs";
import { defineConfig } from "rolldown";
import { licenceNotices } from "./scripts/licence-notices.ts";

// Loading hundreds of small modules was most of the command's launch time, so it is bundled. The library is not.

/** Native, or large and loaded only on demand. A package that is loaded at run time must be in `dependencies`. */
const UNBUNDLED = [
  "@huggingface/jinja",
  "@pydantic/genai-prices",
  "encoding-sniffer",
  "file-type",
  "graphile-worker",
  "libsql",
  "pg",
  "protobufjs",
  "undici",
];

export default defineConfig({
  input: "src/cli/main.ts",
  platform: "node",
  external: (id) => UNBUNDLED.some((name) => id === name || id.startsWith(`${name}/`)),
  plugins: [
    licenceNotices("chunks/THIRD-PARTY-LICENSES.txt"),
    // npm sets this bit only when it first links the command, so a build into an empty dist would break that link.
    { name: "executable", writeBundle: () => chmodSync("dist/cli/main.js", 0o755) },
  ],
  output: {
    dir: "dist/cli",
    // Three folders deep, like src/evidence/parse/pool.ts, which finds its worker by a relative path.
    chunkFileNames: "chunks/[name].js",
  },
});

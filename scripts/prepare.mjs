// Builds the package when it is installed from a checkout or a git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

// The first `npx colosseum` in a checkout installs it once more, right after `npm ci` has built it.
if (process.env.npm_command === "exec" && existsSync("dist/cli/main.js")) process.exit(0);

// A global install passes its settings on to the clone's own install, which then puts no build tools in the clone.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(global|location|prefix|omit|dry_run)$/i.test(name)),
);
// Output goes to standard error, so that `npm pack` still prints the tarball's name alone.
const run = (command) => execSync(command, { env, stdio: ["ignore", 2, 2] });

if (!existsSync("node_modules/typescript"))
  run("npm ci --global=false --include=dev --include=optional --ignore-scripts --no-audit --no-fund");
run("npm run build");

import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

const emptyServer = createServer((_, response) => response.writeHead(404).end()).unref();
await new Promise((listening) => emptyServer.listen(0, "127.0.0.1", listening));
/** A server of the tests' own that has nothing. */
export const nowhere = `http://127.0.0.1:${emptyServer.address().port}`;

/**
 * A user of the built command, with a home, a working folder and an environment of their own.
 * The PATH is empty, and whatever the command would look for by itself is pointed at `nowhere`.
 */
export function scratchUser({ config = {}, env = {}, files = {} } = {}) {
  const root = mkdtempSync(join(tmpdir(), "colosseum-user-"));
  const [home, cwd] = [join(root, "data"), join(root, "work")];
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (path, content) => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, content);
  };
  write(
    join(home, "config.json"),
    JSON.stringify({ ...config, baseUrls: { ollama: nowhere, wikipedia: nowhere, ...config.baseUrls } }),
  );
  mkdirSync(cwd);
  for (const [name, content] of Object.entries(files)) write(join(cwd, name), content);
  const environment = { HOME: root, COLOSSEUM_HOME: home, PATH: join(root, "bin"), HF_ENDPOINT: nowhere, ...env };

  /** Starts the command; `done` resolves to its exit code and output. */
  function start(args, { input = "", env: more = {} } = {}) {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: { ...environment, ...more } });
    child.stdin.on("error", () => {});
    if (input !== null) child.stdin.end(input);
    const exit = new Promise((resolve) => child.on("close", resolve));
    const done = Promise.all([exit, text(child.stdout), text(child.stderr)]).then(([code, stdout, stderr]) => ({
      code,
      stdout,
      stderr,
    }));
    return { child, done };
  }
  return { root, home, cwd, env: environment, start, run: (args, options) => start(args, options).done };
}

export const modelFlags = (server) => [
  ...server.models.flatMap((model) => ["-m", model]),
  "--base-url",
  server.baseUrl,
];

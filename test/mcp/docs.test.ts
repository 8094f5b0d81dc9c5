import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { examplesIn } from "../package/examples.ts";
import { MAIN, scratchUser } from "../support/cli.ts";
import { PAGES } from "../support/debates.ts";
import { connect, models } from "./support.ts";

const PAGE = "docs/integrations.md";
const SKILL = "skills/colosseum/SKILL.md";
const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const read = (path) => readFileSync(inRepository(path), "utf8");

async function configuredUser() {
  const server = await models();
  const { text } = PAGES.yes[0];
  return scratchUser({
    config: { models: server.models, baseUrls: { compat: server.baseUrl }, search: ["none"] },
    files: { "notes/council.md": text, "docs/backups.md": "We keep backups for a year.", "design.md": text },
  });
}

test("each set-up line starts a server that answers the example call", async () => {
  const [cursor, example] = examplesIn(PAGE, "json").map((text) => JSON.parse(text));
  const plugin = JSON.parse(read(".claude-plugin/plugin.json"));
  const lines = [...read(PAGE).matchAll(/`\w+ mcp add (?:--scope user )?colosseum (.*?)`/g)].map(([, line]) =>
    line.split(" "),
  );
  const commands = [
    ...lines.map((words) => words.filter((word) => word !== "--")),
    ...[cursor, plugin].map(({ mcpServers: { colosseum } }) => [colosseum.command, ...colosseum.args]),
  ].map((words) => words.map((word) => word.replace(/^\$\{(workspaceFolder|CLAUDE_PROJECT_DIR)\}$/, ".")));
  expect(commands).toEqual(Array(5).fill(["colosseum", "mcp", "--folder", "."]));

  const { call, tools } = await connect(await configuredUser(), commands[0].slice(2));
  expect(await call(example.name, example.arguments)).toMatchObject({ status: "finished", outcome: "decided" });
  for (const { name, inputSchema } of tools) {
    expect(read(PAGE)).toContain(`\`${name}\``);
    for (const [argument, { description }] of Object.entries(inputSchema.properties))
      expect(description, `${name}'s ${argument}`).toBeTruthy();
  }
});

test("the shell lines of the page and of the skill work", async () => {
  const user = await configuredUser();
  const bin = user.env.PATH;
  mkdirSync(bin);
  writeFileSync(join(bin, "colosseum"), `#!/bin/sh\nexec "${process.execPath}" "${MAIN}" "$@"\n`, { mode: 0o755 });
  for (const name of ["git", "mkdir", "cp"]) {
    const places = process.env.PATH.split(delimiter).map((folder) => join(folder, name));
    symlinkSync(places.find(existsSync), join(bin, name));
  }
  symlinkSync(inRepository("skills"), join(user.cwd, "skills"));
  const shell = async (line) =>
    (await promisify(execFile)("/bin/sh", ["-ec", `exec </dev/null; ${line}`], user)).stdout;
  await shell("git init -q; git add design.md; git -c user.name=test -c user.email=test@example.com commit -qm First");
  writeFileSync(join(user.cwd, "design.md"), "The bridge is closed.\n");

  const [install, ...debates] = [PAGE, SKILL].flatMap((path) => examplesIn(path, "sh").join("\n").split("\n"));
  await shell(install);
  expect(existsSync(join(user.root, ".agents/skills/colosseum/SKILL.md"))).toBe(true);
  expect(debates).toHaveLength(5);
  for (const line of debates) expect(await shell(line), line).toContain("=== COLOSSEUM ===");
});

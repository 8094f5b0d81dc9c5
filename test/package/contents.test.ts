import { readdirSync, readFileSync } from "node:fs";
import { builtinModules } from "node:module";
import { expect, test } from "vitest";

const at = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), "utf8");
const manifest = JSON.parse(read("package.json"));

test("the plugin and the changelog are at the package's version", () => {
  expect(JSON.parse(read(".claude-plugin/plugin.json")).version).toBe(manifest.version);
  expect(/^## (\d.*)$/m.exec(read("CHANGELOG.md"))[1]).toBe(manifest.version);
});

test("the skill's front matter keeps to the specification, and names its triggers", () => {
  const [, front] = /^---\n(.*?)\n---\n/s.exec(read("skills/colosseum/SKILL.md"));
  const entries = front.split(/\n(?=\S)/).map((entry) => /^([\w-]+): (?:>-\s+)?(.*)$/s.exec(entry).slice(1));
  const { name, description, compatibility, ...others } = Object.fromEntries(entries);
  expect([name, others]).toEqual(["colosseum", { license: "MIT" }]);
  expect(description.length).toBeLessThanOrEqual(1024);
  expect(compatibility.length).toBeLessThanOrEqual(500);
  for (const trigger of [
    "colosseum",
    "second opinion",
    "debate",
    "여러 AI에게 물어봐",
    "AI 토론",
    "비판적으로 분석",
    "다양한 관점",
  ])
    expect(description).toContain(trigger);
});

test("the bundle imports only packages that are installed with it, and passes on the licences of the rest", () => {
  const chunks = readdirSync(at("dist/cli/chunks")).filter((name) => name.endsWith(".js"));
  const code = ["main.js", ...chunks.map((name) => `chunks/${name}`)]
    .map((name) => read(`dist/cli/${name}`))
    .join("\n");
  const imports = code.matchAll(
    /(?:^import (?:.* from )?|^(?!\s*\*).*\bimport\()"(?!\.|node:)((?:@[\w-]+\/)?[\w.-]+)/gm,
  );
  const packages = new Set([...imports].map(([, name]) => name).filter((name) => !builtinModules.includes(name)));
  expect(packages).toContain("libsql");
  expect([...packages].filter((name) => !(name in manifest.dependencies))).toEqual([]);

  const notices = read("dist/cli/chunks/THIRD-PARTY-LICENSES.txt");
  for (const name of ["zod", "kysely", "commander"]) expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
});

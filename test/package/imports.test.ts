import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SOURCE = fileURLToPath(new URL("../../src/", import.meta.url));

test("no two source files import each other, even for types", () => {
  const files = readdirSync(SOURCE, { recursive: true }).filter((path) => /\.tsx?$/.test(path));
  const importsOf = (path) =>
    [...readFileSync(join(SOURCE, path), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, to]) =>
      join(dirname(path), to),
    );
  const graph = new Map(files.map((path) => [path, importsOf(path)]));
  expect(graph.get("index.ts")).toContain("run/engine.ts");
  expect(
    files.flatMap((a) =>
      graph
        .get(a)
        .filter((b) => a < b && graph.get(b)?.includes(a))
        .map((b) => [a, b]),
    ),
  ).toEqual([]);
});

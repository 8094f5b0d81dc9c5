import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { indexFile } from "../../src/evidence/documents/database.ts";
import { indexAside } from "../../src/mcp/index-aside.ts";
import { scratchUser } from "../support/cli.ts";

test("another process fills the index that the run will open, unless the run is stopped", async () => {
  const user = scratchUser({ files: { "notes/bridge.md": "The Harwick bridge reopened." } });
  const index = indexFile(user.home, [realpathSync(join(user.cwd, "notes"))]);
  await expect(indexAside(["notes"], user, AbortSignal.abort())).rejects.toMatchObject({ name: "AbortError" });
  expect(readFileSync(index, "latin1")).toBe("");

  await indexAside(["notes"], user, new AbortController().signal);
  const written = [index, `${index}-wal`].filter(existsSync).map((file) => readFileSync(file, "latin1"));
  expect(written.join()).toContain("The Harwick bridge reopened.");
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { Verdict } from "../../src/record/verdict-schema.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { seat } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";

const files = {
  "notes.md": "The Harwick bridge reopened to lorries after its deck was rebuilt.",
  "rows.csv": "Desk;Question;Answer\ncity;Is the Harwick bridge open?;yes\n=1+1;;no\nroads;Is the bridge shut?;no\n",
};

async function setUp() {
  const server = await modelServer({ alpha: seat("yes"), beta: seat("yes") });
  onTestFinished(() => server.close());
  return { server, user: scratchUser({ files }), flags: [...modelFlags(server), "--sources", "notes.md"] };
}

test("batch prints a row for each row, reports the bad one, and pays nothing the second time", async () => {
  const { server, user, flags } = await setUp();
  const { code, stdout, stderr } = await user.run(["batch", "rows.csv", "--format", "csv", ...flags]);
  expect(parse(stdout, { columns: true })).toMatchObject([
    { row: "1", Desk: "city", input_Answer: "yes", status: "done", stance: "yes", sources: "notes.md" },
    { row: "2", Desk: "'=1+1", status: "invalid" },
    { row: "3", Desk: "roads", status: "done" },
  ]);
  expect(stderr).toMatch(/^Your text goes to: 127.*3\/3.*1 of 3 rows got no result\. Row 2 \(line 3\)/s);
  expect(code).toBe(1);

  server.calls.length = 0;
  const again = await user.run(["batch", "-", "--json", "--quiet", ...flags], { input: "Is the bridge shut?\n" });
  expect(again).toMatchObject({ code: 0, stderr: "" });
  expect(Verdict.parse(JSON.parse(again.stdout)).stance).toBe("yes");
  expect(server.calls).toEqual([]);
});

test("eval prints its report and draws its plot", async () => {
  const { user, flags } = await setUp();
  const { code, stdout } = await user.run(["eval", "rows.csv", "--limit", "1", "--plot", "plot.svg", ...flags]);
  expect(stdout).toMatch(/colosseum +100\.0% +20\.7–100\.0 +·+─+●\none call with search/);
  expect(stdout).toContain("no difference is shown");
  expect(readFileSync(join(user.cwd, "plot.svg"), "utf8")).toMatch(/^<svg .*equal-token vote/);
  expect(code).toBe(0);
});

test.each([
  [["batch", "gone.csv"], "does not exist"],
  [["batch", "rows.csv", "--concurrency", "0"], "--concurrency is wrong"],
  [["batch", "rows.csv", "--format", "xml"], "--format is wrong"],
  [["eval", "notes.md"], "no known answers"],
  [["eval", "rows.csv", "--protocol", "duel"], "--protocol is wrong"],
  [["eval", "rows.csv", "--plot", "gone/plot.svg"], "Cannot write"],
])("%j is a wrong call, and costs nothing", async (args, cause) => {
  const { server, user, flags } = await setUp();
  expect(await user.run([...args, ...flags])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
  expect(server.calls).toEqual([]);
});

import { expect, onTestFinished, test } from "vitest";
import { toSarif } from "../../src/exports/sarif.ts";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { DIFF, faultFinder, play, SAMPLES } from "../support/debates.ts";
import { modelServer } from "../support/model-server.ts";

async function reviewer(script = faultFinder) {
  const server = await modelServer({ alpha: script, beta: script });
  onTestFinished(() => server.close());
  const user = scratchUser({ files: { "empty.diff": "\n" } });
  const review = (flags, input = DIFF) =>
    user.run(["Is this safe to merge?", ...modelFlags(server), "--search", "none", "--quiet", ...flags], { input });
  return { server, user, review };
}

test.each([
  ["critical", 0, ""],
  ["major", 1, "colosseum: Failed on: major at src/pay.js:11.\n"],
  ["minor", 1, "colosseum: Failed on: major at src/pay.js:11, minor at src/pay.js:12.\n"],
])("a major and a minor fault, with --fail-on %s, exit %d", async (severity, code, stderr) => {
  const result = await (await reviewer()).review(["--fail-on", severity, "--brief"]);
  expect(result).toMatchObject({ code, stderr });
  expect(result.stdout).toContain("Fix: Put the check of the balance back.");
});

test.each([
  ["nothing is piped", [], "", /material is empty/],
  ["the file is blank", ["--context", "empty.diff"], "", /empty|no text/],
  ["a panel would answer", ["--protocol", "panel"], DIFF, /checks no findings/],
])("the gate exits 2 and spends nothing when %s", async (_, flags, input, cause) => {
  const { review, server } = await reviewer();
  const { code, stderr } = await review(["--fail-on", "critical", ...flags], input);
  expect([code, server.calls]).toEqual([2, []]);
  expect(stderr).toMatch(cause);
});

test("the gate does not pass when no clerk did", async () => {
  const { review } = await reviewer({ replies: { ...faultFinder.replies, support: () => ({}) } });
  const { code, stderr } = await review(["--fail-on", "critical"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("No model proved able to check citations.")]);
});

test("the gate does not pass material that was not read", async () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => `+const value${at} = compute(${at});\n`).join("");
  const long = `${DIFF}diff --git a/big.js b/big.js\n--- /dev/null\n+++ b/big.js\n@@ -0,0 +1,20000 @@\n${lines}`;
  const { code, stderr } = await (await reviewer()).review(["--fail-on", "critical"], long);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Part of the material was not read.")]);
});

test("a review is exported as SARIF, with each fault at its line", async () => {
  const { review, user } = await reviewer();
  const { id } = JSON.parse((await review(["--json"])).stdout);
  const { version, runs } = JSON.parse((await user.run(["export", id, "--format", "sarif"])).stdout);
  expect([version, runs[0].invocations[0].executionSuccessful]).toEqual(["2.1.0", true]);
  expect(runs[0].tool.driver.rules.map((rule) => rule.id)).toEqual(["major", "minor"]);
  expect(runs[0].results[0]).toMatchObject({
    ruleId: "major",
    level: "warning",
    message: { text: "account.balance -= amount;\n\nFix: Put the check of the balance back." },
    locations: [{ physicalLocation: { artifactLocation: { uri: "src/pay.js" }, region: { startLine: 11 } } }],
  });
});

test("SARIF holds no refuted fault, no link that a model wrote, and only valid places", async () => {
  const { verdict } = await play(SAMPLES.faults);
  Object.assign(verdict.allFindings[0], { text: "See [this](https://a.example)", place: "my notes/한#1.md:0" });
  verdict.allFindings[1].standing = "refuted";
  const [result, ...others] = toSarif(verdict).runs[0].results;
  expect(others).toEqual([]);
  expect(result.message.text).not.toContain("](");
  expect(result.locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "my%20notes/%ED%95%9C%231.md" },
    region: { startLine: 1, endLine: 1 },
  });
});

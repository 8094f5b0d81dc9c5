import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { modelFlags, scratchUser } from "../support/cli.ts";
import { amend, CHANGES, DIFF, SAMPLES } from "../support/debates.ts";
import { connect, models } from "./support.ts";

const QUESTION = "Is this safe to merge?";
const NO_CODE_RUN = "The code was read, not run.";
const FAULTS = { pay: "account.balance -= amount;", log: "console.log(user.password);" };

const reviewer = (...faults) => {
  const claims = ({ prompt }) =>
    faults.map((text) => {
      const [, passage] = [...prompt.slice(0, prompt.indexOf(text)).matchAll(/^\[(P\d+)\]/gm)].at(-1);
      return { passages: [passage], text, kind: "fact" };
    });
  const replies = {
    draft: amend((turn) => ({ claims: claims(turn) })),
    attack: amend({ points: [] }),
    judge: amend((turn) => ({ sentences: claims(turn).slice(0, 1) })),
  };
  return { stance: "no", replies };
};

/** A repository with two faults in its working tree. One seat alone sees the second, and the answer leaves it out. */
async function underReview() {
  const user = scratchUser({
    files: {
      "src/pay.js": `${"// A header.\n".repeat(20)}function pay(account, amount) {\n  charge(account, amount);\n}\n`,
      "src/log.js": "function log(user) {\n}\n",
    },
  });
  const env = { PATH: process.env.PATH, HOME: user.root, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", args, { cwd: user.cwd, env, encoding: "utf8" });
  git("init", "--quiet");
  git("add", ".");
  const write = (name, text) => writeFileSync(join(user.cwd, name), text);
  write("src/pay.js", `${"// A header.\n".repeat(20)}function pay(account, amount) {\n  ${FAULTS.pay}\n}\n`);
  write("src/log.js", `function log(user) {\n  ${FAULTS.log} // \u{e0041}\n}\n`);
  const scripts = { alpha: reviewer(FAULTS.pay), beta: reviewer(FAULTS.pay), gamma: reviewer(FAULTS.pay, FAULTS.log) };
  return { user, git, flags: [...modelFlags(await models({}, scripts)), "--search", "none"] };
}

test("over MCP, every standing finding is listed at its path and line", async () => {
  const { user, git, flags } = await underReview();
  const { call } = await connect(user, flags);
  const reply = await call("debate", { question: QUESTION, context: git("diff") });

  expect(reply.findings).toMatchObject([
    { text: FAULTS.pay, places: ["src/pay.js:19-23"] },
    { text: FAULTS.log, places: ["src/log.js:1-3"] },
  ]);
  expect(reply.answer).not.toContain(FAULTS.log);
  expect(reply.warnings).toContain(NO_CODE_RUN);
  expect(reply.text).not.toContain("\u{e0041}");
});

test("git diff piped into the command gives the same findings", async () => {
  const { user, git, flags } = await underReview();
  const { code, stdout } = await user.run([QUESTION, ...flags], { input: git("diff") });

  expect(code).toBe(0);
  for (const part of [FAULTS.pay, FAULTS.log, "src/pay.js:19-23", "src/log.js:1-3", NO_CODE_RUN])
    expect(stdout).toContain(part);
});

test("over MCP, a fault is a whole object", async () => {
  const { call } = await connect(scratchUser(), [
    ...modelFlags(await models({}, SAMPLES.faults.scripts)),
    "--search",
    "none",
  ]);
  const { findings, shape, stance } = await call("debate", { question: QUESTION, context: DIFF });
  expect([shape, stance, findings.length]).toEqual(["open", null, 2]);
  expect({ ...findings[0], foundBy: findings[0].foundBy.sort() }).toEqual({
    text: FAULTS.pay,
    severity: "major",
    place: "src/pay.js:11",
    places: ["src/pay.js:10-12"],
    fix: "Put the check of the balance back.",
    standing: "checked",
    foundBy: ["compat:alpha", "compat:beta", "compat:gamma"],
  });
});

test("over MCP, a list comes whole, with how much was read", async () => {
  const user = scratchUser({ files: { "changes.md": SAMPLES.list.attachments[0].text } });
  const flags = [...modelFlags(await models({}, SAMPLES.list.scripts)), "--sources", "changes.md"];
  const reply = await (await connect(user, flags)).call("debate", { question: SAMPLES.list.question });
  expect(CHANGES.filter((change) => !reply.answer.includes(change))).toEqual([]);
  expect(reply).toMatchObject({ sourcesChecked: true, reading: { matched: 1, unreadCount: 0 } });
});

test("a panel reads only the sources that a caller may name, and says that it checked none", async () => {
  const user = scratchUser({
    files: { "open/plan.md": "PLAN-MARK", "own.md": "OWN-MARK", "private.md": "PRIVATE-MARK" },
  });
  const server = await models({}, SAMPLES.panel.scripts);
  const { call } = await connect(user, [...modelFlags(server), "--folder", "open", "--sources", "own.md"]);
  const ask = (source) => call("debate", { question: QUESTION, protocol: "panel", sources: [source] });
  expect((await ask("../private.md")).text).toContain("there is no such file below");
  expect(await ask("plan.md")).toMatchObject({
    sourcesChecked: false,
    next: expect.stringContaining("no source checked it"),
  });
  expect(new Set(JSON.stringify(server.calls).match(/\w+-MARK/g))).toEqual(new Set(["PLAN-MARK"]));
});

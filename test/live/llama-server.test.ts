import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchUser } from "../support/cli.ts";

// Needs a llama-server of your own. docs/architecture.md says how to run these.
const {
  COLOSSEUM_LIVE_URL: url,
  COLOSSEUM_LIVE_FM2: fm2,
  COLOSSEUM_LIVE_PATH: path,
  COLOSSEUM_LIVE_OUT: out,
} = process.env;
const HOUR_MS = 3_600_000;
const config = { callTimeout: "30m" };

async function keep(user, verdict) {
  if (!out) return;
  writeFileSync(join(out, `${verdict.id}.json`), (await user.run(["export", verdict.id])).stdout);
  appendFileSync(join(out, "reports.txt"), (await user.run(["show", verdict.id])).stdout);
}

describe.skipIf(!url || !fm2)("ten questions of FoolMeTwice, over its corpus", () => {
  const rows = fm2
    ? readFileSync(join(fm2, "questions.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];
  test.for(rows.filter((_, index) => index % 100 === 1).slice(0, 10))(
    "$question",
    { timeout: HOUR_MS },
    async ({ question, answer }) => {
      const user = scratchUser({ config });
      const flags = [
        "-m",
        "compat",
        "--base-url",
        url,
        "--sources",
        resolve(fm2, "corpus"),
        "--rounds",
        "1",
        "--seed",
        "1",
      ];
      const { code, stdout, stderr } = await user.run([question, ...flags, "--json"]);
      expect(code, stderr).toBe(0);
      const verdict = JSON.parse(stdout);
      await keep(user, verdict);
      expect(verdict.seats.filter(({ lost }) => lost)).toEqual([]);
      if (verdict.confidence.level === "HIGH") expect(verdict.stance).toBe(answer);
    },
  );
});

test.skipIf(!url || !path)("llm and aichat debate each other", { timeout: HOUR_MS }, async () => {
  const user = scratchUser({ config, env: { PATH: path } });
  const configure = (folder, files) => {
    mkdirSync(join(user.root, ".config", folder), { recursive: true });
    for (const [name, content] of Object.entries(files))
      writeFileSync(join(user.root, ".config", folder, name), content);
  };
  configure("io.datasette.llm", {
    "default_model.txt": "box",
    "extra-openai-models.yaml": JSON.stringify([
      { model_id: "box", model_name: "box", api_base: url, supports_schema: true },
    ]),
  });
  configure("aichat", {
    "config.yaml": JSON.stringify({
      model: "box:box",
      clients: [{ type: "openai-compatible", name: "box", api_base: url, models: [{ name: "box" }] }],
    }),
  });

  const question = "Which is the larger planet, Jupiter or Mars?";
  const { code, stdout, stderr } = await user.run([
    question,
    "--protocol",
    "panel",
    "-m",
    "cli:llm",
    "-m",
    "cli:aichat",
    "--max-time",
    "1h",
    "--json",
  ]);
  expect(code, stderr).toBe(0);
  const verdict = JSON.parse(stdout);
  await keep(user, verdict);
  expect(verdict.warnings.join()).not.toContain("failed (exit");
  const spoke = verdict.seats
    .filter(({ id }) => verdict.drafts.some(({ seat }) => seat === id))
    .map(({ model }) => model);
  expect(new Set(spoke)).toEqual(new Set(["cli:llm", "cli:aichat"]));
});

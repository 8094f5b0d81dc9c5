import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { scriptedReply } from "../../src/testing/scripted.ts";
import { checkerScript } from "../../src/testing/scripted-check.ts";
import { models } from "../mcp/support.ts";
import { CONSUMER_TSCONFIG, examplesIn } from "../package/examples.ts";
import { scratchUser } from "../support/cli.ts";
import { PAGES, seat } from "../support/debates.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");
const EXAMPLES = examplesIn("docs/library.md", "ts");
const OUTPUTS = [
  /reopened to lorries.*HIGH/s,
  /^Blind vote: yes\nStopped\. It can be resumed as [0-9a-f]{12}\.\n$/,
  /COLOSSEUM.*https:\/\/wiki\.example\/bridge/s,
  /^yes yes\n$/,
  /^Line 1: refuted\. The Harwick bridge is 250 metres long\.\n$/,
  /^decided yes\n$/,
];

const node = (user, ...args) =>
  promisify(execFile)(process.execPath, args, user).catch(({ stdout, stderr }) => expect.fail(stdout + stderr));

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** Anthropic's API carries no schema name and no task data, so the role is told by the reply's fields. */
async function scriptedAnthropic() {
  const roles = {
    keywords: "parse",
    stakes: "parse",
    counter: "draft",
    points: "attack",
    markdown: "judge",
    passages: "objection",
  };
  const clerkRoles = { failed: "support", pairs: "bearing", same: "pool", repairs: "repair" };
  const listed = (prompt, pattern) => [...prompt.matchAll(pattern)].map(([, id, text]) => ({ id, text }));
  const server = createServer(async (request, response) => {
    const { messages, output_config, output_format } = await json(request);
    const { schema } = output_config?.format ?? output_format;
    const prompt = messages
      .at(-1)
      .content.map(({ text }) => text)
      .join("");
    const [, name] = Object.entries({ ...roles, ...clerkRoles }).find(([field]) => field in schema.properties);
    const data = {
      stances: ["yes"],
      passages: listed(prompt, /^\[(P\d+)\] .*(The Harwick.*)$/gm),
      items: listed(prompt, /^(claim\d+)(?: \(.*?\))?: (.*)$/gm),
    };
    const content = [{ type: "text", text: await scriptedReply(seat("yes"), { name, prompt, data, schema }) }];
    const usage = { input_tokens: 1, output_tokens: 1 };
    response.end(JSON.stringify({ type: "message", content, stop_reason: "end_turn", usage }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: "test-key" };
}

test("the examples type-check, and print what the page says", async () => {
  const server = await models(
    { delayMs: ({ role }) => (role === "judge" ? 200 : 0) },
    { alpha: checkerScript(seat("yes")), beta: seat("yes"), gamma: seat("yes") },
  );
  const compilerOptions = { ...CONSUMER_TSCONFIG.compilerOptions, skipLibCheck: true };
  const user = scratchUser({
    config: { models: server.models, baseUrls: { compat: server.baseUrl } },
    env: await scriptedAnthropic(),
    files: {
      ...Object.fromEntries(EXAMPLES.map((code, index) => [`${index}.mts`, code])),
      "notes/council.md": PAGES.yes[0].text,
      "notes/survey.md": "A survey was made in May. The Harwick bridge is 250 metres long. It has three piers.",
      "tsconfig.json": JSON.stringify({ compilerOptions }),
    },
  });
  link(ROOT, join(user.cwd, "node_modules/colosseum-debate"));
  link(join(ROOT, "node_modules/@ai-sdk"), join(user.cwd, "node_modules/@ai-sdk"));
  await node(user, TSC);

  const printed = [];
  for (const index of EXAMPLES.keys()) printed.push((await node(user, `${index}.mjs`)).stdout);
  expect(printed).toEqual(OUTPUTS.map((output) => expect.stringMatching(output)));
});

test("the types need no package but zod, and refuse a wrong call", async () => {
  const wrong = `import { debate } from "colosseum-debate";
    // @ts-expect-error
    debate("Why?", { protocol: "duel" });
    // @ts-expect-error
    (await debate("Why?")).confidence.level satisfies number;`;
  const user = scratchUser({ files: { "wrong.mts": wrong, "tsconfig.json": JSON.stringify(CONSUMER_TSCONFIG) } });
  const installed = join(user.cwd, "node_modules/colosseum-debate");
  const filter = (path) => path.endsWith(".d.ts") || statSync(path).isDirectory();
  cpSync(join(ROOT, "dist"), join(installed, "dist"), { recursive: true, filter });
  cpSync(join(ROOT, "package.json"), join(installed, "package.json"));
  link(join(ROOT, "node_modules/zod"), join(user.cwd, "node_modules/zod"));
  for (const [index, code] of EXAMPLES.entries())
    if (!code.includes("@ai-sdk")) writeFileSync(join(user.cwd, `${index}.mts`), code);

  expect((await node(user, TSC, "--noEmit")).stdout).toBe("");
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "./scratch.ts";

/** What a fake CLI was given on one run. */
export interface Run {
  args: string[];
  env: Record<string, string>;
  input: string;
  cwd: string;
  /** What lay in the working folder. */
  entries: string[];
}

/** Installs a Node script as a program. The script can use `fs`, `args`, `input` and `say(...values)`. */
export function fakeCli(machine: Machine, name: string, script: string): () => Run[] {
  const log = machine.write(`${name}.log`, "");
  const source = `#!/usr/bin/env node
    const fs = require("node:fs"), args = process.argv.slice(2), input = fs.readFileSync(0, "utf8");
    const say = (...values) => values.forEach((value) => console.log(JSON.stringify(value)));
    const run = { args, env: process.env, input, cwd: process.cwd(), entries: fs.readdirSync(".") };
    fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(run) + "\\n");
    ${script}`;
  machine.write(join("bin", name), source, 0o755);
  return () =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
}

export const FAKE_REPLY = '{"answer":"파리"}';
const REPLY = JSON.stringify(FAKE_REPLY);

interface Imitation {
  /** Answers the looks that come before a call, and returns. */
  looks: string;
  answer: string;
  /** Printed before the answer, this shows that a tool ran. */
  toolUse?: string;
  /** The variable that logs it in. */
  key: string;
}

/** Each CLI's output, cut down to the fields that are read. The live test holds the real ones to the same reading. */
export const IMITATIONS = {
  claude: {
    key: "CLAUDE_CODE_OAUTH_TOKEN",
    looks: `if (args[0] === "--help") return console.log("--safe-mode");
      const { ANTHROPIC_API_KEY: key, CLAUDE_CODE_OAUTH_TOKEN: token } = process.env;
      if (args[0] === "auth") return say({ loggedIn: Boolean(key || token), apiKeySource: key && "ANTHROPIC_API_KEY" });`,
    answer: `say({ type: "result", result: ${REPLY}, total_cost_usd: 0.25,
      usage: { input_tokens: 3, cache_read_input_tokens: 8, output_tokens: 7 } });`,
    toolUse: `say({ type: "assistant", message: { content: [{ type: "tool_use" }] } });`,
  },
  codex: {
    key: "CODEX_API_KEY",
    looks: `if (args[0] === "debug") return say({ models: [{ slug: "m", tool_mode: "code_mode_only" }] });`,
    answer: `say({ type: "item.completed", item: { type: "agent_message", text: ${REPLY} } },
      { type: "turn.completed", usage: { input_tokens: 11, output_tokens: 7 } });`,
    toolUse: `say({ type: "item.completed", item: { type: "command_execution" } });`,
  },
  gemini: {
    key: "GEMINI_API_KEY",
    looks: "let totalCalls = 0;",
    answer: `say({ response: ${REPLY},
      stats: { tools: { totalCalls }, models: { m: { tokens: { prompt: 11, candidates: 4, thoughts: 3 } } } } });`,
    toolUse: "totalCalls = 1;",
  },
  copilot: {
    key: "COPILOT_GITHUB_TOKEN",
    looks: "",
    answer: `say({ type: "assistant.message", data: { content: ${REPLY}, toolRequests: [] } });
      fs.writeFileSync(args.find((arg) => arg.startsWith("--usage-output-file=")).split("=")[1],
        JSON.stringify({ modelMetrics: { m: { usage: { inputTokens: 11, outputTokens: 7 } } } }));`,
    toolUse: `say({ type: "assistant.message", data: { content: "", toolRequests: [{ name: "bash" }] } });`,
  },
  llm: {
    key: "MISTRAL_KEY",
    looks: `const calls = [];
      if (args[0] === "keys") return console.log("No keys found");
      if (args.includes("--options")) return console.log(
        "Mistral: large\\n  Options:\\n    temperature: float\\n  Features:\\n  - schemas\\n  Keys:\\n    key: mistral\\n    env_var: MISTRAL_KEY");`,
    answer: `say([{ response: ${REPLY}, input_tokens: 11, output_tokens: 7, tool_calls: calls }]);`,
    toolUse: "calls.push({});",
  },
  aichat: {
    key: "MINE_API_KEY",
    looks: `if (args[0] === "--info") return fs.existsSync(process.env.HOME + "/logged-out") || console.log("model   mine:claude-x");`,
    answer: `console.log(${REPLY});`,
  },
} satisfies Record<string, Imitation>;

export type CliName = keyof typeof IMITATIONS;

/** Installs a logged-in imitation of a known CLI, which runs `first` when it is asked for a reply. */
export function imitate(machine: Machine, name: CliName, first = ""): () => Run[] {
  const { key, looks, answer } = IMITATIONS[name];
  machine.settings.env[key] = `own-key-of-${name}`;
  return fakeCli(machine, name, `${looks}\n${first}\n${answer}`);
}

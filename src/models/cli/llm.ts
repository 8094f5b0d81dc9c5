import { join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { type AgentCli, type Answer, modelFlag, NotReady } from "./agent.ts";
import { pick } from "./environment.ts";
import { familyOf } from "./family.ts";
import { at, listAt, sumOf, textAt } from "./reading.ts";
import type { Output } from "./sealed.ts";

// llm has no tools unless it is given some, but it logs every prompt unless told not to.
const LOCKED_ARGS = ["prompt", "--no-log", "--no-stream", "--hide-reasoning", "--json"];

export const llm: AgentCli = {
  family: "llm",
  install: "pipx install llm",
  async seat(host, model) {
    const own = pick(host.env, ["LLM_USER_PATH", "LLM_MODEL"]);
    const look = (...args: string[]) => host.look(() => ({ args, env: own }));
    // With the real options in place, a version that lacks one fails here and not in the debate.
    const about = await look(...LOCKED_ARGS, "--options", ...modelFlag(model));
    if (/no such option/i.test(about.stderr)) {
      throw new NotReady("unsafe", "This version of llm is too old: run `llm install -U llm`.");
    }
    const name = /^.*?: (\S+)/.exec(about.stdout)?.[1];
    if (about.exitCode !== 0 || !name) {
      throw new NotReady("logged-out", `llm has no model ${model ?? "by default"}: see \`llm models\`.`);
    }
    const keyName = /^ {4}key: (\S+)/m.exec(about.stdout)?.[1];
    const variable = /^ {4}env_var: (\S+)/m.exec(about.stdout)?.[1];
    const key = pick(host.env, [variable]);
    // Without its address, a gateway's key and the prompts would go to the vendor.
    const address = pick(host.env, [variable?.replace(/(?:_API)?_KEY$/, "_BASE_URL")]);
    if (keyName && Object.keys(key).length === 0) {
      const stored = (await look("keys", "list")).stdout.split("\n");
      if (!stored.includes(keyName)) {
        throw new NotReady("logged-out", `llm has no key for ${name}: run \`llm keys set ${keyName}\`.`);
      }
    }
    const env = { ...own, ...key, ...address, PYTHONUTF8: "1" };
    return {
      destination: `the provider of ${name} in llm`,
      family: familyOf(name) ?? llm.family,
      contextTokens: 32_000,
      spendsKey: keyName !== undefined,
      takes: { schema: /^ {2}- schemas$/m.test(about.stdout), temperature: /^ {4}temperature:/m.test(about.stdout) },
      invoke: (call, folder) => ({
        args: [
          ...LOCKED_ARGS,
          // It migrates its log even when it logs nothing, and calls that share one then trip over each other.
          `--database=${join(folder, "unused.db")}`,
          `--system-fragment=${join(folder, "system.md")}`,
          ...(call.schema ? [`--schema=${join(folder, "schema.json")}`] : []),
          ...(call.temperature === null ? [] : ["--option", "temperature", String(call.temperature)]),
          ...modelFlag(model),
        ],
        env,
        input: call.prompt,
        files: { "system.md": call.system, "schema.json": JSON.stringify(call.schema) },
      }),
      read,
    };
  },
};

function read({ stdout }: Output): Answer {
  const rows = listAt(parseJson(stdout));
  return {
    usedTool: rows.some((row) => listAt(row, "tool_calls").length > 0),
    text: textAt(rows.at(-1), "response"),
    tokens: { inputTokens: sumOf(rows, "input_tokens"), outputTokens: sumOf(rows, "output_tokens") },
    cutOff: at(rows.at(-1), "response_json", "choices", "0", "finish_reason") === "length",
  };
}

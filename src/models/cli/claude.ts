import { join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { type AgentCli, type Answer, destinationOf, type Host, modelFlag, NotReady } from "./agent.ts";
import { type Env, pick } from "./environment.ts";
import { at, eventsOf, listAt, sumOf, textAt } from "./reading.ts";
import type { Output } from "./sealed.ts";

const OWN =
  /^(ANTHROPIC_\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY)|CLIENT_(CERT|KEY\w*)))$/;
const LOCKED_ENV = { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
// `--json-schema` is left out: it works by offering the model a tool.
const LOCKED_ARGS = [
  "--print",
  "--safe-mode",
  "--tools=",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
  // The `env` block of the user's settings outranks the real environment, and this outranks that.
  `--settings=${JSON.stringify({ env: LOCKED_ENV, disableAllHooks: true })}`,
  "--output-format=stream-json",
  "--verbose",
];

export const claude: AgentCli = {
  family: "anthropic",
  install: "npm install -g @anthropic-ai/claude-code",
  async seat(host, model) {
    // An old version would take `auth status` for a prompt, so its options are checked first.
    const help = await host.look(() => ({ args: ["--help"], env: LOCKED_ENV }));
    if (!help.stdout.includes("--safe-mode")) {
      throw new NotReady("unsafe", "This version of claude cannot be locked down: run `claude update`.");
    }
    const { env, spendsKey, cloud } = await login(host);
    return {
      destination: cloud ? `your ${cloud} account` : destinationOf("Anthropic", env.ANTHROPIC_BASE_URL),
      family: claude.family,
      contextTokens: 200_000,
      spendsKey,
      takes: { schema: false, temperature: false },
      invoke: (call, folder) => ({
        args: [...LOCKED_ARGS, `--system-prompt-file=${join(folder, "system.md")}`, ...modelFlag(model)],
        env,
        input: call.prompt,
        files: { "system.md": call.system },
      }),
      read,
    };
  },
};

async function login(host: Host): Promise<{ env: Env; spendsKey: boolean; cloud: string | undefined }> {
  const all: Env = {
    ...pick(host.env, OWN),
    ...(host.env.CLAUDE_CODE_USE_BEDROCK && pick(host.env, /^AWS_/)),
    ...(host.env.CLAUDE_CODE_USE_VERTEX && pick(host.env, ["CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS"])),
    ...LOCKED_ENV,
  };
  // Given both, claude bills the key. So the key is held back if there is a login, unless it is a gateway's.
  const { ANTHROPIC_API_KEY: key, ...keyless } = all;
  for (const env of key && !all.ANTHROPIC_BASE_URL ? [keyless, all] : [all]) {
    const status = parseJson((await host.look(() => ({ args: ["auth", "status"], env }))).stdout);
    if (at(status, "loggedIn") !== true) continue;
    const provider = textAt(status, "apiProvider");
    const cloud = provider === "firstParty" ? undefined : provider;
    return { env, cloud, spendsKey: Boolean(cloud || at(status, "apiKeySource") || env.ANTHROPIC_AUTH_TOKEN) };
  }
  throw new NotReady("logged-out", "claude is not logged in: run `claude auth login`.");
}

function read({ stdout }: Output): Answer {
  const events = eventsOf(stdout);
  const result = events("result").at(-1);
  const blocks = events("assistant").flatMap((event) => listAt(event, "message", "content"));
  const usedTool = blocks.some((block) => textAt(block, "type")?.endsWith("tool_use"));
  if (at(result, "is_error")) {
    const errors = listAt(result, "errors").join(" ");
    return { usedTool, fault: textAt(result, "result") || errors || textAt(result, "subtype") };
  }
  const usage = [at(result, "usage")];
  return {
    usedTool,
    text: textAt(result, "result"),
    tokens: {
      inputTokens: sumOf(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
      outputTokens: sumOf(usage, "output_tokens"),
    },
    costUsd: sumOf([result], "total_cost_usd") || undefined,
    cutOff: at(result, "stop_reason") === "max_tokens",
  };
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { type AgentCli, type Answer, destinationOf, type Host, modelFlag, NotReady } from "./agent.ts";
import { pick } from "./environment.ts";
import { at, eventsOf, fieldsOf, listAt, readIfPresent, sumOf, textAt } from "./reading.ts";
import type { Output } from "./sealed.ts";

/** The parts of the user's config.toml that say which model to call, and where. */
const KEPT = [
  "model",
  "model_reasoning_effort",
  "model_provider",
  "model_providers",
  "openai_base_url",
  "chatgpt_base_url",
];
// Compression is off only so that a request can be inspected.
const FEATURES_OFF =
  `apps browser_use code_mode code_mode_host code_mode_only computer_use daemon_auto_start goals hooks
  enable_request_compression image_generation memories multi_agent multi_agent_v2 plugins shell_snapshot shell_tool
  sleep_tool tool_suggest unbounded_connection_retries unified_exec view_image`.split(/\s+/);
const LOCKED_CONFIG = {
  approval_policy: "never",
  web_search: "disabled",
  project_doc_max_bytes: 0,
  project_root_markers: [],
  include_permissions_instructions: false,
  check_for_update_on_startup: false,
  analytics: { enabled: false },
  agents: { enabled: false },
  skills: { include_instructions: false, bundled: { enabled: false } },
  tools: { experimental_request_user_input: { enabled: false }, update_plan: { enabled: false } },
  features: Object.fromEntries(FEATURES_OFF.map((name) => [name, false])),
};
const LOCKED_ARGS = ["exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only"];
/** A model's entry in the catalogue grants it tools, a script runner among them, whatever the features say. */
const TOOLLESS = {
  tool_mode: undefined,
  multi_agent_version: undefined,
  experimental_supported_tools: [],
  supports_search_tool: false,
  apply_patch_tool_type: null,
  shell_type: "disabled",
};
const HARMLESS_ITEMS = ["agent_message", "reasoning", "error"];

/** Both homes are private: one holds the global AGENTS.md, the other the skills that `$name` in a prompt brings in. */
const homes = (folder: string) => ({ HOME: join(folder, "tmp"), CODEX_HOME: folder });

export const codex: AgentCli = {
  family: "openai",
  install: "npm install -g @openai/codex",
  async seat(host, model) {
    const toml = await import("smol-toml");
    const userFolder = host.env.CODEX_HOME || join(host.userHome, ".codex");
    const user = toml.parse(await readIfPresent(join(userFolder, "config.toml")));
    const provider = at(user, "model_providers", textAt(user, "model_provider") ?? "");
    const providerKey = textAt(provider, "env_key");
    const env = pick(host.env, ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "CODEX_CA_CERTIFICATE", providerKey]);
    const auth = parseJson(await readIfPresent(join(userFolder, "auth.json")));
    if (!(auth || provider || env.CODEX_API_KEY || env.CODEX_ACCESS_TOKEN)) throw noLogin(user);
    if (providerKey && !env[providerKey])
      throw new NotReady("logged-out", `codex has no key for its provider: set ${providerKey}.`);
    const catalogue = await toollessCatalogue(host);
    const links = ["auth.json", "auth.lock"].filter((name) => existsSync(join(userFolder, name)));
    const kept = Object.fromEntries(Object.entries(user).filter(([name]) => KEPT.includes(name)));
    return {
      destination: destinationOf("OpenAI", textAt(provider, "base_url") ?? textAt(user, "openai_base_url")),
      family: codex.family,
      contextTokens: 200_000,
      spendsKey: Boolean(env.CODEX_API_KEY || providerKey || (at(auth, "OPENAI_API_KEY") && !at(auth, "tokens"))),
      takes: { schema: true, temperature: false },
      storedKeys: { OPENAI_API_KEY: textAt(auth, "OPENAI_API_KEY"), PROVIDER_KEY: providerKey && env[providerKey] },
      invoke: (call, folder) => ({
        args: [
          ...LOCKED_ARGS,
          ...(call.schema ? [`--output-schema=${join(folder, "schema.json")}`] : []),
          ...modelFlag(model),
          "-",
        ],
        env: { ...env, ...homes(folder), CODEX_EXEC_SERVER_URL: "none" },
        input: call.prompt,
        files: {
          "config.toml": toml.stringify({
            ...kept,
            ...LOCKED_CONFIG,
            model_instructions_file: join(folder, "system.md"),
            model_catalog_json: join(folder, "models.json"),
          }),
          "system.md": call.system,
          "models.json": catalogue,
          "schema.json": JSON.stringify(call.schema),
        },
        links: Object.fromEntries(links.map((name) => [name, join(userFolder, name)])),
      }),
      read,
    };
  },
};

function noLogin(config: unknown): NotReady {
  if ((textAt(config, "cli_auth_credentials_store") ?? "file") === "file") {
    return new NotReady("logged-out", "codex is not logged in: run `codex login`.");
  }
  return new NotReady(
    "unsafe",
    'codex cannot be locked down while its login is in the keyring: set cli_auth_credentials_store = "file" in its config.toml and run `codex login`.',
  );
}

async function toollessCatalogue(host: Host): Promise<string> {
  const { stdout } = await host.look((folder) => ({ args: ["debug", "models", "--bundled"], env: homes(folder) }));
  const models = listAt(parseJson(stdout), "models").map((entry) => ({ ...fieldsOf(entry), ...TOOLLESS }));
  if (models.length > 0) return JSON.stringify({ models });
  throw new NotReady("unsafe", `This version of codex cannot be locked down: run \`${codex.install}\`.`);
}

function read({ stdout }: Output): Answer {
  const events = eventsOf(stdout);
  const items = [...events("item.started"), ...events("item.completed")].map((event) => at(event, "item"));
  const usage = events("turn.completed").map((event) => at(event, "usage"));
  const message = items.findLast((item) => at(item, "type") === "agent_message");
  return {
    usedTool: items.some((item) => !HARMLESS_ITEMS.includes(textAt(item, "type") ?? "")),
    fault:
      usage.length > 0
        ? undefined
        : (textAt(events("turn.failed").at(-1), "error", "message") ?? textAt(events("error").at(-1), "message")),
    text: usage.length > 0 ? textAt(message, "text") : undefined,
    tokens: { inputTokens: sumOf(usage, "input_tokens"), outputTokens: sumOf(usage, "output_tokens") },
  };
}

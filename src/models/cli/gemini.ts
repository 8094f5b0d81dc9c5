import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { parseJson } from "../../common/json.ts";
import { type AgentCli, type Answer, destinationOf, modelFlag, NotReady } from "./agent.ts";
import { type Env, pick } from "./environment.ts";
import { at, fieldsOf, listAt, readIfPresent, readSettings, sumOf, textAt } from "./reading.ts";
import type { Output } from "./sealed.ts";

const OWN =
  /^(GEMINI_(API_KEY|MODEL|FORCE_\w+_STORAGE)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_(PROJECT(_ID)?|LOCATION)|GENAI_USE_\w+|(GEMINI|VERTEX)_BASE_URL))$/;
const WAYS_IN =
  "set GEMINI_API_KEY and use -m google, or run `gemini`, sign in with a Code Assist licence and set GOOGLE_CLOUD_PROJECT";
const LOGIN_FILES = ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"];
const LOCKED_SETTINGS = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
};
const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';
// An empty list of MCP servers would allow them all.
const LOCKED_ARGS = ["--output-format=json", "--skip-trust", "--extensions=none", "--allowed-mcp-server-names=none"];

export const gemini: AgentCli = {
  family: "google",
  install: "npm install -g @google/gemini-cli",
  async seat(host, model) {
    const userFolder = join(host.env.GEMINI_CLI_HOME || host.userHome, ".gemini");
    const user = await readSettings(join(userFolder, "settings.json"));
    const saved = parseEnv(await readIfPresent(join(userFolder, ".env"))) as Env;
    const env = { ...pick(saved, OWN), ...pick(host.env, OWN) };
    const logins = LOGIN_FILES.filter((name) => existsSync(join(userFolder, name)));
    const authType = textAt(user, "security", "auth", "selectedType") ?? authTypeOf(env);
    const unfinished = authType === "oauth-personal" && logins.length === 0;
    if (!authType || unfinished) throw new NotReady("logged-out", `gemini is not logged in: ${WAYS_IN}.`);
    // A licence belongs to a Cloud project.
    if (authType === "oauth-personal" && !env.GOOGLE_CLOUD_PROJECT && !env.GOOGLE_CLOUD_PROJECT_ID)
      throw new NotReady("logged-out", `gemini no longer serves personal Google accounts: ${WAYS_IN}.`);
    const baseUrl = authType === "vertex-ai" ? env.GOOGLE_VERTEX_BASE_URL : env.GOOGLE_GEMINI_BASE_URL;
    return {
      destination: destinationOf("Google", baseUrl),
      family: gemini.family,
      contextTokens: 1_000_000,
      spendsKey: authType === "gemini-api-key" || authType === "vertex-ai",
      takes: { schema: false, temperature: true },
      storedKeys: saved,
      invoke: (call, folder) => ({
        args: [
          ...LOCKED_ARGS,
          // Relative, because this option splits at commas.
          "--policy=../deny.toml",
          ...modelFlag(model),
        ],
        env: {
          ...env,
          // No option skips the global GEMINI.md, so the CLI gets a home with only the login in it.
          GEMINI_CLI_HOME: folder,
          GEMINI_SYSTEM_MD: join(folder, "system.md"),
          GEMINI_CLI_NO_RELAUNCH: "1",
          NO_BROWSER: "true",
        },
        input: call.prompt.replaceAll("@", "\\@"),
        files: {
          "system.md": call.system,
          "deny.toml": DENY_ALL,
          // These two end the CLI's search of the folders above for a .env file and for GEMINI.md files.
          ".env": "",
          ".git/stop": "",
          ".gemini/settings.json": JSON.stringify({
            ...LOCKED_SETTINGS,
            security: { auth: { selectedType: authType } },
            model: { name: textAt(user, "model", "name") },
            modelConfigs: { customOverrides: call.temperature === null ? [] : [withTemperature(call.temperature)] },
          }),
        },
        links: Object.fromEntries(logins.map((name) => [`.gemini/${name}`, join(userFolder, name)])),
      }),
      read,
    };
  },
};

function authTypeOf(env: Env): string | undefined {
  if (env.GOOGLE_GENAI_USE_GCA === "true") return "oauth-personal";
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  return env.GEMINI_API_KEY ? "gemini-api-key" : undefined;
}

function withTemperature(temperature: number) {
  return { match: { overrideScope: "core" }, modelConfig: { generateContentConfig: { temperature } } };
}

function read({ stdout, stderr }: Output): Answer {
  // A failure's report goes to standard error, after any warnings.
  const report = fieldsOf(parseJson(stdout) ?? parseJson(stderr.slice(Math.max(0, stderr.lastIndexOf("\n{\n")))));
  const usage = listAt(report.stats, "models").map((model) => at(model, "tokens"));
  return {
    usedTool: sumOf([at(report.stats, "tools")], "totalCalls") > 0,
    fault: textAt(report.error, "message"),
    // The model saw each @ escaped, and copies it so into quotations.
    text: textAt(report.response)?.replace(/\\{1,2}@/g, "@"),
    tokens: { inputTokens: sumOf(usage, "prompt"), outputTokens: sumOf(usage, "candidates", "thoughts") },
  };
}

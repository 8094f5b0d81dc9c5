import { join } from "node:path";
import { parseJson } from "../../common/json.ts";
import { type AgentCli, type Answer, destinationOf, type Host, modelFlag, NotReady, wholePrompt } from "./agent.ts";
import { findProgram, pick } from "./environment.ts";
import { familyOf } from "./family.ts";
import { at, eventsOf, listAt, readIfPresent, readSettings, sumOf, textAt } from "./reading.ts";
import type { Output } from "./sealed.ts";

const OWN = /^(COPILOT_(GITHUB_TOKEN|GH_HOST|MODEL|OFFLINE|PROVIDER_\w+)|GH_(TOKEN|HOST|CONFIG_DIR)|GITHUB_TOKEN)$/;
/** The parts of the user's config.json that make up the login. */
const LOGIN = ["loggedInUsers", "lastLoggedInUser", "copilotTokens", "authTokens"];
const LOCKED_SETTINGS = { disableAllHooks: true, memory: false, ide: { autoConnect: false } };
const LOCKED_ARGS = [
  "--output-format=json",
  "--stream=off",
  // An empty list would leave every tool on; this name matches none.
  "--available-tools=none",
  "--disable-builtin-mcps",
  "--no-custom-instructions",
  "--no-ask-user",
  "--no-auto-update",
  "--no-remote-export",
  "--disable-client-telemetry",
];

export const copilot: AgentCli = {
  family: "github",
  install: "npm install -g @github/copilot",
  async seat(host, chosen) {
    const env = pick(host.env, OWN);
    const userFolder = host.env.COPILOT_HOME || join(host.userHome, ".copilot");
    const config = await readSettings(join(userFolder, "config.json"));
    const user = await readSettings(join(userFolder, "settings.json"));
    const model = chosen ?? env.COPILOT_MODEL ?? textAt(user, "model");
    const tokens = [env.COPILOT_GITHUB_TOKEN, env.GH_TOKEN, env.GITHUB_TOKEN];
    const loggedIn =
      env.COPILOT_PROVIDER_BASE_URL ||
      // Copilot takes no classic personal access token.
      tokens.some((token) => token && !token.startsWith("ghp_")) ||
      listAt(config, "loggedInUsers").length > 0 ||
      (await hasGhLogin(host));
    if (!loggedIn) throw new NotReady("logged-out", "copilot is not logged in: run `copilot login`.");
    return {
      destination: destinationOf("GitHub", env.COPILOT_PROVIDER_BASE_URL),
      family: (model && familyOf(model)) || copilot.family,
      contextTokens: 64_000,
      spendsKey: Boolean(env.COPILOT_PROVIDER_BASE_URL),
      takes: { schema: false, temperature: false },
      invoke: (call, folder) => ({
        args: [...LOCKED_ARGS, `--usage-output-file=${join(folder, "usage.json")}`, ...modelFlag(model)],
        // A private home keeps out the user's MCP servers, hooks and plugins, and keeps the prompt out of their history.
        env: { ...env, COPILOT_HOME: join(folder, "home") },
        input: wholePrompt(call),
        files: {
          "home/config.json": JSON.stringify(Object.fromEntries(LOGIN.map((name) => [name, at(config, name)]))),
          "home/settings.json": JSON.stringify(LOCKED_SETTINGS),
        },
        collect: "usage.json",
      }),
      read,
    };
  },
};

/** Copilot can borrow gh's login. This reads gh's file, because running `gh copilot` may start a download. */
async function hasGhLogin({ env, userHome }: Host): Promise<boolean> {
  const folder = env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(userHome, ".config"), "gh");
  return findProgram("gh", env) !== undefined && /^\s+user:/m.test(await readIfPresent(join(folder, "hosts.yml")));
}

function read({ stdout, collected }: Output): Answer {
  const events = eventsOf(stdout);
  const messages = events("assistant.message").map((event) => at(event, "data"));
  const usage = listAt(parseJson(collected), "modelMetrics").map((model) => at(model, "usage"));
  return {
    usedTool:
      events("tool.execution_start").length > 0 || messages.some((data) => listAt(data, "toolRequests").length > 0),
    fault: textAt(events("session.error").at(-1), "data", "message"),
    text: textAt(messages.at(-1), "content"),
    tokens: { inputTokens: sumOf(usage, "inputTokens"), outputTokens: sumOf(usage, "outputTokens") },
  };
}

import { join } from "node:path";
import { type AgentCli, modelFlag, NotReady, wholePrompt } from "./agent.ts";
import { pick } from "./environment.ts";
import { familyOf } from "./family.ts";
import { readIfPresent } from "./reading.ts";

const OWN = /^AICHAT_(CONFIG_(DIR|FILE)|ENV_FILE|MODEL|PROVIDER|PLATFORM)$/;

export const aichat: AgentCli = {
  family: "aichat",
  install: "cargo install aichat",
  async seat(host, model) {
    const own = pick(host.env, OWN);
    const info = await host.look(() => ({ args: ["--info", ...modelFlag(model)], env: own }));
    const [, client, name] = /^model +([^:\s]+):(\S+)/m.exec(info.stdout) ?? [];
    if (!client || !name) {
      const advice = `aichat has no model ${model ?? "by default"}: run \`aichat\` to set it up, then see \`aichat --list-models\`.`;
      throw new NotReady("logged-out", advice);
    }
    const prefix = client.toUpperCase();
    const env = { ...own, ...pick(host.env, [`${prefix}_API_KEY`, `${prefix}_API_BASE`]) };
    const config = await readIfPresent(/^config_file +(.+)/m.exec(info.stdout)?.[1] ?? "");
    return {
      destination: `the client ${client} in aichat`,
      family: familyOf(name) ?? aichat.family,
      contextTokens: 32_000,
      spendsKey: `${prefix}_API_KEY` in env || /^[ -]*api_key:/m.test(config),
      takes: { schema: false, temperature: true },
      invoke: (call, folder) => ({
        // A role of our own displaces the user's opening role or session, and names no tools.
        args: ["--no-stream", "--role=seat", ...modelFlag(model)],
        env: {
          ...env,
          AICHAT_ROLES_DIR: join(folder, "roles"),
          AICHAT_FUNCTION_CALLING: "false",
          AICHAT_SAVE: "false",
        },
        input: wholePrompt(call),
        files: { "roles/seat.md": role(call.temperature) },
      }),
      read: ({ stdout }) => ({ text: stdout }),
    };
  },
};

/** A role's text is a template, so the real instructions travel with the prompt. */
function role(temperature: number | null): string {
  return `---\ntemperature: ${temperature}\n---\nFollow the instructions at the start of the message.\n`;
}

import type { Command } from "commander";
import { type RunFlags, repeatable, toOptions, withRunFlags } from "../flags.ts";
import { withSession } from "../session.ts";

async function mcp(flags: RunFlags & { folder?: string[] }): Promise<void> {
  const options = toOptions(flags);
  const { serveMcp } = await import("../../mcp/server.ts");
  await withSession({}, ({ engine, signal }) => serveMcp(engine, options, flags.folder ?? [], signal));
}

export function registerMcp(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve agents over MCP on stdio; the options are its defaults and its limits")
    .option("--folder <path>", "a folder whose files a caller may name; repeatable (default: none)", repeatable);
  withRunFlags(command).action(mcp);
}

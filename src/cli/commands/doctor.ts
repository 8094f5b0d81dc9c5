import type { Command } from "commander";
import { inert } from "../../report/inert.ts";
import { printJson } from "../screen.ts";
import { withSession } from "../session.ts";

const SIGNS = { ok: "ok    ", absent: "-     ", broken: "BROKEN" };

async function doctor(flags: { json?: boolean; baseUrl?: string; lineup?: string }): Promise<void> {
  await withSession({}, async ({ engine }) => {
    const { diagnose } = await import("../diagnosis.ts");
    const found = await diagnose(engine, flags);
    if (flags.json) return printJson(found);
    const rows = (checks: typeof found.models) =>
      checks.map(({ state, name, detail }) => `  ${SIGNS[state]}  ${name.padEnd(12)}  ${detail}`);
    const lines = [
      ...["Models", ...rows(found.models), "", "Search", ...rows(found.search), ""],
      `A debate would seat: ${found.seats.join(", ")}${found.seats.length === 1 ? " (one model, four perspectives)" : ""}`,
      ...(found.unready.length > 0 ? [`But not ready:       ${found.unready.join(", ")} (see Models, above)`] : []),
      `It would search:     ${found.wouldSearch.join(", ")}`,
      `Config file:         ${found.configPath}`,
      `Data folder:         ${found.home}`,
    ];
    if (found.advice.length > 0)
      lines.push(
        "",
        "Only the embedded model would debate. To get a stronger one:",
        ...found.advice.map((way) => `  ${way}`),
      );
    process.stdout.write(`${lines.map(inert).join("\n")}\n`);
  });
}

export function registerDoctor(program: Command): void {
  program
    .command("doctor")
    .description("show which models and search services work, and who would debate")
    .option("--base-url <url>", "an OpenAI-compatible server to check")
    .option("--lineup <name>", "show the seats of this line-up")
    .option("--json", "print one JSON object")
    .action(doctor);
}

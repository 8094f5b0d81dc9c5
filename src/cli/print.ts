import type { CheckReport } from "../protocols/check/result-schema.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import type { OutputFlags } from "./flags.ts";
import { printJson, reportStyle } from "./screen.ts";

export const CHECK_FORMATS = ["text", "md", "html", "json"] as const;
export type CheckFormat = (typeof CHECK_FORMATS)[number];

export async function printCheck(report: CheckReport, flags: OutputFlags & { format?: CheckFormat }): Promise<void> {
  const { json, format = json ? "json" : "text", brief = false } = flags;
  if (format === "json") return printJson(report);
  const { renderCheckMarkdown, renderCheckTerminal } = await import("../protocols/check/report/text.ts");
  const render = {
    text: () => renderCheckTerminal(report, { brief, ...reportStyle() }),
    md: () => renderCheckMarkdown(report, { brief }),
    html: async () => (await import("../protocols/check/report/page.tsx")).renderCheckHtml(report),
  };
  process.stdout.write(await render[format]());
}

export async function printVerdict(
  verdict: Verdict | CheckReport,
  { json, brief = false, full }: OutputFlags,
  command?: string,
): Promise<void> {
  if (json) return printJson(verdict);
  if (verdict.protocol === "check") return printCheck(verdict, { brief });
  const { renderTerminal } = await import("../report/terminal.ts");
  process.stdout.write(
    renderTerminal(verdict, { length: full ? "full" : brief ? "brief" : "usual", command, ...reportStyle() }),
  );
}

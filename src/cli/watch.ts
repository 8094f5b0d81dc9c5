import type { CheckReport } from "../record/check-report-schema.ts";
import type { Entry } from "../record/events.ts";
import { apply } from "../record/fold.ts";
import { initialState, type State } from "../record/state.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { checkOpening } from "../report/check/progress.ts";
import { inert } from "../report/inert.ts";
import { progressLines, statusLine } from "../report/progress.ts";
import type { OutputFlags } from "./flags.ts";
import { hasColor, printJson, reportStyle, type Screen } from "./screen.ts";

function recipientsOf({ setup: { id, recipients } }: State): string {
  const queries =
    recipients.queries.length > 0
      ? `Search queries go to: ${recipients.queries.join(", ")}.`
      : "No search query leaves this machine.";
  return inert(`Run ${id}. Your text goes to: ${recipients.text.join(", ")}. ${queries}`);
}

/** Shows a run on standard error as it goes. With `fromResume`, what an earlier process showed is passed over. */
export async function watch(
  entries: AsyncIterable<Entry>,
  screen: Screen,
  { fromResume = false, announce = true } = {},
): Promise<void> {
  const opened = new Date().toISOString();
  const color = hasColor(process.stderr);
  let state: State | undefined;
  const tick = () =>
    state && screen.status(`… ${statusLine(state)} · ${Math.floor((Date.now() - Date.parse(opened)) / 1000)} s`);
  const clock = setInterval(tick, 1000);
  try {
    for await (const entry of entries) {
      if (state) apply(state, entry);
      else {
        state = initialState(entry);
        if (announce) screen.print([...(state.setup.check ? [inert(checkOpening(state))] : []), recipientsOf(state)]);
      }
      if (!fromResume || entry.at >= opened) screen.print(progressLines(entry.event, state, { color }));
      if (entry.event.type === "called") tick();
    }
  } finally {
    clearInterval(clock);
    screen.status("");
  }
}

export const CHECK_FORMATS = ["text", "md", "html", "json"] as const;
export type CheckFormat = (typeof CHECK_FORMATS)[number];

export async function printCheck(report: CheckReport, flags: OutputFlags & { format?: CheckFormat }): Promise<void> {
  const { json, format = json ? "json" : "text", brief = false } = flags;
  if (format === "json") return printJson(report);
  const { renderCheckMarkdown, renderCheckTerminal } = await import("../report/check/text.ts");
  const render = {
    text: () => renderCheckTerminal(report, { brief, ...reportStyle() }),
    md: () => renderCheckMarkdown(report, { brief }),
    html: async () => (await import("../report/check/page.tsx")).renderCheckHtml(report),
  };
  process.stdout.write(await render[format]());
}

export async function printVerdict(
  verdict: Verdict | CheckReport,
  { json, brief = false }: OutputFlags,
): Promise<void> {
  if (json) return printJson(verdict);
  if (verdict.protocol === "check") return printCheck(verdict, { brief });
  const { renderTerminal } = await import("../report/terminal.ts");
  process.stdout.write(renderTerminal(verdict, { brief, ...reportStyle() }));
}

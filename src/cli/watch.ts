import { checkOpening } from "../protocols/check/report/progress.ts";
import type { Entry } from "../record/events.ts";
import { apply } from "../record/fold.ts";
import type { NoteCode } from "../record/notes.ts";
import { initialState, type State } from "../record/state.ts";
import { describeRecipients } from "../report/format.ts";
import { progressLines, statusLine } from "../report/progress.ts";
import { hasColor, type Screen } from "./screen.ts";

/** A warning is worded for every door, so the flags that cure it are named only here. */
const CURES: Partial<Record<NoteCode, string>> = {
  "cost-spent": "--max-cost",
  "time-spent": "--max-time",
  "no-clerk": "--clerk, --model",
  "no-search": "--sources, --search",
  "check-undated": "--date",
};

function announceRun(state: State, screen: Screen): void {
  const { id, check, recipients } = state.setup;
  if (check) screen.notify(checkOpening(state));
  screen.notify(`Run ${id}. ${describeRecipients(recipients)}`);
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
      else state = initialState(entry);
      const { event, at } = entry;
      // A resume may have added recipients.
      if (announce && (event.type === "started" || event.type === "amended")) announceRun(state, screen);
      if (event.type === "called" || event.type === "silent") tick();
      if (fromResume && at < opened) continue;
      screen.print(progressLines(event, state, { color }));
      if (event.type === "warned" && CURES[event.note.code]) screen.print([`  → ${CURES[event.note.code]}`]);
    }
  } finally {
    clearInterval(clock);
    screen.status("");
  }
}

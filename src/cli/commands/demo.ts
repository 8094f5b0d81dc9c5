import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { packagePath } from "../../common/package-path.ts";
import type { Entry } from "../../record/events.ts";
import { type OutputFlags, withOutputFlags } from "../flags.ts";
import { printVerdict } from "../print.ts";
import { Screen } from "../screen.ts";
import { watch } from "../watch.ts";

const PAUSE_MS = 350;

async function* replay(entries: Entry[], isWatched: boolean): AsyncGenerator<Entry> {
  for (const entry of entries) {
    if (isWatched && entry.event.type === "called") await sleep(PAUSE_MS);
    yield entry;
  }
}

async function demo(flags: OutputFlags): Promise<void> {
  const { readPortable } = await import("../../exports/portable.ts");
  const { entries, state, verdict } = await readPortable(packagePath("demo", "debate.json"));
  const label = `A replay of a real debate, recorded on ${state.setup.today} over examples/recovery. A strong model played each seat, from that seat's prompts alone. No model runs now.`;

  const screen = new Screen(flags.quiet);
  screen.notify(label);
  await watch(replay(entries, process.stderr.isTTY && !flags.quiet), screen, { announce: false });
  await printVerdict({ ...verdict, warnings: [label, ...verdict.warnings] }, flags, "colosseum demo");
}

export function registerDemo(program: Command): void {
  withOutputFlags(program.command("demo").description("replay a real recorded debate; needs no model")).action(demo);
}

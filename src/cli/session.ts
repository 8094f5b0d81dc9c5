import { Engine } from "../run/engine.ts";
import { Screen } from "./screen.ts";

export interface Session {
  engine: Engine;
  screen: Screen;
  /** Aborts on Ctrl-C or a request to terminate. A second one ends the process at once. */
  signal: AbortSignal;
}

/** Opens the engine for one command, and closes it whatever happens. */
export async function withSession(
  flags: { quiet?: boolean },
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const screen = new Screen(flags.quiet);
  const interrupt = new AbortController();
  const stop = () => (interrupt.signal.aborted ? process.exit(130) : interrupt.abort());
  const engine = await Engine.open({ notify: screen.notify, progress: screen.progress, confirm: screen.confirm });
  process.on("SIGINT", stop).on("SIGTERM", stop);
  try {
    await work({ engine, screen, signal: interrupt.signal });
  } finally {
    screen.status("");
    await engine.close();
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
}

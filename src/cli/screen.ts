import { createInterface } from "node:readline/promises";
import { createLogUpdate } from "log-update";
import { Interrupted } from "../record/errors.ts";
import { inert, inertJson } from "../report/inert.ts";

export function hasColor(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

export function reportStyle() {
  const tty = process.stdout.isTTY === true;
  return {
    rows: tty ? process.stdout.rows || 24 : null,
    color: hasColor(process.stdout),
    width: Math.min((tty && process.stdout.columns) || 100, 120),
  };
}

export function printJson(value: unknown): void {
  process.stdout.write(`${inertJson(JSON.stringify(value, null, 2))}\n`);
}

/** Standard error: lines that stay and, on a terminal, one live line below them. */
export class Screen {
  readonly #quiet: boolean;
  readonly #live: ReturnType<typeof createLogUpdate> | null;
  readonly #tenthsShown = new Map<string, number>();
  #status = "";

  constructor(quiet = false) {
    this.#quiet = quiet;
    const isLive = !quiet && process.stderr.isTTY && process.env.TERM !== "dumb";
    this.#live = isLive ? createLogUpdate(process.stderr, { showCursor: true }) : null;
  }

  /** Lines that are already safe for a terminal. */
  print(lines: string[]): void {
    if (this.#quiet || lines.length === 0) return;
    this.#live?.clear();
    process.stderr.write(`${lines.join("\n")}\n`);
    this.status(this.#status);
  }

  /** Lets `write` put text on the same terminal without running into the live line. */
  above<T>(write: () => T): T {
    this.#live?.clear();
    const written = write();
    this.status(this.#status);
    return written;
  }

  /** Replaces the live line; empty text removes it. */
  status(text: string): void {
    this.#status = text;
    if (text) this.#live?.(text);
    else this.#live?.clear();
  }

  notify = (message: string): void => this.print([inert(message)]);

  progress = (task: string, doneBytes: number, totalBytes: number): void => {
    const share = totalBytes > 0 ? doneBytes / totalBytes : 0;
    const line = `${inert(task)}: ${Math.floor(100 * share)}% of ${Math.round(totalBytes / 1e6)} MB`;
    const tenths = Math.floor(10 * share);
    if (this.#live) this.status(share < 1 ? line : "");
    else if (this.#tenthsShown.get(task) !== tenths) this.print([line]);
    this.#tenthsShown.set(task, tenths);
  };

  /** Undefined when nobody is there to ask. */
  get confirm(): ((question: string) => Promise<boolean>) | undefined {
    if (!this.#live || !process.stdin.isTTY) return undefined;
    return async (question) => {
      const terminal = createInterface({ input: process.stdin, output: process.stderr });
      const left = new Promise<never>((_, reject) => terminal.once("close", () => reject(new Interrupted("Stopped."))));
      left.catch(() => {});
      try {
        return /^(y|yes|예|네)$/i.test((await Promise.race([terminal.question(`${question} [y/N] `), left])).trim());
      } finally {
        terminal.close();
      }
    };
  }
}

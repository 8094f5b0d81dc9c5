import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import PQueue from "p-queue";
import { packagePath } from "../../common/package-path.ts";
import { firstLine } from "../local/library.ts";
import { ModelError } from "../model.ts";

export type Texts = [first: string, second: string];
/** By window of the first text, then by window of the second. */
export type Outputs = number[][][];
export type Reply = { outputs: Outputs } | { cause: string };

const IDLE_MS = 10 * 60_000;

/** Runs an encoder in a child process, which starts when it is needed, and ends with this one or when long idle. */
export class EncoderProcess {
  readonly #arguments: [runtime: string, folder: string, threads: string];
  readonly #queue = new PQueue({ concurrency: 1 });
  #child: ChildProcess | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(runtime: string, folder: string, threads: number) {
    this.#arguments = [runtime, folder, `${threads}`];
  }

  /** An abort takes effect after the texts in hand, whose reply must not be left for the next caller. */
  run(texts: Texts, signal?: AbortSignal): Promise<Outputs> {
    return this.#queue.add(() => {
      signal?.throwIfAborted();
      return this.#ask(texts);
    });
  }

  async #ask(texts: Texts): Promise<Outputs> {
    clearTimeout(this.#idle);
    // Left to itself, the runtime reports its use to its makers.
    this.#child ??= fork(packagePath("dist/models/encoder/child.js"), this.#arguments, {
      env: { ORT_DISABLE_TELEMETRY: "1" },
      execArgv: [],
      stdio: "ignore",
    });
    const child = this.#child;
    const done = new AbortController();
    child.ref();
    child.channel?.ref();
    try {
      child.send(texts);
      const reply: Reply = await Promise.race([
        once(child, "message", done).then(([message]) => message),
        once(child, "exit", done).then(([code, signal]) => ({ cause: `its process ended with ${code ?? signal}` })),
      ]);
      if ("cause" in reply) throw new Error(reply.cause);
      this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
      return reply.outputs;
    } catch (error) {
      this.#stop();
      throw new ModelError(
        `The encoder in ${this.#arguments[1]} failed: ${firstLine(error)}. If it is damaged, delete it.`,
      );
    } finally {
      done.abort();
      child.unref();
      child.channel?.unref();
    }
  }

  #stop(): void {
    this.#child?.kill();
    this.#child = undefined;
  }
}

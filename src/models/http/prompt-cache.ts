import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { untilAborted } from "../../common/abort.ts";
import { estimatePromptTokens, estimateTokens } from "../tokens.ts";
import type { Attempt, Backend, Completion } from "./backend.ts";
import { withinTime } from "./endpoint.ts";
import { Fault } from "./fault.ts";

/** A shorter start saves about a cent, which is not worth another round trip. */
const LEAST_TOKENS = 4000;
/** How long a call waits to see whether others start as it does. */
const GATHER_MS = 50;
const WRITE_TIMEOUT_MS = 15_000;
/** Providers keep what is cached for five minutes after its last use. */
const KEPT_MS = 4 * 60_000;
const WRITE_REPLY_TOKENS = 16;

interface Start {
  calls: number;
  isCached?: Promise<boolean>;
  /** The write, until a reply has been charged with it. */
  owed: Completion[];
}

/**
 * Caches the start that a model's calls share, where a write costs more than plain input. Each role has its own
 * schema and so its own cache, and calls side by side cannot read each other's writes. So a write pays only if two
 * or more calls are about to read it, and it is made ahead of them, by a request that asks for next to nothing.
 */
export class PromptCache {
  readonly #starts = new LRUCache<string, Start>({ max: 256, ttl: KEPT_MS, updateAgeOnGet: true });
  readonly #backend: Backend;
  /** A gateway may drop the marks, and then each write is a prompt paid for in vain. */
  #isHonoured = true;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Sends an attempt whose first `shared` characters other calls have too. `writes` are for it to pay. */
  async send(attempt: Attempt, shared: number, signal: AbortSignal) {
    const text = attempt.prompt.slice(0, shared).trimEnd();
    const mayCache = attempt.cacheMarks && this.#isHonoured && estimateTokens(text) >= LEAST_TOKENS;
    // Providers refuse a part that is blank.
    const start = mayCache && attempt.prompt.slice(shared).trim() ? this.#join(attempt, text, signal) : undefined;
    const isCached = start?.isCached && (await untilAborted(start.isCached, signal));
    const completion = await this.#backend.send(isCached ? { ...attempt, cacheMarks: [text.length] } : attempt, signal);
    if (isCached && !completion.cacheReadTokens) this.#isHonoured = false;
    return { completion, writes: start?.owed.splice(0) ?? [] };
  }

  #join(attempt: Attempt, text: string, signal: AbortSignal): Start {
    const key = hash("sha256", JSON.stringify([attempt.system, attempt.schema, attempt.effort, text]));
    const start = this.#starts.get(key) ?? { calls: 0, owed: [] };
    this.#starts.set(key, start);
    start.calls++;
    start.isCached ??= sleep(GATHER_MS).then(async () => {
      const isWritten = start.calls > 1 && (await this.#write(attempt, text, start, signal));
      if (!isWritten) this.#starts.delete(key);
      return isWritten;
    });
    return start;
  }

  /** What is wrong with a write, the calls behind it meet and handle themselves. */
  async #write(attempt: Attempt, text: string, { owed }: Start, signal: AbortSignal): Promise<boolean> {
    const write = { ...attempt, prompt: `${text}\nWait.`, cacheMarks: [text.length], maxTokens: WRITE_REPLY_TOKENS };
    try {
      owed.push(await withinTime(WRITE_TIMEOUT_MS, signal, (limited) => this.#backend.send(write, limited)));
      return true;
    } catch (error) {
      const mayBeBilled = error instanceof Fault && ["lost", "timeout"].includes(error.kind);
      const tokens = estimatePromptTokens(write);
      if (mayBeBilled) owed.push({ text: "", cutOff: false, inputTokens: tokens, cacheWriteTokens: tokens });
      return false;
    }
  }
}

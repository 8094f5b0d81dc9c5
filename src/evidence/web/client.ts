import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { ZodError } from "zod";
import { parseJson } from "../../common/json.ts";
import { redactor } from "../../common/secrets.ts";
import { messageOf } from "../../record/errors.ts";
import { MB } from "../parse/job.ts";
import { oneLine } from "../parse/text.ts";
import { type Network, readBody, TooSlow, within } from "./network.ts";
import { type Ask, type Call, Fault, type Reply, type Service } from "./services/service.ts";

const ATTEMPTS = 3;
const REQUEST_MS = 15_000;
const REPLY_BYTES = 10 * MB;
const MAX_DELAY_MS = 5000;
const MAX_REST_MS = 15 * 60_000;

/** Talks to one search service for every run: it paces requests, retries them, and words the failures. */
export class Client {
  readonly service: Service;
  readonly #network: Network;
  readonly #queue: PQueue;
  #calls: number;
  #starts: number[] = [];
  #notBefore = 0;
  /** The service asked for a longer wait than a run can afford, so until then it is not called. */
  #rest: { until: number; fault: Fault } | undefined;
  #notify: ((message: string) => void) | undefined;

  constructor(service: Service, network: Network, notify?: (message: string) => void) {
    this.#notify = notify;
    this.service = service;
    this.#network = network;
    this.#queue = new PQueue({ concurrency: service.pace.atOnce });
    this.#calls = service.pace.calls;
  }

  /** `onLost` hears of each search that was sent and got no reply. */
  asker(signal: AbortSignal, onLost = () => {}): Ask {
    return (call) => this.#queue.add(() => this.#ask(call, signal, onLost), { signal });
  }

  /** The service's name, the cause and the cure. */
  failureLine(error: unknown): string {
    const { label, secrets } = this.service;
    // A password may be short, and a garbled failure line does no harm.
    const redact = redactor(secrets, 1);
    const cause = error instanceof ZodError ? "its reply has an unknown shape" : redact(messageOf(error));
    const cure = error instanceof Fault ? error.cure : "Check the network, the proxy and the service's base URL";
    return `${label}: ${oneLine(cause).slice(0, 240).replace(/\.$/, "")}. ${cure}.`;
  }

  async #ask(call: Call, signal: AbortSignal, onLost: () => void): Promise<unknown> {
    for (let attempt = 1; ; attempt++) {
      await this.#awaitTurn(signal);
      try {
        const reply = await this.#send(call, signal);
        this.#calls = this.service.allowance?.(reply) ?? this.#calls;
        const fault = this.service.faultOf(reply);
        if (fault) throw fault;
        return reply.body;
      } catch (error) {
        signal.throwIfAborted();
        const fault = error instanceof Fault ? error : undefined;
        // Another try could be billed again, past what the run has set aside.
        const mayBeBilled = !fault && call.json !== undefined && this.service.worstCostUsd !== undefined;
        if (mayBeBilled) onLost();
        if (mayBeBilled || error instanceof TooSlow || fault?.transient === false) throw error;
        const delay = fault?.delayMs ?? 250 * attempt;
        if (fault && delay > MAX_DELAY_MS) {
          this.#rest = { until: performance.now() + Math.min(delay, MAX_REST_MS), fault };
          throw error;
        }
        this.#notBefore = Math.max(this.#notBefore, performance.now() + delay);
        if (attempt === ATTEMPTS) throw error;
      }
    }
  }

  async #awaitTurn(signal: AbortSignal): Promise<void> {
    for (;;) {
      const now = performance.now();
      if (this.#rest && now < this.#rest.until) throw this.#rest.fault;
      const { perMs } = this.service.pace;
      this.#starts = this.#starts.filter((start) => start > now - perMs);
      const free = Math.max(this.#notBefore, (this.#starts.at(-this.#calls) ?? -Infinity) + perMs);
      if (free <= now) break;
      if (free - now > MAX_DELAY_MS) this.#explainWait();
      await sleep(free - now, undefined, { signal });
    }
    this.#starts.push(performance.now());
  }

  /** Said once. */
  #explainWait(): void {
    const { label, pace, paceAdvice } = this.service;
    if (paceAdvice)
      this.#notify?.(`Waiting for ${label}, which allows ${pace.calls} requests a minute. ${paceAdvice}.`);
    this.#notify = undefined;
  }

  #send({ url, headers, json }: Call, signal: AbortSignal): Promise<Reply> {
    return within(this.service.requestMs ?? REQUEST_MS, signal, async (deadline) => {
      const response = await this.#network.send(url, {
        signal: deadline,
        // The address comes from the user's settings.
        mayBePrivate: true,
        headers: { accept: "application/json", ...(json && { "content-type": "application/json" }), ...headers },
        body: json && JSON.stringify(json),
      });
      const text = new TextDecoder().decode(await readBody(response, REPLY_BYTES, "refuse"));
      return { status: response.status, header: (name) => response.headers.get(name), body: parseJson(text) };
    });
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { timeLimited } from "../../common/abort.ts";
import { parseJson } from "../../common/json.ts";
import { isLoopback } from "../../common/loopback.ts";
import { redactor } from "../../common/secrets.ts";
import { UsageError } from "../../record/errors.ts";
import type { ModelSettings } from "../model.ts";
import { isObject } from "../schema.ts";
import { Fault, faultOfError, faultOfResponse, type Party } from "./fault.ts";
import { type Transport, transportTo } from "./transport.ts";

const MAX_BODY_BYTES = 32 * 2 ** 20;
const POLL_INTERVAL_MS = 250;

export interface Address extends Party {
  baseUrl: string;
  key?: string | undefined;
  /** How the key is sent, if not as a bearer token. */
  headers?: Record<string, string> | undefined;
}

/** A server that speaks JSON. Whatever goes wrong is thrown as a `Fault`, and nothing that leaves holds the key. */
export class Endpoint implements Party {
  /** It lists scripted models, which go by a task's data and not by its prompt. */
  isScripted = false;
  readonly name: string;
  readonly keyName: string;
  readonly base: URL;
  readonly loopback: boolean;
  readonly #redact: (text: string) => string;
  readonly #headers: Record<string, string>;
  readonly #transport: Transport;

  constructor({ name, keyName, baseUrl, key, headers }: Address, env: ModelSettings["env"]) {
    if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
      throw new UsageError(`The base URL of ${name} is not a web address. Write it as http://HOST:PORT/PATH.`);
    }
    if (key && !/^[ -~]+$/.test(key)) {
      throw new UsageError(`${keyName} holds a line break or another character that no key has. Copy the key again.`);
    }
    this.base = new URL(baseUrl);
    this.name = `${name} at ${this.base.host}`;
    this.keyName = keyName;
    this.loopback = isLoopback(this.base.hostname);
    this.#redact = redactor([key ?? "", this.base.password]);
    this.#headers = headers ?? (key ? { authorization: `Bearer ${key}` } : {});
    this.#transport = transportTo(this.base, env);
  }

  /** A GET of `path` below the base URL, or a POST if there is a body. */
  async send(path: string, body: unknown, signal: AbortSignal, headers: Record<string, string> = {}) {
    let response = await this.#exchange(path, body, signal, headers);
    // NVIDIA answers 202 until a queued call is done.
    const ticket = response.headers["nvcf-reqid"];
    while (response.status === 202 && typeof ticket === "string") {
      await sleep(POLL_INTERVAL_MS, undefined, { signal });
      response = await this.#exchange(`/status/${encodeURIComponent(ticket)}`, undefined, signal, headers);
    }
    const json = parseJson(response.text, (_, value) => (typeof value === "string" ? this.#redact(value) : value));
    if (response.status >= 300 || (isObject(json) && json.error)) {
      throw faultOfResponse(response.status, response.headers, JSON.stringify(json) ?? this.#redact(response.text));
    }
    if (json === undefined) throw new Fault("lost", `the reply is not JSON: ${this.#redact(response.text)}`);
    return json;
  }

  async #exchange(path: string, body: unknown, signal: AbortSignal, extra: Record<string, string>) {
    const [route, query] = path.split("?");
    const url = new URL(this.base);
    url.pathname = url.pathname.replace(/\/+$/, "") + route;
    if (query) url.search = [url.search, query].filter(Boolean).join("&");
    try {
      const { status, headers, ...response } = await this.#transport(url, {
        method: body === undefined ? "GET" : "POST",
        headers: { ...extra, accept: "application/json", "content-type": "application/json", ...this.#headers },
        body: JSON.stringify(body),
        signal,
      });
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of response.body) {
        size += chunk.length;
        if (size > MAX_BODY_BYTES) throw new Fault("refused", "the reply is larger than 32 MiB");
        chunks.push(chunk);
      }
      return { status, headers, text: Buffer.concat(chunks).toString() };
    } catch (error) {
      throw faultOfError(error, this.#redact);
    }
  }
}

export const withinTime = timeLimited((seconds) => new Fault("timeout", `no reply in ${seconds} s`));

import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EnvHttpProxyAgent, fetch, type Response } from "undici";
import { z } from "zod";
import { proxiesOf } from "../../common/proxy.ts";
import { messageOf } from "../../record/errors.ts";
import type { ModelSettings } from "../model.ts";

const DEFAULT_ENDPOINT = "https://huggingface.co";
const LISTING_TIMEOUT_MS = 15_000;
/** Breaks in a row, with no byte between them, before a download is given up. */
const MAX_BREAKS = 3;
const PAUSE_MS = 250;

const listing = z.array(
  z.object({ path: z.string(), size: z.number().default(0), lfs: z.object({ oid: z.string() }).optional() }),
);

export type HubSettings = Pick<ModelSettings, "env" | "home" | "notify" | "progress">;
export type HubFile = z.infer<typeof listing>[number];

/** The hub answered, and asking again would not change its answer. */
class Refusal extends Error {}
export class Unreachable extends Error {}

/** One repository on Hugging Face or a mirror. An error's message is a clause that says what went wrong. */
export class HubRepository {
  readonly #endpoint: string;
  readonly #name: string;
  readonly #headers: Record<string, string>;
  readonly #dispatcher: EnvHttpProxyAgent;
  readonly #signal: AbortSignal;

  constructor(name: string, env: ModelSettings["env"], signal: AbortSignal) {
    this.#endpoint = (env.HF_ENDPOINT || DEFAULT_ENDPOINT).replace(/\/+$/, "");
    this.#name = name;
    this.#signal = signal;
    const token = env.HF_TOKEN?.trim();
    // Checked here because fetch would quote a malformed header in its error.
    if (token && !/^[!-~]+$/.test(token)) throw new Error("HF_TOKEN holds characters that no token has");
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
    this.#dispatcher = new EnvHttpProxyAgent(proxiesOf(env));
  }

  /** The files at the top of the main branch. */
  async files(): Promise<HubFile[]> {
    const signal = AbortSignal.any([this.#signal, AbortSignal.timeout(LISTING_TIMEOUT_MS)]);
    const response = await this.#get(`api/models/${this.#name}/tree/main`, {}, signal);
    const files = listing.safeParse(await response.json().catch(() => null));
    if (!files.success) throw new Error("the hub's answer is not a list of files");
    return files.data;
  }

  async json(path: string): Promise<unknown> {
    return (await this.#getFile(path, {})).json();
  }

  async text(path: string): Promise<string> {
    return (await this.#getFile(path, {})).text();
  }

  /** Picks up where a broken connection left off, and throws at the end unless every byte is right. */
  async *download(file: HubFile, onBytes: (count: number) => void): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    let done = 0;
    let breaks = 0;
    while (done < file.size) {
      try {
        const response = await this.#getFile(file.path, done > 0 ? { range: `bytes=${done}-` } : {});
        if (done > 0 && response.status !== 206) throw new Refusal("the download broke off and cannot be resumed");
        for await (const chunk of response.body ?? []) {
          hash.update(chunk);
          done += chunk.length;
          breaks = 0;
          onBytes(chunk.length);
          yield chunk;
        }
        if (done < file.size) throw new Error("the download ended early");
      } catch (error) {
        if (error instanceof Refusal || ++breaks > MAX_BREAKS) throw error;
        await sleep(PAUSE_MS * 4 ** (breaks - 1), undefined, { signal: this.#signal });
      }
    }
    if (done !== file.size || (file.lfs && file.lfs.oid !== hash.digest("hex"))) {
      throw new Error("the download does not match the hub's checksum");
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #getFile(path: string, headers: Record<string, string>): Promise<Response> {
    return this.#get(`${this.#name}/resolve/main/${encodeURIComponent(path)}`, headers, this.#signal);
  }

  async #get(path: string, headers: Record<string, string>, signal: AbortSignal): Promise<Response> {
    const response = await fetch(`${this.#endpoint}/${path}`, {
      headers: { ...this.#headers, ...headers },
      dispatcher: this.#dispatcher,
      signal,
    }).catch((error: Error) => {
      // Without the address, which may hold a password.
      const cause = messageOf(error.cause ?? error).replace(/\S+:\/\/\S+/g, "the address");
      throw new Unreachable(`the hub cannot be reached (${cause || error.message})`);
    });
    if (response.ok) return response;
    await response.body?.cancel();
    const passing = response.status === 429 || response.status >= 500;
    throw new (passing ? Error : Refusal)(`the hub answered ${response.status}`);
  }
}

import type { Evidence, Reranker } from "../evidence/evidence.ts";
import { openEvidence, type SearchFunction } from "../evidence/open.ts";
import type { Model } from "../models/model.ts";
import { fromAiSdk, openModel } from "../models/open.ts";
import { hashOf } from "../record/hash.ts";
import type { Document } from "../record/parts.ts";
import { lazyReranker } from "./reranker.ts";
import { modelSettings, type Settings, webSettings } from "./settings.ts";

/** More attached text than this would keep a server from its other callers while it is cut up. */
const MOST_CHARACTERS_HERE = 1_000_000;

/** `PROVIDER:NAME`, a model of the AI SDK, or a `Model` such as the scripted one. */
export type ModelChoice = string | Model | AiSdkModel;

/** Any language model of the AI SDK. It is described by its shape, so that using Colosseum needs no copy of the SDK. */
export interface AiSdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
}

export interface EvidenceChoice {
  services: string[];
  own: SearchFunction | undefined;
  sources: string[];
  attachments: Document[];
  cwd: string;
  unmasked: boolean | undefined;
}

/** Opens each model and each set of search services once, so that runs share their rate limits and caches. */
export class Pool {
  readonly #settings: Settings;
  readonly #reranker: Reranker;
  readonly #closing = new AbortController();
  readonly #opened = new Map<unknown, Promise<Model | Evidence>>();

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#reranker = lazyReranker(settings, this.#closing.signal);
  }

  #once<Opened extends Model | Evidence>(key: unknown, open: () => Promise<Opened>): Promise<Opened> {
    const opening = this.#opened.get(key) ?? open();
    this.#opened.set(key, opening);
    opening.catch(() => this.#opened.delete(key));
    return opening as Promise<Opened>;
  }

  async model(choice: ModelChoice, baseUrl: string | null): Promise<Model> {
    const settings = modelSettings(this.#settings, baseUrl);
    if (typeof choice !== "string") {
      if ("complete" in choice) return choice;
      return this.#once(choice, async () => fromAiSdk(choice as Parameters<typeof fromAiSdk>[0], settings));
    }
    const keyOf = (spec: string) => hashOf([spec, spec.startsWith("compat") && settings.baseUrls.compat]);
    const model = await this.#once(keyOf(choice), () => openModel(choice, settings, this.#closing.signal));
    // A resumed run asks by the name that the model gave itself.
    return this.#once(keyOf(model.id), async () => model);
  }

  /** Documents are read afresh each time, since they may have changed; the caller closes what it gets. */
  async evidence(
    { services, own, sources, attachments, cwd, unmasked }: EvidenceChoice,
    signal: AbortSignal,
  ): Promise<Evidence> {
    const { home, notify } = this.#settings;
    const options = {
      services,
      sources,
      attachments,
      cwd,
      unmasked,
      home,
      notify,
      reranker: this.#reranker,
      web: webSettings(this.#settings),
    };
    if (!own && attachments.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS_HERE)
      return (await import("../evidence/process/parent.ts")).openEvidenceInChild({ ...options, signal });
    if (own || sources.length + attachments.length > 0) return openEvidence({ ...options, search: own, signal });
    const shared = await this.#once(hashOf(services), () => openEvidence(options));
    return { ...shared, close: async () => {} };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const settled = await Promise.allSettled(this.#opened.values());
    const opened = new Set(settled.flatMap((result) => (result.status === "fulfilled" ? [result.value] : [])));
    await Promise.all([...opened].map((backend) => backend.close?.()));
  }
}

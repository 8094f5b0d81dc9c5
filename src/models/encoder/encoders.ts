import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { SharedWork } from "../../common/shared-work.ts";
import type { Entailment } from "../../record/entailment.ts";
import type { HubSettings } from "../local/hub.ts";
import { parseHubName } from "../local/names.ts";
import { ModelError } from "../model.ts";
import { obtainRuntime } from "../runtime/install.ts";
import { findRuntime, ONNX } from "../runtime/runtimes.ts";
import { checkConfig, FILES } from "./config.ts";
import { EncoderProcess } from "./process.ts";

export const RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";
/** Names the folder, so that a change of format converts afresh. */
const FORMAT = "onnx-1";
const MOST_THREADS = 8;

export interface Reranker {
  readonly name: string;
  /** A logit for each passage: higher is more relevant. Long text scores as its best window. */
  score(query: string, passages: string[], signal?: AbortSignal): Promise<number[]>;
}

export interface Entailer {
  readonly name: string;
  /** A long premise is read by the window that says most, and a long statement by its least entailed part. */
  read(premise: string, statement: string, signal?: AbortSignal): Promise<Entailment>;
}

export async function openReranker(settings: HubSettings, signal?: AbortSignal, name = RERANKER): Promise<Reranker> {
  const encoder = await open(name, settings, signal);
  return {
    name,
    score: (query, passages, signal) =>
      Promise.all(passages.map(async (passage) => Math.max(...(await encoder.run([query, passage], signal)).flat(2)))),
  };
}

export async function openEntailer(name: string, settings: HubSettings, signal?: AbortSignal): Promise<Entailer> {
  const encoder = await open(name, settings, signal);
  const { id2label } = checkConfig(JSON.parse(await readFile(join(folderOf(name, settings), FILES.config), "utf8")));
  const labels = Object.values(id2label).map((label) => label.toLowerCase());
  const order = ["entailment", "neutral", "contradiction"].map((label) => labels.indexOf(label));
  if (order.includes(-1)) throw new ModelError(`${name} was not trained for entailment. Choose another clerk.`);
  function probabilities(logits: number[]): Entailment {
    const [entailed = 0, neutral = 0, contradicted = 0] = order.map((index) => Math.exp(logits[index] as number));
    const sum = entailed + neutral + contradicted;
    return { entailed: entailed / sum, neutral: neutral / sum, contradicted: contradicted / sum };
  }
  const least = (key: keyof Entailment, all: Entailment[]) => all.reduce((a, b) => (b[key] < a[key] ? b : a));
  return {
    name,
    async read(premise, statement, signal) {
      const rows = (await encoder.run([premise, statement], signal)).map((row) => row.map(probabilities));
      const parts = (rows[0] ?? []).map((_, part) =>
        least(
          "neutral",
          rows.map((row) => row[part] as Entailment),
        ),
      );
      return least("entailed", parts);
    },
  };
}

/** Whether opening it would download nothing. */
export const isStored = (name: string, settings: Pick<HubSettings, "home">) =>
  existsSync(folderOf(name, settings)) && findRuntime(ONNX, settings.home) !== undefined;

const folderOf = (name: string, { home }: Pick<HubSettings, "home">) =>
  join(home, "models", parseHubName(name).repository, FORMAT);

/** By folder: all the runs of a process share an encoder, and its download. */
const opened = new Map<string, EncoderProcess>();
const opening = new SharedWork<EncoderProcess>();

async function open(name: string, settings: HubSettings, signal = new AbortController().signal) {
  const folder = folderOf(name, settings);
  const encoder =
    opened.get(folder) ?? (await opening.join(folder, signal, (shared) => obtain(name, folder, settings, shared)));
  opened.set(folder, encoder);
  return encoder;
}

async function obtain(name: string, folder: string, settings: HubSettings, signal: AbortSignal) {
  // The runtime first, since the download would be wasted if nothing could run it.
  const runtime = await obtainRuntime(ONNX, settings, signal);
  if (!existsSync(folder)) await (await import("./download.ts")).downloadEncoder(name, folder, settings, signal);
  return new EncoderProcess(runtime, folder, Math.min(MOST_THREADS, availableParallelism()));
}

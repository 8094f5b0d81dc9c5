import { fork } from "node:child_process";
import { once } from "node:events";
import { untilAborted } from "../../common/abort.ts";
import { packagePath } from "../../common/package-path.ts";
import { RunError, UsageError } from "../../record/errors.ts";
import type { Retrieval } from "../../record/evidence.ts";
import type { Evidence, Query } from "../evidence.ts";
import type { openEvidence } from "../open.ts";

/** The options of `openEvidence`, less a search function, which no other process could call. */
type Options = Omit<Parameters<typeof openEvidence>[0], "search">;

export type Request = { open: Omit<Options, "notify" | "reranker" | "signal"> } | { search: Query; isStored: boolean };
/** The child has its parent run the reranker, which all runs share. The reply has no logits if that failed. */
export type Scoring = { scoring: number; query: string; passages: string[] };
export type Scores = { scoring: number; logits?: number[] };
export type Answer = { id: number; value: unknown } | { id: number; cause: string; isUsage: boolean };
export type Opened = Pick<Evidence, "services" | "documents" | "digests" | "withheld" | "languages" | "worstCostUsd">;

/** Like `openEvidence`, in a process of its own: cutting up a very large document keeps a process from all else. */
export async function openEvidenceInChild({ notify, reranker, signal, ...options }: Options): Promise<Evidence> {
  signal?.throwIfAborted();
  const child = fork(packagePath("dist", "evidence", "process", "child.js"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const lost = new AbortController();
  const lose = () =>
    lost.abort(new RunError("The process that holds the documents has ended. If memory ran out, give fewer of them."));
  const ended = once(child, "exit").then(lose, lose);

  const waiting = new Map<number, (answer: Answer) => void>();
  let asked = 0;
  child.on("message", async (message: Answer | Scoring | string) => {
    if (typeof message === "string") return notify(message);
    if ("id" in message) return waiting.get(message.id)?.(message);
    const logits = await reranker?.score(message.query, message.passages, lost.signal).catch(() => undefined);
    child.send({ scoring: message.scoring, logits } satisfies Scores, (error) => error && lose());
  });
  async function ask<Value>(request: Request, outer = lost.signal): Promise<Value> {
    const id = asked++;
    const answered = new Promise<Answer>((resolve) => waiting.set(id, resolve));
    child.send({ id, ...request }, (error) => error && lose());
    const answer = await untilAborted(untilAborted(answered, lost.signal), outer).finally(() => waiting.delete(id));
    if ("cause" in answer) throw new (answer.isUsage ? UsageError : RunError)(answer.cause);
    return answer.value as Value;
  }
  function close(): Promise<void> {
    child.kill();
    return ended;
  }

  try {
    const web = { ...options.web, env: { ...options.web.env } };
    const opened = await ask<Opened>({ open: { ...options, web } }, signal);
    return {
      ...opened,
      search: (query, signal) =>
        ask<Retrieval>(
          { search: { ...query, mayDownload: reranker && query.mayDownload }, isStored: reranker?.isStored() ?? false },
          signal,
        ),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

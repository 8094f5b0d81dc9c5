import { sql } from "kysely";
import { UsageError } from "../record/errors.ts";
import type { Backend, Queries, Tables } from "./database.ts";
import { isAlive } from "./holder.ts";
import type { Ending, NewRun, RunSummary, Store } from "./store.ts";

const DEFAULT_LIMIT = 50;
const MAX_SEARCH_WORDS = 100;
const MAX_SEARCH_LENGTH = 2000;

type Description = Omit<RunSummary, "id" | "createdAt" | "status">;
type State = Pick<Tables["runs"], "status" | "holder" | "for_workers"> & { silent_ms: number };

/** Text that both databases keep and sort alike. */
export function isPlain(text: string): boolean {
  return /^[ -~]{1,200}$/.test(text);
}

export function noSuchRun(id: string): UsageError {
  return new UsageError(`There is no run ${JSON.stringify(id)}; \`colosseum list\` shows the stored ones.`);
}

/** The columns that say what a run asked and how it ended. */
export function describe({ question, protocol }: Pick<NewRun, "question" | "protocol">, ending?: Ending) {
  const { outcome = null, confidence = null, answer = null, costUsd = null } = ending ?? {};
  const text = fold(`${question} ${answer ?? ""}`);
  return {
    summary: JSON.stringify({ question, protocol, outcome, confidence, answer, costUsd } satisfies Description),
    search: [...new Set([text, withoutAccents(text)])].join(" "),
  };
}

function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ");
}

function withoutAccents(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

export function selectStates(queries: Queries, backend: Backend) {
  return queries
    .selectFrom("runs")
    .select(["id", "status", "holder", "token", "cancelled", "for_workers"])
    .select(sql<number>`${backend.now} - beat_at`.as("silent_ms"));
}

function selectRuns(queries: Queries, backend: Backend) {
  return selectStates(queries, backend).select(["created_at", "summary"]);
}

export function isHeld({ holder, silent_ms }: State): boolean {
  return holder !== null && isAlive(holder, silent_ms);
}

/** A run that one worker left, or died with, is still owed by the others: whoever watches it keeps watching. */
export function statusOf(run: State): RunSummary["status"] {
  if (isHeld(run)) return run.status;
  if (run.for_workers === 1) return "queued";
  return run.holder === null ? run.status : "interrupted";
}

function summarise(run: State & Pick<Tables["runs"], "id" | "created_at" | "summary">): RunSummary {
  return { id: run.id, createdAt: run.created_at, status: statusOf(run), ...(JSON.parse(run.summary) as Description) };
}

/** Reads a run that this transaction is about to change. */
export async function lockRun(queries: Queries, backend: Backend, id: string) {
  const query = selectRuns(queries, backend).where("id", "=", id).modifyEnd(backend.forUpdate);
  const run = isPlain(id) ? await query.executeTakeFirst() : undefined;
  if (!run) throw noSuchRun(id);
  return { ...summarise(run), token: run.token, cancelled: run.cancelled === 1 };
}

export async function findRun(queries: Queries, backend: Backend, id: string): Promise<RunSummary> {
  if (!isPlain(id)) throw noSuchRun(id);
  const [first, second] = await selectRuns(queries, backend)
    .where("id", ">=", id)
    .where("id", "<", `${id}\x7f`)
    .orderBy("id")
    .limit(2)
    .execute();
  if (!first) throw noSuchRun(id);
  if (second && first.id !== id) {
    throw new UsageError(`Several runs start with "${id}", such as ${first.id} and ${second.id}; give more of the id.`);
  }
  return summarise(first);
}

/** Search scans for substrings: a word index would miss Korean words, which carry their particles. */
export async function listRuns(
  queries: Queries,
  backend: Backend,
  { search = "", before, limit = DEFAULT_LIMIT }: Parameters<Store["list"]>[0] = {},
): Promise<RunSummary[]> {
  if (!Number.isSafeInteger(limit) || limit < 0) throw new UsageError(`${limit} is no limit; give a whole number.`);
  let query = selectRuns(queries, backend).orderBy("created_at", "desc").orderBy("id", "desc").limit(limit);
  for (const word of wordsOf(search)) {
    const holds = (text: string) => sql`search like ${`%${text.replace(/[!%_]/g, "!$&")}%`} escape '!'`;
    query = query.where(sql<boolean>`(${holds(word)} or ${holds(withoutAccents(word))})`);
  }
  if (before !== undefined) {
    const { createdAt, id } = await findRun(queries, backend, before);
    query = query.where(sql<boolean>`(created_at, id) < (${createdAt}, ${id})`);
  }
  return (await query.execute()).map(summarise);
}

function wordsOf(search: string): string[] {
  const words = search.length > MAX_SEARCH_LENGTH ? undefined : fold(search).split(" ").filter(Boolean);
  if (!words || words.length > MAX_SEARCH_WORDS) {
    throw new UsageError(
      `The search is over ${MAX_SEARCH_WORDS} words or ${MAX_SEARCH_LENGTH} characters; shorten it.`,
    );
  }
  return words.map((word) => word.replace(/^["“'‘(]+|[?!.,:;"”'’)。]+$/g, "") || word);
}

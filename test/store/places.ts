import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Database } from "../../src/store/database.ts";
import type { Holder } from "../../src/store/holder.ts";
import { openStore } from "../../src/store/open.ts";
import { postgres } from "../../src/store/postgres.ts";
import { sqliteFile } from "../../src/store/sqlite.ts";
import type { Ending, NewRun, Row, Store } from "../../src/store/store.ts";

export const SERVER = process.env.COLOSSEUM_TEST_DATABASE_URL;
export const KINDS = SERVER ? (["SQLite", "PostgreSQL"] as const) : (["SQLite"] as const);

export const FINISHED: Ending = { status: "finished", outcome: "won", confidence: "HIGH", answer: "Yes", costUsd: 0.1 };
export const STOPPED: Ending = { status: "interrupted", outcome: null, confidence: null, answer: null, costUsd: null };

export const row = (seq: number, event: unknown = { n: seq }): Row => ({ seq, at: "now", hash: `h${seq}`, event });
export const rowsUpTo = (last: number) => Array.from({ length: last }, (_, index) => row(index + 1));

export function run(id: string, question = "Is it so?", createdAt = "2026-01-01T00:00:00.000Z"): NewRun {
  return { id, question, protocol: "colosseum", createdAt };
}

export async function watchAll(store: Store, id: string, afterSeq = 0, signal = new AbortController().signal) {
  const rows: Row[] = [];
  for await (const seen of store.watch(id, afterSeq, signal)) rows.push(seen);
  return rows;
}

export function scratchHome(): string {
  const home = mkdtempSync(join(tmpdir(), "colosseum-store-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

async function scratchSchema(server: string): Promise<string> {
  const schema = `test_${randomUUID().replaceAll("-", "")}`;
  const { queries } = postgres(server);
  await queries.schema.createSchema(schema).execute();
  onTestFinished(async () => {
    for (const name of [schema, `colosseum_jobs_${schema}`])
      await queries.schema.dropSchema(name).ifExists().cascade().execute();
    await queries.destroy();
  });
  const url = new URL(server);
  url.searchParams.set("options", `-csearch_path=${schema}`);
  return url.href;
}

/** An empty place for a store, cleared away after the test. */
export async function place(kind: (typeof KINDS)[number]) {
  const home = scratchHome();
  const databaseUrl = kind === "PostgreSQL" && SERVER ? await scratchSchema(SERVER) : undefined;
  const options = { home, databaseUrl };

  const connect = () => new Database(databaseUrl ? postgres(databaseUrl) : sqliteFile(home));
  const tamper: Database["transact"] = async (work) => {
    const database = connect();
    return database.transact(work).finally(() => database.close());
  };

  return {
    ...options,
    connect,
    tamper,
    async open(url = databaseUrl) {
      const store = await openStore({ home, databaseUrl: url });
      onTestFinished(() => store.close());
      return store;
    },
    /** Makes the holder of the only run look like another process, silent for so long. */
    disguiseHolder: (change: Partial<Holder>, silentMs: number) =>
      tamper(async (queries) => {
        const { holder } = await queries.selectFrom("runs").select("holder").executeTakeFirstOrThrow();
        const disguised = JSON.stringify({ ...JSON.parse(holder ?? ""), ...change });
        await queries
          .updateTable("runs")
          .set({ holder: disguised, beat_at: Date.now() - silentMs })
          .execute();
      }),
    /** Runs one of the parts in `child.ts` in a process of its own. */
    spawn(part: string, id = "a") {
      const child = fork(join(import.meta.dirname, "child.ts"), [JSON.stringify(options), part, id], {
        execArgv: ["--import", "tsx"],
        env: { HOME: home },
      });
      const exited = once(child, "exit").then(([code]) => code);
      const messages = on(child, "message");
      const kill = async () => {
        child.kill("SIGKILL");
        await exited;
      };
      onTestFinished(kill);
      return { exited, kill, go: () => child.send("go"), said: async () => (await messages.next()).value[0] };
    },
  };
}

export function storeFiles(home: string): Record<string, Buffer> {
  const folder = join(home, "store");
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}

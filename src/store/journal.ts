import { sql } from "kysely";
import { UsageError } from "../record/errors.ts";
import type { Queries, Tables } from "./database.ts";
import type { Row } from "./store.ts";

const ROWS_PER_INSERT = 100;
const MAX_SEQ = 2 ** 31 - 1;

export type StoredRow = Tables["journal"];

/** A column for a query on `runs`. */
export const lastSeq = () =>
  sql<number>`(select coalesce(max(seq), 0) from journal where run_id = runs.id)`.as("last_seq");

export function encodeRows(id: string, rows: Row[], afterSeq: number): StoredRow[] {
  return rows.map(({ seq, at, hash, event }, index) => {
    const due = afterSeq + index + 1;
    if (seq !== due) throw new UsageError(`Run ${id} got row ${seq} where ${due} was due; number rows without gaps.`);
    return { run_id: id, seq, body: JSON.stringify({ at, hash, event }) };
  });
}

export function decodeRow({ seq, body }: Pick<StoredRow, "seq" | "body">): Row {
  return { seq, ...(JSON.parse(body) as Omit<Row, "seq">) };
}

/** Only one writer can own a row's number, so a conflict is that writer's earlier try, which did commit. */
export async function insertRows(queries: Queries, rows: StoredRow[]): Promise<void> {
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await queries
      .insertInto("journal")
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function readRows(queries: Queries, id: string, afterSeq: number): Promise<Row[]> {
  if (!Number.isInteger(afterSeq) || afterSeq < 0) {
    throw new UsageError(`${afterSeq} is not a row's number; give a whole number from 0.`);
  }
  const stored = await queries
    .selectFrom("journal")
    .select(["seq", "body"])
    .where("run_id", "=", id)
    .where("seq", ">", Math.min(afterSeq, MAX_SEQ))
    .orderBy("seq")
    .execute();
  return stored.map(decodeRow);
}

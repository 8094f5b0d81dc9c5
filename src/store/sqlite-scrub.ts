import { sql } from "kysely";
import type { Queries } from "./database.ts";

const EVERY_BYTE = `x'${Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)).toString("hex")}'`;
const byteAt = (offset: number) => `(instr(${EVERY_BYTE}, substr(data, ${offset + 1}, 1)) - 1)`;

/**
 * In SQLite's file format, a tree's page is a header (8 bytes in a leaf, else 12), 2 bytes for each cell, a gap, and
 * the cells, whose start is in bytes 5 and 6. Page 1 has another layout, and holds only the schema.
 */
const BLANK_GAPS = `
  with gaps as materialized (
    select pgno as page, iif(pagetype = 'leaf', 8, 12) + 2 * ncell as start, 256 * ${byteAt(5)} + ${byteAt(6)} as stop
    from dbstat cross join sqlite_dbpage on pgno = pageno
    where pagetype in ('leaf', 'internal') and pageno > 1
      and stop > start and substr(data, start + 1, stop - start) != zeroblob(stop - start)
  )
  update sqlite_dbpage
  set data = unhex(hex(substr(data, 1, start)) || hex(zeroblob(stop - start)) || hex(substr(data, stop + 1)))
  from gaps where pgno = page`;

/**
 * `secure_delete` blanks a row where it is, but when SQLite moves rows between pages it leaves copies in those pages'
 * gaps. `vacuum` would remove them too, by writing the whole file three times; this only reads it.
 */
export async function blankUnusedSpace(file: string): Promise<void> {
  // This client works off the event loop.
  const { default: BackgroundLibsql } = await import("libsql/promise");
  const connection = new BackgroundLibsql(file, { timeout: 1000 });
  try {
    await connection.exec(BLANK_GAPS);
  } finally {
    connection.close();
  }
}

export async function emptyLog(queries: Queries): Promise<void> {
  const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(queries);
  if (rows[0]?.busy) throw Object.assign(new Error("another process is reading it"), { code: "SQLITE_BUSY" });
}

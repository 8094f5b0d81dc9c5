import { setImmediate as nextTurn } from "node:timers/promises";
import type Database from "libsql";
import { messageOf } from "../../record/errors.ts";
import type { Origin } from "../../record/evidence.ts";
import type { Masked } from "../../record/intake.ts";
import { chunksOf, chunkTerms } from "../rank/collection.ts";
import { type Mask, maskDocument } from "../secrets/mask.ts";
import { digestOf } from "../text/digest.ts";
import { sourceOf } from "../text/passages.ts";
import { lengthOf } from "../text/sections.ts";
import { sketchOf } from "../text/sketch.ts";
import { transact } from "./database.ts";
import type { File } from "./files.ts";
import { type Document, readFileDocument } from "./read.ts";

/** Small enough that the lock and the event loop are soon free again. */
const BATCH_CHARACTERS = 1_000_000;

/** What is stored with a document. A secret's place has an empty name for the file itself, whose name may differ next time. */
export type About = Pick<Origin, "title" | "date" | "sketch"> &
  Pick<Document, "unread"> & { digest: string; masked: Masked[] };

/** Brings the index in line with these files. Returns, by path, why a file could not be read. */
export async function refresh(
  database: Database.Database,
  files: Map<string, File>,
  mask: Mask,
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const { add, remove } = writer(database);
  const stamps = new Map(database.prepare("SELECT path, stamp FROM documents").raw().all() as [string, string][]);
  const failures = new Map<string, string>();
  let writes = [...stamps.keys()].filter((path) => !files.has(path)).map((path) => () => remove(path));
  let characters = 0;
  const flush = () => {
    if (writes.length > 0) transact(database, () => writes.map((write) => write()));
    writes = [];
    characters = 0;
  };

  for (const file of files.values()) {
    if (file.size !== null && stamps.get(file.path) === file.stamp) continue;
    signal?.throwIfAborted();
    try {
      const document = await readFileDocument(file.name, file.path, file.size);
      const entry = entryOf(file, await maskDocument(mask, file.name, document), digestOf(document.text));
      writes.push(() => add(entry));
      characters += document.text.length;
    } catch (error) {
      failures.set(file.path, messageOf(error));
      if (stamps.has(file.path)) writes.push(() => remove(file.path));
    }
    if (characters < BATCH_CHARACTERS) continue;
    flush();
    await nextTurn();
  }
  flush();
  return failures;
}

function entryOf({ name, path, stamp }: File, document: Document & { masked: Masked[] }, digest: string) {
  const { title, passages } = sourceOf(name, document);
  const { date, unread, text } = document;
  const masked = document.masked.map((place) => (place.name === name ? { ...place, name: "" } : place));
  const about: About = { title, date, sketch: sketchOf(text), digest, unread, masked };
  const chunks = chunksOf(passages).map((passages) => {
    const { context, body } = chunkTerms(title, passages);
    return {
      position: passages[0]?.position ?? 0,
      passages: JSON.stringify(passages),
      context: context.join(" "),
      body: body.join(" "),
    };
  });
  return { path, stamp, about: JSON.stringify(about), characters: lengthOf(passages), chunks };
}

function writer(database: Database.Database) {
  const deleteDocument = database.prepare("DELETE FROM documents WHERE path = ?");
  const deleteTerms = database.prepare("DELETE FROM terms WHERE rowid IN (SELECT id FROM chunks WHERE path = ?)");
  const deleteChunks = database.prepare("DELETE FROM chunks WHERE path = ?");
  const insertDocument = database.prepare("INSERT INTO documents VALUES (?, ?, ?, ?)");
  const insertChunk = database.prepare("INSERT INTO chunks (path, position, passages) VALUES (?, ?, ?)");
  const insertTerms = database.prepare("INSERT INTO terms (rowid, context, body) VALUES (CAST(? AS INTEGER), ?, ?)");

  function remove(path: string): void {
    if (deleteDocument.run([path]).changes === 0) return;
    deleteTerms.run([path]);
    deleteChunks.run([path]);
  }

  function add({ path, stamp, about, characters, chunks }: ReturnType<typeof entryOf>): void {
    remove(path);
    insertDocument.run([path, stamp, about, characters]);
    for (const { position, passages, context, body } of chunks) {
      insertTerms.run([insertChunk.run([path, position, passages]).lastInsertRowid, context, body]);
    }
  }

  return { add, remove };
}

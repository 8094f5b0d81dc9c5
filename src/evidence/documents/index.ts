import { rmSync } from "node:fs";
import type Database from "libsql";
import { LRUCache } from "lru-cache";
import { messageOf, UsageError } from "../../record/errors.ts";
import { partsOf, type Withheld } from "../../record/intake.ts";
import type { Chunk, Collection } from "../rank/collection.ts";
import { masker } from "../secrets/mask.ts";
import type { Passage } from "../text/span.ts";
import { isDamage, openDatabase } from "./database.ts";
import { type File, listFiles, settleSkipped } from "./files.ts";
import { indexFile, indexName } from "./index-file.ts";
import { type About, refresh } from "./refresh.ts";

/** FTS5 scores every chunk that matches, so candidates are found by the rarest terms, up to this many matches. */
const MOST_MATCHES = 10_000;

export interface DocumentIndex extends Collection {
  digests: [name: string, digest: string][];
  withheld: Withheld;
  close(): void;
}

interface IndexOptions {
  home: string;
  cwd: string;
  unmasked?: boolean;
  notify(message: string): void;
  signal?: AbortSignal;
}

/** Opens the index of these files and folders, and reads whatever has changed since it was last used. */
export async function openIndex(names: string[], options: IndexOptions): Promise<DocumentIndex> {
  const listings = names.map((name) => listFiles(name, options.cwd));
  const files = new Map(listings.flatMap((listing) => listing.files).map((file) => [file.path, file]));
  const { home, unmasked = false } = options;
  const file = () => indexFile(home, indexName(names, options.cwd), unmasked);

  async function open(): Promise<DocumentIndex> {
    const database = openDatabase(file());
    try {
      const failures = await refresh(database, files, masker(home, !unmasked), options.signal);
      const skipped = settleSkipped(listings, failures, options.notify);
      const documents = documentsIn(database, files);
      return {
        digests: documents.map(({ name, digest }) => [name, digest]),
        withheld: {
          skipped: [...skipped, ...documents.flatMap(({ name, unread }) => partsOf(name, unread))],
          masked: documents.flatMap(({ name, masked }) =>
            masked.map((place) => ({ ...place, name: place.name || name })),
          ),
        },
        ...indexCollection(database, files),
        close: () => database.close(),
      };
    } catch (error) {
      database.close();
      throw error;
    }
  }

  try {
    return await open().catch((error: unknown) => {
      if (!isDamage(error)) throw error;
      rmSync(file(), { force: true });
      return open();
    });
  } catch (error) {
    if (error instanceof UsageError || options.signal?.aborted) throw error;
    throw new UsageError(
      `Cannot keep the document index in ${options.home} (${messageOf(error)}). Set COLOSSEUM_HOME to a writable folder with free space.`,
      { cause: error },
    );
  }
}

function documentsIn(database: Database.Database, files: Map<string, File>) {
  const query = "SELECT path, json_remove(about, '$.sketch') FROM documents ORDER BY path";
  return (database.prepare(query).raw().all() as [string, string][]).flatMap(([path, about]) => {
    const name = files.get(path)?.name;
    return name ? { ...(JSON.parse(about) as Omit<About, "sketch">), name } : [];
  });
}

type Row = [path: string, position: number, passages: string, about: string, id: number];

function indexCollection(database: Database.Database, files: Map<string, File>): Collection {
  const retrievedAt = new Date().toISOString();
  const prepare = (sql: string) => database.prepare(sql).raw();
  const select = (rest: string) =>
    prepare(`SELECT path, position, passages, about, id FROM chunks JOIN documents USING (path) ${rest}`);
  const countHolders = prepare("SELECT doc FROM vocabulary WHERE term = ?");
  const findChunks = select(
    `JOIN (SELECT rowid AS id FROM terms WHERE terms MATCH ? ORDER BY bm25(terms, 2, 1), rowid LIMIT ?) USING (id)`,
  );
  const findStart = prepare("SELECT max(position) FROM chunks WHERE path = ? AND position <= ?");
  const readOn = select("WHERE path = ? AND position >= ? ORDER BY position LIMIT 4");
  const scan = select("WHERE id > ? AND passages GLOB ? ORDER BY id LIMIT 100");
  const count = (rows: unknown[]) => (rows as [number][])[0]?.[0] ?? 0;
  const paths = new Map([...files.values()].map(({ name, path }) => [name, path]));

  // What is learnt of a chunk, such as its language, is kept by its identity.
  const parsed = new LRUCache<string, { stored: string; chunk: Chunk }>({ max: 4000 });

  function chunkOf([path, position, passages, about]: Row): Chunk[] {
    // Another process may have indexed a file that is newer than this listing.
    const location = files.get(path)?.name;
    if (!location) return [];
    const key = `${position} ${path}`;
    const known = parsed.get(key);
    if (known?.stored === passages) return [known.chunk];
    const { title, date, sketch } = JSON.parse(about) as About;
    const origin = { location, title, date, retrievedAt, reliability: "high", kind: "trusted", sketch } as const;
    const chunk = { origin, snippet: false, position, passages: JSON.parse(passages) as Passage[] };
    parsed.set(key, { stored: passages, chunk });
    return [chunk];
  }

  /** Reads a page of rows at a time: a cursor that its reader left open would keep the file locked. */
  function* paged(after: (last?: Row) => unknown[]): Generator<Chunk> {
    for (let rows = after() as Row[]; rows.length > 0; rows = after(rows.at(-1)) as Row[]) yield* rows.flatMap(chunkOf);
  }

  // The speakers of a debate, and the debates of a batch, search for much the same.
  const size = count(prepare("SELECT count(*) FROM chunks").all());
  const frequencyOf = new LRUCache<string, number>({
    max: 10_000,
    memoMethod: (term) => count(countHolders.all([term])),
  });
  const chunksFor = new LRUCache<string, Chunk[]>({
    maxSize: 4000,
    sizeCalculation: (chunks) => chunks.length + 1,
    memoMethod: (search) => (findChunks.all(JSON.parse(search)) as Row[]).flatMap(chunkOf),
  });
  const rowsFrom = new LRUCache<string, unknown[]>({
    max: 1000,
    memoMethod: (place) => {
      const [path, position, isWithin] = JSON.parse(place) as [string, number, boolean];
      return readOn.all([path, isWithin ? count(findStart.all([path, position])) : position]);
    },
  });

  return {
    characters: count(prepare("SELECT sum(characters) FROM documents").all()),
    locations: [...paths.keys()],
    match(terms, most) {
      const frequencies = terms.map((term) => frequencyOf.memo(term));
      // Terms hold no quotation marks, so quoting them keeps FTS5's operators out.
      const expression = rarest(terms, frequencies)
        .map((term) => `"${term}"`)
        .join(" OR ");
      return { size, frequencies, chunks: expression ? chunksFor.memo(JSON.stringify([expression, most])) : [] };
    },
    chunksFrom(location, position) {
      const path = paths.get(location);
      if (!path) return [];
      return paged((last) => rowsFrom.memo(JSON.stringify([path, last ? last[1] + 1 : position, !last])));
    },
    holding: (word) => paged((last) => scan.all([last?.[4] ?? 0, globFor(word)])),
  };
}

/** Matches the word as JSON stores it. LIKE would know the cases of ASCII letters alone. */
function globFor(word: string): string {
  const classes = JSON.stringify(word)
    .slice(1, -1)
    .replace(/[\p{Cased}*?[]/gu, (sign) => `[${sign}${sign.toLowerCase()}${sign.toUpperCase()}]`);
  return `*${classes}*`;
}

function rarest(terms: string[], frequencies: number[]): string[] {
  const present = terms
    .map((term, index) => ({ term, frequency: frequencies[index] ?? 0 }))
    .filter(({ frequency }) => frequency > 0)
    .sort((a, b) => a.frequency - b.frequency);
  let matches = 0;
  return present
    .filter(({ frequency }, index) => {
      matches += frequency;
      return index < 3 || matches <= MOST_MATCHES;
    })
    .map(({ term }) => term);
}

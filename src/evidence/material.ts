import { messageOf } from "../record/errors.ts";
import type { Excerpt, Origin } from "../record/evidence.ts";
import type { Skipped, Unread } from "../record/intake.ts";
import { linesIn } from "../record/places.ts";
import { MOST_MATERIAL } from "../referee/rules.ts";
import { listFiles, settleSkipped } from "./documents/files.ts";
import { type Document, readBytesDocument, readFileDocument, readUrlDocument, unreadable } from "./documents/read.ts";
import { type Chunk, memoryCollection } from "./rank/collection.ts";
import { queryTerms, scorePassages } from "./rank/score.ts";
import { isUrl } from "./text/kinds.ts";
import { cleanText, describe, excerptOf, passagesOf } from "./text/passages.ts";
import { sketchOf } from "./text/sketch.ts";
import { withoutLogin } from "./web/url.ts";
import type { WebSettings } from "./web/web.ts";

interface NamedText {
  name: string;
  text: string;
  unread?: Unread[];
}

interface ReadOptions {
  cwd: string;
  web: WebSettings;
  signal?: AbortSignal;
  /** Hears of files in a folder that were skipped. */
  notify?(message: string): void;
}

/** Reads one file or page. */
export async function readDocument(name: string, options: ReadOptions): Promise<Document & { name: string }> {
  if (isUrl(name)) {
    const { title, date, text, unread } = await readUrlDocument(name, options.web, options.signal);
    return { name: withoutLogin(name), title, date, text, unread };
  }
  const { folder, files } = listFiles(name, options.cwd);
  if (folder || !files[0]) throw unreadable(name, { code: "EISDIR" });
  return { name, ...(await readFileDocument(name, files[0].path, files[0].size)) };
}

/** Reads a file that was given as bytes. Its name or its opening tells its format. */
export async function readUpload(name: string, bytes: Uint8Array): Promise<Document & { name: string }> {
  return { name, ...(await readBytesDocument(name, bytes)) };
}

/** Reads files, folders and pages, in the order given, each once. */
export async function readMaterial(
  paths: string[],
  options: ReadOptions,
): Promise<{ documents: NamedText[]; skipped: Skipped[] }> {
  const listings = new Map(paths.filter((path) => !isUrl(path)).map((path) => [path, listFiles(path, options.cwd)]));
  const documents = new Map<string, NamedText>();
  const failures = new Map<string, string>();
  let characters = 0;
  for (const given of new Set(paths)) {
    for (const { name, path, size } of listings.get(given)?.files ?? [{ name: given, path: given, size: null }]) {
      options.signal?.throwIfAborted();
      if (documents.has(path)) continue;
      const document = isUrl(given)
        ? await readUrlDocument(given, options.web, options.signal)
        : await readFileDocument(name, path, size).catch((error) => void failures.set(path, messageOf(error)));
      if (!document) continue;
      documents.set(path, { name: withoutLogin(name), text: document.text, unread: document.unread });
      characters += document.text.length;
      if (characters > MOST_MATERIAL) {
        throw unreadable(
          given,
          `the material passes ${MOST_MATERIAL / 1e6} million characters. Name fewer files, or give references as sources.`,
        );
      }
    }
  }
  const skipped = settleSkipped([...listings.values()], failures, options.notify);
  return { documents: [...documents.values()], skipped };
}

/** Cuts material under review into excerpts that cover all of it, in order. */
export function materialExcerpts(documents: NamedText[], retrievedAt: string): Excerpt[] {
  return documents.flatMap((document) => {
    const text = cleanText(document.text);
    const { title, date } = describe(document.name, text);
    const origin: Origin = {
      location: document.name,
      title,
      date,
      retrievedAt,
      reliability: "medium",
      kind: "material",
      sketch: sketchOf(text),
    };
    return passagesOf(document.name, text).map(({ columns, ...passage }) =>
      excerptOf(columns ? { ...passage, text: `## ${columns}\n\n${passage.text}` } : passage, origin, false),
    );
  });
}

/** Whether the material has these words at these lines. A stored run may have cut it in other places. */
export function materialHolds(documents: NamedText[], { origin, text, lines, snippet }: Excerpt): boolean {
  const { path, first = 1, last = first } = linesIn(lines) ?? {};
  if (origin.kind !== "material" || snippet || !text || (lines !== null && path !== origin.location)) return false;
  return documents.some((document) => {
    if (document.name !== origin.location) return false;
    const whole = cleanText(document.text);
    const named =
      lines === null
        ? whole
        : whole
            .split("\n")
            .slice(first - 1, last)
            .join("\n");
    return named.includes(text);
  });
}

/** All of the excerpts, most relevant first. Those that do not match keep their order. */
export function rankExcerpts(excerpts: Excerpt[], query: string): Excerpt[] {
  const terms = queryTerms(query);
  const chunks: Chunk[] = excerpts.map(({ origin, snippet, text, lines }, position) => ({
    origin,
    snippet,
    position,
    passages: [
      {
        text,
        heading: lines?.replace(/:[\d-]+$/, "") ?? "",
        range: null,
        role: "paragraph",
        position,
        section: position,
      },
    ],
  }));
  return scorePassages(terms, [memoryCollection(chunks).match(terms, 0)], chunks)
    .sort((a, b) => b.score - a.score || a.chunk.position - b.chunk.position)
    .flatMap(({ chunk }) => excerpts[chunk.position] ?? []);
}

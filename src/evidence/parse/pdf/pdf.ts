import { fileURLToPath } from "node:url";
import { getDocumentProxy } from "unpdf";
import { messageOf } from "../../../record/errors.ts";
import { LIMITS, megabytes, type Reading, type Unread } from "../job.ts";
import { titleOf } from "../text.ts";
import { layOut } from "./layout.ts";
import type { Page } from "./margins.ts";
import { readPage } from "./page.ts";

interface Info {
  Title?: unknown;
  IsXFAPresent?: boolean;
  IsAcroFormPresent?: boolean;
}

export function parsePdf(bytes: Uint8Array): Promise<Reading> {
  // Character maps, which the build copies. Without them, CJK text in a font that is not embedded vanishes.
  const cMapUrl = `${fileURLToPath(new URL("cmaps", import.meta.url))}/`;
  return withBoundedBuffers(async () => {
    // No image is small enough to be decoded.
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, cMapUrl, maxImageSize: 0 }).catch((error: Error) => {
      throw new Error(
        error.name === "PasswordException"
          ? "it is protected by a password"
          : `it is damaged, or not a PDF (${messageOf(error)})`,
      );
    });
    try {
      if (pdf.numPages > LIMITS.pages) throw new Error(`it has more than ${LIMITS.pages} pages`);
      const info: Info = (await pdf.getMetadata()).info;
      if (info.IsXFAPresent && !info.IsAcroFormPresent) {
        throw new Error("it is an XFA form, which is not read. Print it to a PDF.");
      }
      const pages: Page[] = [];
      const unread: Unread[] = [];
      for (let number = 1; number <= pdf.numPages; number++) {
        const { isUnread, ...page } = await readPage(await pdf.getPage(number));
        pages.push(page);
        if (isUnread) unread.push({ kind: "page", name: String(number) });
      }
      const text = layOut(withoutStamps(pages, unread));
      if (!text && unread.length === 0) throw new Error("it holds no text; a scanned PDF needs OCR first");
      if (!text)
        throw new Error(
          `it holds only pictures, on ${unread.length} of ${pages.length} pages; a scanned PDF needs OCR first`,
        );
      const title = /^(?:untitled|\(anonymous\))$/i.test(String(info.Title)) ? null : titleOf(info.Title);
      return { title, text, unread };
    } finally {
      await pdf.loadingTask.destroy();
    }
  });
}

/** A line that several scanned pages have is the scanner's, and says nothing of them. */
function withoutStamps(pages: Page[], unread: Unread[]): Page[] {
  const scans = new Set(unread.map(({ name }) => pages[Number(name) - 1]));
  const counts = new Map<string, number>();
  for (const page of scans) for (const { text } of page?.pieces ?? []) counts.set(text, (counts.get(text) ?? 0) + 1);
  return pages.map((page) =>
    scans.has(page) ? { ...page, pieces: page.pieces.filter(({ text }) => counts.get(text) === 1) } : page,
  );
}

/**
 * PDF.js has no limit on decompression, and a worker's heap limit does not cover buffers. Without the native
 * decompressor it grows one Uint8Array a stream, which can be capped. A worker runs one job at a time.
 */
async function withBoundedBuffers<T>(work: () => Promise<T>): Promise<T> {
  const originals = { Uint8Array, DecompressionStream };
  let refusal: Error | undefined;
  const bounded = new Proxy(Uint8Array, {
    construct(target, args) {
      if (typeof args[0] !== "number" || args[0] <= LIMITS.inflatedBytes) return Reflect.construct(target, args);
      refusal = new Error(`it decompresses to more than ${megabytes(LIMITS.inflatedBytes)}`);
      throw refusal;
    },
  });
  Object.assign(globalThis, { Uint8Array: bounded, DecompressionStream: undefined });
  // PDF.js may swallow the refusal and go on without that stream.
  return work().finally(() => {
    Object.assign(globalThis, originals);
    if (refusal) throw refusal;
  });
}

import { fileURLToPath } from "node:url";
import { getDocumentProxy } from "unpdf";
import { messageOf } from "../../record/errors.ts";
import { dayOf } from "./date.ts";
import { LIMITS, megabytes, type ParsedText } from "./job.ts";
import { layOut, type Piece } from "./layout.ts";
import { titleOf } from "./text.ts";

export function parsePdf(bytes: Uint8Array): Promise<ParsedText> {
  // Character maps, which the build copies. Without them, CJK text in a font that is not embedded vanishes.
  const cMapUrl = `${fileURLToPath(new URL("cmaps", import.meta.url))}/`;
  return withBoundedBuffers(async () => {
    const pdf = await getDocumentProxy(bytes, { verbosity: 0, cMapUrl }).catch((error: Error) => {
      throw new Error(
        error.name === "PasswordException"
          ? "it is protected by a password"
          : `it is damaged, or not a PDF (${messageOf(error)})`,
      );
    });
    try {
      if (pdf.numPages > LIMITS.pdfPages) throw new Error(`it has more than ${LIMITS.pdfPages} pages`);
      const pages: Piece[][] = [];
      for (let number = 1; number <= pdf.numPages; number++) {
        const page = await pdf.getPage(number);
        pages.push((await page.getTextContent()).items.filter((item) => "str" in item));
        page.cleanup();
      }
      const text = layOut(pages);
      if (!text) throw new Error("it holds no text; a scanned PDF needs OCR first");
      const info: { Title?: unknown; CreationDate?: unknown } = (await pdf.getMetadata()).info;
      const title = /^untitled$/i.test(String(info.Title)) ? null : titleOf(info.Title);
      return { title, date: dayOf(info.CreationDate), canonical: null, text };
    } finally {
      await pdf.loadingTask.destroy();
    }
  });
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

import { isUtf8 } from "node:buffer";

/** Plain text has no `<meta>` tag to obey, only a byte-order mark. */
const SNIFFED_BYTES = { html: 16_384, text: 3 };
export const REPLACEMENT = "\ufffd";

export async function decode(bytes: Uint8Array, format: "html" | "text", contentType = ""): Promise<string> {
  const { decodeBuffer } = await import("encoding-sniffer");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return decodeBuffer(buffer, {
    defaultEncoding: format === "html" && !isUtf8(buffer) && isWestern(buffer) ? "windows-1252" : "utf-8",
    maxBytes: SNIFFED_BYTES[format],
    transportLayerEncodingLabel: /charset=["']?([\w.:-]+)/i.exec(contentType)?.[1],
  });
}

/**
 * Windows-1252 is HTML's default. It would make nonsense of other scripts, where bytes past ASCII come in runs, and of
 * Central European letters, where it puts signs inside words.
 */
function isWestern(buffer: Buffer): boolean {
  const text = buffer.toString("latin1");
  const runs = text.match(/[\x80-\xff]+/g) ?? [];
  const isMostlySingle = runs.filter((run) => run.length > 1).length < runs.length / 3;
  return isMostlySingle && !/[a-z][\x8d\x8f\x9d\xa3\xa5\xb3\xb9\xbe\xbf][a-z]/.test(text);
}

/** A file may hold the replacement character itself; then nothing was lost in decoding. */
export function checkDecoded(text: string, bytes: Uint8Array): void {
  const at = text.indexOf(REPLACEMENT);
  if (at < 0 || Buffer.from(bytes).includes(REPLACEMENT)) return;
  throw new Error(`line ${text.slice(0, at).split("\n").length} is not valid UTF-8. Save the file as UTF-8.`);
}

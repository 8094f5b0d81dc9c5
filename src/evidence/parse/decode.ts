/** Plain text has no `<meta>` tag to obey, only a byte-order mark. */
const SNIFFED_BYTES = { html: 16_384, text: 3 };

export async function decode(bytes: Uint8Array, format: "html" | "text", contentType = ""): Promise<string> {
  const { decodeBuffer } = await import("encoding-sniffer");
  return decodeBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength), {
    defaultEncoding: "utf-8",
    maxBytes: SNIFFED_BYTES[format],
    transportLayerEncodingLabel: /charset=["']?([\w.:-]+)/i.exec(contentType)?.[1],
  });
}

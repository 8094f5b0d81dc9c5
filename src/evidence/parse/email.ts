import { decodeBuffer } from "encoding-sniffer";
import PostalMime, { type Address } from "postal-mime";
import { dayOf } from "./date.ts";
import { REPLACEMENT } from "./decode.ts";
import type { Reading } from "./job.ts";
import { heading, oneLine, paragraphs, titleOf, visible } from "./text.ts";

/** Node's decoder loses the euro sign and the dashes of Windows-1252, and the rarer syllables of Korean. */
function withFullDecoders<Result>(work: () => Promise<Result>): Promise<Result> {
  const Original = TextDecoder;
  globalThis.TextDecoder = class extends Original {
    override decode(bytes: ArrayBuffer): string {
      if (!/^(?:windows-1252|euc-kr)$/.test(this.encoding)) return super.decode(bytes);
      return decodeBuffer(Buffer.from(bytes), { transportLayerEncodingLabel: this.encoding });
    }
  };
  // A worker runs one job at a time.
  return work().finally(() => Object.assign(globalThis, { TextDecoder: Original }));
}

function names(addresses: Address[]): string {
  return addresses
    .flatMap((address) => address.group ?? [address])
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(", ");
}

/** A message with who wrote it, to whom and when. Its attachments are named as unread. */
export async function parseEmail(bytes: Uint8Array): Promise<Reading> {
  // Old Macs end their lines with a carriage return alone.
  const raw = bytes.includes(10) ? bytes : bytes.map((byte) => (byte === 13 ? 10 : byte));
  const mail = await withFullDecoders(() => PostalMime.parse(raw));
  if (!mail.headers.some(({ key }) => /^(?:from|subject|content-type)$/.test(key))) {
    throw new Error("it is damaged, or not an e-mail message");
  }
  // The HTML is what a mail program shows, and it alone has the tables and the struck-out text.
  const body = mail.html ? (await import("./html/html.ts")).wholeText(mail.html) : visible(mail.text ?? "").trim();
  const date = dayOf(mail.headers.find(({ key }) => key === "date")?.value);
  const fields = {
    From: names(mail.from ? [mail.from] : []),
    To: names(mail.to ?? []),
    Cc: names(mail.cc ?? []),
    Date: date,
  };
  const envelope = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${oneLine(value)}` : []));
  const text = paragraphs([heading(1, oneLine(mail.subject ?? "")), envelope.join("\n"), body]);
  if (text.includes(REPLACEMENT))
    throw new Error("its text is not in the encoding that it declares. Save it as UTF-8.");
  const attached = mail.attachments.filter(({ related, mimeType }) => !related && !mimeType.endsWith("-signature"));
  return {
    title: titleOf(mail.subject),
    date,
    text,
    unread: attached.map(({ filename, mimeType }) => ({ kind: "attachment", name: titleOf(filename) ?? mimeType })),
  };
}

import { extname } from "node:path";
import type { Format } from "./job.ts";

/** Documents that are not read: their extensions, what to call them, and what to save them as. */
const FOREIGN: [extensions: string, name: string, instead: string][] = [
  ["doc dot", "a Word 97–2003 document", "DOCX"],
  ["xls xlsb", "a binary Excel workbook", "XLSX"],
  ["ppt pps", "a PowerPoint 97–2003 presentation", "PPTX"],
  ["rtf", "an RTF document", "DOCX"],
  ["odt ott fodt", "an OpenDocument text", "DOCX"],
  ["ods fods", "an OpenDocument spreadsheet", "XLSX"],
  ["odp fodp", "an OpenDocument presentation", "PPTX"],
  ["hwp hwpx", "a Hangul (HWP) document", "DOCX or PDF"],
  ["pages numbers", "an Apple iWork document", "DOCX, XLSX or PDF"],
  ["epub mobi", "an e-book", "PDF"],
  ["ps eps xps djvu", "a PostScript, XPS or DjVu document", "PDF"],
  ["msg pst ost mbox", "an Outlook message or a mailbox", "EML files"],
  ["svg", "an SVG drawing", "PDF"],
];

export const FOREIGN_EXTENSIONS = FOREIGN.map(([extensions]) => extensions).join(" ");

/** Other things go by these names too, such as a Graphviz graph or an exported web page, so their content decides. */
const SHARED_EXTENSION = /\.(?:do[ct]|xls|msg)$/i;

const MAIL_HEADERS = /^(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*?(?:MIME-Version|Content-Transfer-Encoding):/i;

function foreign(extension: string): Error | undefined {
  const [, name, instead] = FOREIGN.find(([extensions]) => extensions.split(" ").includes(extension)) ?? [];
  return name ? new Error(`it is ${name}, which is not read. Save it as ${instead}.`) : undefined;
}

const foreignNamed = (name: string) => foreign(extname(name).slice(1).toLowerCase());

/** Says what bytes are that no reader takes. */
export async function refusal(bytes: Uint8Array, name = ""): Promise<Error> {
  const { fileTypeFromBuffer } = await import("file-type");
  const { ext = "" } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  const known = foreign(ext) ?? foreignNamed(name);
  if (known) return known;
  if (ext === "cfb")
    return new Error("it is protected by a password, or in a format of Office 97–2003. Save a plain copy.");
  if (/^(?:[^\0]\0){2}|^(?:\0[^\0]){2}|^\xff\xfe\0\0|^\0\0\xfe\xff/.test(headOf(bytes)))
    return new Error("it is UTF-32, or UTF-16 with no byte-order mark. Save the file as UTF-8.");
  const what = ext ? `not text but ${ext.toUpperCase()} data` : "not text, as it holds NUL bytes";
  return new Error(`it is ${what}. Give text, Markdown, code, HTML, PDF, DOCX, XLSX, PPTX or EML.`);
}

function headOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, 16_384)).toString("latin1");
}

/**
 * The format to read bytes in. Their signature counts before what their name or Content-Type claims, and with no
 * claim their opening does. Rejects a format that is not read, by its name.
 */
export async function formatOf(bytes: Uint8Array, claimed: Format | null, name = ""): Promise<Format> {
  const head = headOf(bytes).replace(/^\xef\xbb\xbf/, "");
  if (/^\s*%PDF-\d/.test(head)) return "pdf";
  const named = !SHARED_EXTENSION.test(name) && foreignNamed(name);
  if (head.startsWith("PK\x03\x04") && !named) return "office";
  const isBinary = head.includes("\0") && !/^\xff\xfe(?!\0\0)|^\xfe\xff/.test(head);
  if (named || (isBinary && claimed !== "pdf") || /^(?:\{\\rtf|%!PS)/.test(head)) throw await refusal(bytes, name);
  if (claimed) return claimed;
  if (/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b/i.test(head)) return "html";
  // A patch from `git format-patch` opens with "From " and no colon, and stays a diff.
  return MAIL_HEADERS.test(head) && /^(?:from|subject):/im.test(head) ? "email" : "text";
}

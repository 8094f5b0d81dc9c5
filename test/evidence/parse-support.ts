import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { materialExcerpts, readUpload } from "../../src/evidence/material.ts";
import { describeExcerpt } from "../../src/prompts/text.ts";

export const read = (name: string, content: string | Uint8Array) => readUpload(name, Buffer.from(content));

/** A file's passages as a prompt has them, each without the note on its source. */
export async function shown(name: string, content: string | Uint8Array): Promise<string[]> {
  const excerpts = materialExcerpts([await read(name, content)], "2025-01-01T00:00:00.000Z");
  return excerpts.map((excerpt) => describeExcerpt(excerpt).replace(/^.*?under review[^)]*\) ?/, ""));
}

export const prompt = async (name: string, content: string | Uint8Array) => (await shown(name, content)).join(" ");

export function zip(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])), { level: 1 });
}

/** A part's links, as `{ id: "type target" }`. */
export function links(targets: Record<string, string>): string {
  const each = Object.entries(targets).map(([id, link]) => {
    const [type, target] = link.split(" ");
    return `<Relationship Id="${id}" Type="http://schemas.example/${type}" Target="${target}"/>`;
  });
  return `<Relationships>${each.join("")}</Relationships>`;
}

export function docx(body: string, parts: Record<string, string> = {}): Uint8Array {
  return zip({ "word/document.xml": `<w:document><w:body>${body}</w:body></w:document>`, ...parts });
}

export function pdfLine(text: string, y: number, { x = 72, size = 10 } = {}): string {
  return `BT /F1 ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;
}

export const pdfPicture = (width: number, height: number) => `q ${width} 0 0 ${height} 0 100 cm /Scan Do Q\n`;

/** A PDF with a page for each content stream. Its font F1 is Latin, and F2 Korean. Every page has the annotations. */
export function pdf(contents: string | Buffer | string[], { info = "", annotations = "", page = "" } = {}): Buffer {
  const pages = Array.isArray(contents) ? contents : [contents];
  const stream = (entries: string, data: string) =>
    `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${pages.map((_, index) => `${7 + 2 * index} 0 R`).join(" ")}] /Count ${pages.length} >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    `<< /Type /Font /Subtype /Type0 /BaseFont /Batang /Encoding /UniKS-UCS2-H /DescendantFonts [<< /Type /Font
     /Subtype /CIDFontType0 /BaseFont /Batang /CIDSystemInfo << /Registry (Adobe) /Ordering (Korea1) /Supplement 1 >>
     /FontDescriptor << /Type /FontDescriptor /FontName /Batang /Flags 6 >> >>] >>`,
    stream("/Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", "scan"),
    `<< ${info} >>`,
    ...pages.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${8 + 2 * index} 0 R /Annots [${annotations}] ${page}
       /Resources << /Font << /F1 3 0 R /F2 4 0 R >> /XObject << /Scan 5 0 R >> >> >>`,
      stream("/Filter /FlateDecode", deflateSync(content, { level: 1 }).toString("latin1")),
    ]),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 6 0 R >>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + trailer, "latin1");
}

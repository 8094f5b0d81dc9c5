import { unzipSync } from "fflate";
import { Parser } from "htmlparser2";
import { dayOf } from "./date.ts";
import { decode } from "./decode.ts";
import { LIMITS, megabytes, type ParsedText } from "./job.ts";
import { heading, oneLine, paragraphs, superscript, tableRows, titleOf } from "./text.ts";

const PARTS = ["word/document.xml", "word/footnotes.xml", "word/endnotes.xml", "word/styles.xml", "docProps/core.xml"];
/** Tracked deletions, the formatting that a tracked change replaced, and the second copy of a text box. */
const SKIPPED = new Set(["w:del", "w:moveFrom", "w:rPrChange", "w:pPrChange", "mc:Fallback"]);
const CHARACTERS: Record<string, string> = { "w:tab": " ", "w:br": " ", "w:cr": " ", "w:noBreakHyphen": "-" };

interface Visitor {
  open?(name: string, value: string | undefined, attributes: Record<string, string>): void;
  close?(name: string): void;
  text?(text: string, parent: string | undefined): void;
}

export async function parseDocx(bytes: Uint8Array): Promise<ParsedText> {
  const files = unzip(bytes);
  const [body, footnotes = "", endnotes = "", styles = "", core = ""] = await Promise.all(
    PARTS.map((part) => files[part] && decode(files[part], "text")),
  );
  if (!body) throw new Error("it is not a Word document");
  const properties = new Map<string | undefined, string>();
  walk(core, { text: (text, parent) => properties.set(parent, (properties.get(parent) ?? "") + text) });
  const levels = headingLevels(styles);
  return {
    title: titleOf(properties.get("dc:title")),
    date: dayOf(properties.get("dcterms:created")),
    canonical: null,
    text: paragraphs([body, footnotes, endnotes].flatMap((xml) => blocksOf(xml, levels))),
  };
}

function unzip(bytes: Uint8Array): Record<string, Uint8Array | undefined> {
  let size = 0;
  let files: Record<string, Uint8Array>;
  try {
    // fflate never writes past the size that an entry declares.
    files = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!PARTS.includes(name)) return false;
        size += originalSize;
        return size <= LIMITS.inflatedBytes;
      },
    });
  } catch {
    throw new Error("it is damaged, protected by a password, or not a DOCX file");
  }
  if (size > LIMITS.inflatedBytes) throw new Error(`it decompresses to more than ${megabytes(LIMITS.inflatedBytes)}`);
  return files;
}

function walk(xml: string, visitor: Visitor): void {
  const open: string[] = [];
  let skipped = 0;
  const handler: ConstructorParameters<typeof Parser>[0] = {
    onopentag(name, attributes) {
      if (open.push(name) > LIMITS.nesting) throw new Error(`its elements are nested more than ${LIMITS.nesting} deep`);
      if (skipped > 0 || SKIPPED.has(name)) skipped++;
      else visitor.open?.(name, attributes["w:val"], attributes);
    },
    onclosetag(name) {
      open.pop();
      if (skipped > 0) skipped--;
      else visitor.close?.(name);
    },
    ontext(text) {
      if (skipped === 0) visitor.text?.(text, open.at(-1));
    },
  };
  new Parser(handler, { xmlMode: true }).end(xml);
}

/** A style's id depends on Word's language; its name does not. */
function headingLevels(styles: string): Map<string, number> {
  const levels = new Map<string, number>();
  let id = "";
  walk(styles, {
    open(name, value, attributes) {
      if (name === "w:style") id = attributes["w:styleId"] ?? "";
      const level = name === "w:name" && headingLevel(value);
      if (level) levels.set(id, level);
    },
  });
  return levels;
}

function headingLevel(style = ""): number {
  const match = /^(?:title|heading ?(\d))$/i.exec(style);
  return match ? Number(match[1] ?? 1) : 0;
}

function blocksOf(xml: string, levels: Map<string, number>): string[] {
  const blocks: string[] = [];
  // Stacks, because a cell may hold a table and a paragraph a text box.
  const tables: { rows: string[][]; hasHeader: boolean; merged: boolean }[] = [];
  const open: { text: string; level: number }[] = [];
  const runs: { text: string; hidden: boolean; raised: boolean }[] = [];
  const emit = (block: string) => {
    const row = tables.at(-1)?.rows.at(-1);
    if (row?.length) row.push(oneLine(`${row.pop()} ${block}`));
    else blocks.push(block);
  };
  walk(xml, {
    open(name, value) {
      const [table, paragraph, run] = [tables.at(-1), open.at(-1), runs.at(-1)];
      const on = !/^(?:0|false|off)$/.test(value ?? "");
      if (name === "w:tbl") tables.push({ rows: [], hasHeader: false, merged: false });
      else if (name === "w:tr") table?.rows.push([]);
      else if (name === "w:tc") table?.rows.at(-1)?.push("");
      else if (name === "w:p") open.push({ text: "", level: 0 });
      else if (name === "w:r") runs.push({ text: "", hidden: false, raised: false });
      else if (table && name === "w:tblHeader") table.hasHeader ||= on;
      else if (table && name === "w:gridSpan") table.merged = true;
      else if (paragraph && name === "w:pStyle") paragraph.level = levels.get(value ?? "") ?? headingLevel(value);
      else if (run && /^w:(?:vanish|d?strike)$/.test(name)) run.hidden ||= on;
      else if (run && name === "w:vertAlign") run.raised = value === "superscript";
      else if (run) run.text += CHARACTERS[name] ?? "";
    },
    text(text, parent) {
      const run = runs.at(-1);
      if (run && parent === "w:t") run.text += text;
    },
    close(name) {
      const run = name === "w:r" && runs.pop();
      const paragraph = name === "w:p" ? open.pop() : open.at(-1);
      const table = name === "w:tbl" && tables.pop();
      if (run && paragraph && !run.hidden) paragraph.text += run.raised ? superscript(run.text) : run.text;
      if (name === "w:p" && paragraph) {
        const text = oneLine(paragraph.text);
        emit(paragraph.level > 0 && tables.length === 0 ? heading(paragraph.level, text) : text);
      }
      if (table) for (const row of tableRows(table.rows, table.hasHeader && !table.merged)) emit(row);
    },
  });
  return blocks;
}

import { LIMITS, type Reading, type Unread } from "../job.ts";
import { inFont } from "../symbols.ts";
import { checkCells, type Row, tableBlocks } from "../table.ts";
import { heading, oneLine, paragraph, paragraphs, superscript } from "../text.ts";
import type { Archive } from "./archive.ts";
import { graphicBlocks } from "./graphics.ts";
import { builtInFormat, shown } from "./number-format.ts";
import { all, child, childValue, type Element, isOn, isTrue } from "./xml.ts";

const LAST_COLUMN = 16_384;

interface Style {
  format: string;
  font: Element | undefined;
}

interface Workbook {
  archive: Archive;
  strings: Element[];
  styles: Style[];
  countsFrom1904: boolean;
  unread: Unread[];
  /** So far, in all sheets. */
  cells: number;
}

/** Each visible sheet under its name, with the values that its cells show. */
export function readWorkbook(archive: Archive, main: string): Reading {
  const root = archive.xml(main);
  const workbook: Workbook = {
    archive,
    strings: archive.xml(archive.linked(main, "sharedStrings")).children,
    styles: stylesOf(archive.xml(archive.linked(main, "styles"))),
    countsFrom1904: isTrue(child(root, "workbookPr")?.attributes.date1904),
    unread: [],
    cells: 0,
  };
  let characters = 0;
  const blocks = all(root, "sheet").flatMap(({ attributes: { name = "", state = "visible", rel } }) => {
    if (state !== "visible") return [];
    const path = archive.linked(main, rel);
    if (!path || !archive.has(path)) throw new Error(`it is damaged: its sheet "${oneLine(name)}" is missing`);
    const text = paragraphs([...tableBlocks(rowsOf(path, name, workbook)), ...drawingBlocks(path, workbook)]);
    characters += text.length;
    if (characters > LIMITS.characters) throw new Error("its tables are too large. Split it into parts.");
    return text ? [heading(2, oneLine(name)), text] : [];
  });
  return { text: paragraphs(blocks), unread: workbook.unread };
}

function stylesOf(sheet: Element): Style[] {
  const formats = new Map(
    all(child(sheet, "numFmts"), "numFmt").map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  return all(child(sheet, "cellXfs"), "xf").map(({ attributes: { numFmtId, fontId } }) => ({
    format: formats.get(numFmtId) ?? builtInFormat(numFmtId),
    font: child(sheet, "fonts")?.children[Number(fontId ?? 0)],
  }));
}

/** The column and row of a reference such as `B7`, from 0. */
function placeOf(reference: string): { column: number; row: number } {
  const [, letters = "", digits = ""] = /^\$?([A-Z]{0,3})\$?(\d*)/.exec(reference) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { column: column - 1, row: Number(digits) - 1 };
}

function rowsOf(path: string, name: string, workbook: Workbook): Row[] {
  const { archive } = workbook;
  const rows = new Map<number, Row>();
  const hiddenColumns: boolean[] = [];
  const count = (cells: number) => {
    workbook.cells += cells;
    checkCells(workbook.cells);
  };
  checkCells(workbook.cells + archive.count(path, "</v>"));
  let number = -1;
  let hasUncomputed = false;
  const sheet = archive.xml(path, ({ name, attributes, children }) => {
    if (name === "col" && isTrue(attributes.hidden)) {
      for (let at = Number(attributes.min); at <= Math.min(Number(attributes.max), LAST_COLUMN); at++)
        hiddenColumns[at - 1] = true;
    }
    if (name !== "row") return false;
    number = attributes.r ? Number(attributes.r) - 1 : number + 1;
    const row: Row = [];
    let column = -1;
    for (const cell of children) {
      column = cell.attributes.r ? placeOf(cell.attributes.r).column : column + 1;
      const style = workbook.styles[Number(cell.attributes.s ?? 0)];
      // A program that writes formulas may leave their values to the next one that opens the file.
      const isUncomputed = child(cell, "f") !== undefined && !child(cell, "v")?.text && cell.attributes.t !== "str";
      hasUncomputed ||= isUncomputed;
      const text = isUncomputed ? "[formula not computed]" : cellText(cell, style, workbook);
      if (text && !hiddenColumns[column]) row[column] = { text, isHeader: isOn(child(style?.font, "b")) };
    }
    count(row.length);
    // A row that a filter hides is still data, so hidden rows are read.
    if (row.length > 0) rows.set(number, row);
    return true;
  });
  if (hasUncomputed) workbook.unread.push({ kind: "object", name: `formulas in ${oneLine(name)}` });

  const ranges = (elements: Element[]) => elements.map(({ attributes: { ref = "" } }) => ref.split(":").map(placeOf));
  for (const [from, to] of ranges(all(sheet, "mergeCell"))) {
    const cell = from && rows.get(from.row)?.[from.column];
    if (!from || !to || !cell) continue;
    for (let at = from.row; at <= to.row && rows.has(at); at++) {
      const row = rows.get(at) ?? [];
      count(Math.max(1, to.column + 1 - row.length));
      for (let column = from.column; column <= to.column; column++) row[column] = cell;
    }
  }
  const tables = archive.links(path).flatMap((link) => (link.type === "table" ? archive.xml(link.path) : []));
  for (const [from] of ranges([
    ...tables.filter((table) => table.attributes.headerRowCount !== "0"),
    ...all(sheet, "autoFilter"),
  ])) {
    for (const cell of rows.get(from?.row ?? -1) ?? []) if (cell) cell.isHeader = true;
  }
  // One empty row stands for any gap: another table may begin below it.
  return [...rows].flatMap(([at, row]) => (rows.has(at - 1) ? [row] : [[], row]));
}

function cellText(cell: Element, style: Style | undefined, { strings, countsFrom1904 }: Workbook): string {
  const value = child(cell, "v")?.text ?? "";
  const type = cell.attributes.t ?? "n";
  if (type === "inlineStr") return richText(child(cell, "is"), style?.font);
  if (type === "s") return value && richText(strings[Number(value)], style?.font);
  if (!value || isOn(child(style?.font, "strike"))) return "";
  if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
  return oneLine(type === "n" ? shown(value, style?.format ?? "General", countsFrom1904) : value);
}

function richText(string: Element | undefined, cellFont: Element | undefined): string {
  const runs = string?.children.map((run) => {
    const font = child(run, "rPr") ?? cellFont;
    const stored = run.name === "t" ? run.text : run.name === "r" ? (child(run, "t")?.text ?? "") : "";
    if (isOn(child(font, "strike"))) return "";
    const unescaped = stored.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
    const text = inFont(unescaped, childValue(font, "rFont") ?? childValue(font, "name"));
    return childValue(font, "vertAlign") === "superscript" ? superscript(text) : text;
  });
  return oneLine(runs?.join("") ?? "");
}

/** Text boxes and charts, which float above the cells. */
function drawingBlocks(sheet: string, { archive, unread }: Workbook): string[] {
  const path = archive.linked(sheet, "drawing") ?? "";
  return all(archive.xml(path), "p", "chart", "relIds").flatMap((element) =>
    element.name === "p"
      ? paragraph(
          all(element, "t")
            .map(({ text }) => text)
            .join(""),
        )
      : graphicBlocks(element, archive, path, unread),
  );
}

import { LIMITS, type Reading, type Unread } from "../job.ts";
import { numeral } from "../numerals.ts";
import { inFont } from "../symbols.ts";
import { type Row, tableBlocks } from "../table.ts";
import { heading, oneLine, paragraph, paragraphs, superscript, titleOf } from "../text.ts";
import type { Archive } from "./archive.ts";
import { equation } from "./equation.ts";
import { graphicBlocks } from "./graphics.ts";
import { all, child, type Element, isTrue } from "./xml.ts";

const NUMERALS: Record<string, string> = {
  alphaLc: "lowerLetter",
  alphaUc: "upperLetter",
  romanLc: "lowerRoman",
  romanUc: "upperRoman",
};

const roleOf = (shape: Element) => child(shape, "nvSpPr", "nvPr", "ph")?.attributes.type ?? "";

/** Each slide that is shown, under its number and title, with its speaker's notes. */
export function readSlides(archive: Archive, main: string): Reading {
  const list = all(child(archive.xml(main), "sldIdLst"), "sldId");
  if (list.length > LIMITS.pages) throw new Error(`it has more than ${LIMITS.pages} slides`);
  const unread: Unread[] = [];
  const titles: string[] = [];
  const blocks = list.flatMap(({ attributes }, index) => {
    const path = archive.linked(main, attributes.rel);
    if (!path || !archive.has(path)) throw new Error(`it is damaged: slide ${index + 1} is missing`);
    const slide = archive.xml(path);
    if (!isTrue(slide.attributes.show ?? "1")) return [];
    const shapes = shapesIn(child(slide, "cSld", "spTree"));
    const titleShape = shapes.find((shape) => /^(?:title|ctrTitle)$/.test(roleOf(shape)));
    const title = oneLine(linesOf(titleShape).join(" "));
    const body = shapes
      .filter((shape) => shape !== titleShape && !/^(?:sldNum|dt)$/.test(roleOf(shape)))
      .flatMap((shape) => [
        ...(shape.name === "sp" ? linesOf(shape) : all(shape, "tbl").flatMap((table) => tableBlocks(rowsOf(table)))),
        ...all(shape, "chart", "relIds", "oleObj").flatMap((graphic) => graphicBlocks(graphic, archive, path, unread)),
      ])
      .filter(Boolean);
    if (body.length === 0 && all(slide, "blip").length > 0) unread.push({ kind: "slide", name: String(index + 1) });
    const notes = all(archive.xml(archive.linked(path, "notesSlide")), "sp").filter(
      (shape) => roleOf(shape) === "body",
    );
    const said = notes.flatMap(linesOf).join(" ");
    titles.push(title);
    if (!title && body.length === 0 && !said) return [];
    return [heading(2, `Slide ${index + 1}${title && `: ${title}`}`), ...body, said && `Speaker's notes: ${said}`];
  });
  return { text: paragraphs(blocks), unread, ...(titles[0] && { title: titleOf(titles[0]) }) };
}

/** In the order that the file gives, which is the one that a screen reader follows. */
function shapesIn(group: Element | undefined): Element[] {
  return (group?.children ?? [])
    .filter((shape) => !isTrue(child(shape.children[0], "cNvPr")?.attributes.hidden))
    .flatMap((shape) => (shape.name === "grpSp" ? shapesIn(shape) : shape));
}

function linesOf(shape: Element | undefined): string[] {
  const counts: number[] = [];
  return all(child(shape, "txBody"), "p").flatMap((line) => {
    const text = paragraph(line.children.map(runText).join(""));
    if (!text) return [];
    const level = Math.min(Number(child(line, "pPr")?.attributes.lvl) || 0, 8);
    const { type, startAt = "1" } = child(line, "pPr", "buAutoNum")?.attributes ?? {};
    const count = counts[level] ?? 0;
    counts.length = level;
    if (!type) return text;
    counts[level] = count + 1;
    const number = numeral(Number(startAt) + count, NUMERALS[type.slice(0, 7)] ?? "decimal");
    return `${type.endsWith("Both") ? "(" : ""}${number}${type.includes("Paren") ? ")" : "."} ${text}`;
  });
}

function runText(run: Element): string {
  if (run.name === "br") return " ";
  if (run.name === "m") return run.children.map(equation).join("");
  const format = child(run, "rPr");
  if (/^(?:sng|dbl)/.test(format?.attributes.strike ?? "")) return "";
  const font = (name: string) => child(format, name)?.attributes.typeface;
  const text = inFont(child(run, "t")?.text ?? "", font("latin")).replace(/[\uf020-\uf0ff]/g, (code) =>
    inFont(code, font("sym")),
  );
  return Number.parseInt(format?.attributes.baseline ?? "0", 10) > 0 ? superscript(text) : text;
}

function rowsOf(table: Element): Row[] {
  const hasHeader = isTrue(child(table, "tblPr")?.attributes.firstRow);
  const rows: Row[] = [];
  for (const element of all(table, "tr")) {
    const row: Row = [];
    for (const cell of all(element, "tc")) {
      const text = linesOf(cell).join(" ");
      const isBold = all(cell, "r").every((run) => isTrue(child(run, "rPr")?.attributes.b));
      if (isTrue(cell.attributes.hMerge)) row.push(row.at(-1));
      else if (isTrue(cell.attributes.vMerge)) row.push(rows.at(-1)?.[row.length]);
      else row.push({ text, isHeader: isBold || (hasHeader && rows.length === 0) });
    }
    rows.push(row);
  }
  return rows;
}

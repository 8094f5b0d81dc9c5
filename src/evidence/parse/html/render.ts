import { numeral } from "../numerals.ts";
import { placeCells, tableBlocks } from "../table.ts";
import { fenced, heading, oneLine, paragraph, paragraphs, superscript, term } from "../text.ts";
import { withoutStruckLetters } from "./struck.ts";

const TEXT_NODE = 3;
const LONGEST_CELL = 600;
/** Names double a table's length, so a longer one gets them only from a header that the page marks as such. */
const MOST_ROWS_NAMED_UNASKED = 25;
const BLOCK =
  /^(?:p|div|section|article|main|header|footer|aside|blockquote|[uod]l|li|d[td]|figure|figcaption|table|caption|t[rdh]|hr|br|address|details|summary|center|form|fieldset)$/;
const LIST_TYPES: Record<string, string> = { a: "lowerLetter", A: "upperLetter", i: "lowerRoman", I: "upperRoman" };
/** MathML whose parts would run together. */
const FORMULAS = new Map<string, (parts: string[]) => string>([
  ["mfrac", (parts) => ` ${parts.map(term).join("/")} `],
  ["msup", (parts) => parts.map(term).join("^")],
  ["msub", (parts) => parts.map(term).join("_")],
  ["msubsup", ([base = "", ...scripts]) => `${base}_${scripts.map(term).join("^")} `],
  ["msqrt", (parts) => `√(${parts.join("")})`],
  ["mroot", ([base = "", degree = ""]) => ` root${term(degree)}(${base})`],
]);

/** An element's text, in the form that `ParsedText` describes. */
export function render(root: Node): string {
  return paragraphs(blocksOf(root.childNodes));
}

function inline(node: Node): string {
  return oneLine(blocksOf(node.childNodes, true).join(" "));
}

function blocksOf(nodes: Iterable<Node>, isInline = false): string[] {
  const blocks: string[] = [];
  let line = "";
  /** The number of a list's item, until its first text. */
  let label = "";
  const endBlock = (more: string[] = []) => {
    const text = (isInline ? oneLine : paragraph)(withoutStruckLetters(line));
    if (text) blocks.push(label + text);
    if (text) label = "";
    for (const block of more) if (block) blocks.push(block);
    line = "";
  };
  const visit = (node: Node) => {
    const name = node.nodeName.toLowerCase();
    const element = node as Element;
    const formula = FORMULAS.get(name);
    if (node.nodeType === TEXT_NODE) line += node.textContent;
    else if (name === "sup") line += isFootnoteMark(element) ? "" : superscript(inline(node));
    else if (formula) line += formula([...element.children].map((part) => blocksOf([part], true).join(" ")));
    else if (name === "pre") endBlock([(isInline ? oneLine : fenced)(node.textContent ?? "")]);
    else if (/^h[1-6]$/.test(name)) endBlock([isInline ? inline(node) : heading(Number(name[1]), inline(node))]);
    else if (name === "table" && holdsData(element)) endBlock(renderTable(element));
    else {
      if (BLOCK.test(name)) endBlock();
      const labels = name === "ol" ? labelsOf(element) : undefined;
      for (const child of node.childNodes) {
        label = labels?.get(child) ?? label;
        visit(child);
      }
      if (BLOCK.test(name)) endBlock();
      if (labels) label = "";
    }
  };
  for (const child of nodes) visit(child);
  endBlock();
  return blocks;
}

/** A browser computes the numbers that the text may refer to. */
function labelsOf(list: Element): Map<Node, string> {
  const items = [...list.children].filter((item) => item.localName === "li");
  const step = list.hasAttribute("reversed") ? -1 : 1;
  const style = LIST_TYPES[list.getAttribute("type") ?? ""] ?? "decimal";
  let number = (numberIn(list, "start") ?? (step > 0 ? 1 : items.length)) - step;
  return new Map(
    items.map((item) => {
      number = numberIn(item, "value") ?? number + step;
      return [item, `${numeral(number, style)}. `];
    }),
  );
}

function numberIn(element: Element, attribute: string): number | undefined {
  const number = Number.parseInt(element.getAttribute(attribute) ?? "", 10);
  return number >= 0 ? number : undefined;
}

function isFootnoteMark(sup: Element): boolean {
  return sup.querySelector("a") !== null || sup.parentElement?.localName === "a";
}

/** Its own, not those of a table inside it. */
function cellsOf(table: Element): Element[][] {
  const within = (parent: Element, names: RegExp): Element[] =>
    [...parent.children].flatMap((child) =>
      names.test(child.localName) ? child : child.localName === "table" ? [] : within(child, names),
    );
  return within(table, /^tr$/).map((row) => within(row, /^t[dh]$/));
}

/** Older pages and e-mail use tables for their layout. */
function holdsData(table: Element): boolean {
  const rows = cellsOf(table);
  if (rows.length < 2 || rows.every((cells) => cells.length < 2)) return false;
  if ((rows[0] ?? []).filter((cell) => cell.localName === "th").length > 1) return true;
  if (table.querySelector("table") || table.getAttribute("role") === "presentation") return false;
  const long = rows.flat().filter((cell) => oneLine(cell.textContent).length > LONGEST_CELL);
  return long.length === 0 || (rows.length > 3 && rows.every((cells) => cells.length === rows[0]?.length));
}

function renderTable(table: Element): string[] {
  const rows = cellsOf(table).map((cells) =>
    cells.map((cell) => {
      const text = inline(cell);
      const isBold = text !== "" && oneLine(cell.querySelector("b, strong")?.textContent ?? "") === text;
      return {
        text: text || (cell.querySelector("data")?.getAttribute("value") ?? ""),
        isHeader: isBold || cell.localName === "th" || cell.parentElement?.parentElement?.localName === "thead",
        across: Math.min(numberIn(cell, "colspan") || 1, 1000),
        // Zero reaches to the last row.
        down: (numberIn(cell, "rowspan") ?? 1) || Infinity,
      };
    }),
  );
  const mayName = rows.length <= MOST_ROWS_NAMED_UNASKED || table.querySelector("th, thead") !== null;
  const caption = table.querySelector("caption");
  return [caption ? paragraph(inline(caption)) : "", ...tableBlocks(placeCells(rows), mayName)];
}

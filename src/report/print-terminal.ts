import {
  type Block,
  type Field,
  flatten,
  type Inline,
  type Item,
  type Span,
  spansOf,
  styled,
  type Table,
  type TextBlock,
} from "./document.ts";
import { inertCode } from "./inert.ts";
import { paint } from "./paint.ts";
import { cut, type Row, spaces, widthOf, wrap } from "./wrap.ts";

const WIDTH = { least: 24, most: 120, unknown: 80 };
const INDENT = 2;
const GAP = 2;
/** Text that has to wrap in fewer columns than this, or a cell with more lines, is cramped. */
const NARROWEST = 24;
const TALLEST = 4;

/** Only titles and headings start at the margin, so no wrapped text can pass for one. */
export function printTerminal(nested: Block[], options: { color: boolean; width: number }): string {
  const blocks = flatten(nested);
  const width = Math.min(Math.max(options.width || WIDTH.unknown, WIDTH.least), WIDTH.most);
  const isHeading = (block?: Block) => block?.type === "title" || block?.type === "heading";
  return blocks
    .flatMap((block, index) => {
      const rows = isHeading(block) ? layOut(block, width) : hang([], layOut(block, width - INDENT), INDENT);
      return index === 0 || isHeading(blocks[index - 1]) ? rows : [[], ...rows];
    })
    .map((row) => `${paint(row, options.color).trimEnd()}\n`)
    .join("");
}

function layOut(block: TextBlock, width: number): Row[] {
  switch (block.type) {
    case "title":
      return wrap(styled("strong", block.text), width);
    case "heading":
      return wrap(styled("strong", block.text), width).map((row) => [
        ...row,
        spaces(1),
        rule(width - widthOf(row) - 1),
      ]);
    case "subheading":
      return wrap(
        spansOf(block.text).map(({ text }) => styled("strong", text)),
        width,
      );
    case "paragraph":
      return wrap(block.text, width);
    case "quotation":
      return wrap(block.text, width - 2).map((row) => [styled("faint", "│ "), ...row]);
    case "code":
      return inertCode(block.text).flatMap((line) => layOutCode(line, width - 2));
    case "fields":
      return layOutFields(block.fields, width);
    case "list":
      return layOutList(block.items, width);
    case "table":
      return asColumns(block, width) ?? asRecords(block, width);
  }
}

function layOutCode(line: string, width: number): Row[] {
  const row = [styled("plain", line)];
  const pieces = /https?:\/\//i.test(line) ? [row] : cut(row, width);
  return pieces.map((piece, index) => [styled("faint", index ? "┆ " : "│ "), ...piece]);
}

function layOutFields(fields: Field[], width: number): Row[] {
  const indent = Math.max(...fields.map(({ label }) => widthOf(spansOf(label)))) + GAP;
  return fields.flatMap(({ label, lines }) => {
    if (lines.length === 0) return [];
    const name = styled("faint", label);
    if (width - indent >= NARROWEST) return hang(spansOf(name), wrapAll(lines, width - indent), indent);
    return [...wrap(name, width), ...hang([], wrapAll(lines, width - INDENT), INDENT)];
  });
}

function layOutList(items: Item[], width: number): Row[] {
  const markers = items.map(({ marker }) => spansOf(marker ?? "•"));
  const indent = Math.max(...markers.map(widthOf)) + 1;
  const laidOut = items.map(({ blocks }, index) => {
    const rows = flatten(blocks).flatMap((block) => layOut(block, width - indent));
    return hang(markers[index] ?? [], rows, indent);
  });
  return items.some(({ blocks }) => flatten(blocks).length > 1) ? spaced(laidOut) : laidOut.flat();
}

/** Null where columns would be cramped. */
function asColumns({ head, rows }: Table, width: number): Row[] | null {
  const all = [head.map((label): Inline[] => [styled("faint", label)]), ...rows];
  const natural = head.map((_, column) =>
    Math.max(...all.flatMap((row) => (row[column] ?? []).map((line) => widthOf(spansOf(line))))),
  );
  const room = width - GAP * (head.length - 1);
  let cap = room;
  while (cap >= NARROWEST && natural.reduce((sum, size) => sum + Math.min(size, cap), 0) > room) cap--;
  if (cap < NARROWEST) return null;

  const widths = natural.map((size) => Math.min(size, cap));
  const cells = all.map((row) => row.map((cell) => wrapAll(cell, cap)));
  if (cells.flat().some((cell) => cell.length > TALLEST || cell.some((row) => widthOf(row) > cap))) return null;

  const [header = [], ...body] = cells.map((row) =>
    Array.from({ length: Math.max(...row.map((cell) => cell.length)) }, (_, line) =>
      widths.flatMap((size, column) => pad(row[column]?.[line] ?? [], size + GAP)),
    ),
  );
  return [...header, ...(body.some((lines) => lines.length > 1) ? spaced(body) : body.flat())];
}

function asRecords({ head: [kind, ...labels], rows }: Table, width: number): Row[] {
  const records = rows.map(([name = [], ...cells]) => {
    const text = paint(spansOf(name), false);
    // A bare number says little without its column's name.
    const title = /^\d+$/.test(text) ? `${kind} ${text}` : text;
    const filled = labels.map((label, column) => ({ label, lines: cells[column] ?? [] }));
    return [...wrap(styled("strong", title), width), ...hang([], layOutFields(filled, width - INDENT), INDENT)];
  });
  return spaced(records);
}

function wrapAll(lines: Inline[], width: number): Row[] {
  return lines.flatMap((line) => wrap(line, width));
}

/** Indents the rows, with `lead` in the first one's margin. */
function hang(lead: Row, rows: Row[], indent: number): Row[] {
  return rows.map((row, index) => [...pad(index ? [] : lead, indent), ...row]);
}

function pad(row: Row, width: number): Row {
  return [...row, spaces(width - widthOf(row))];
}

function spaced(groups: Row[][]): Row[] {
  return groups.flatMap((rows, index) => (index ? [[], ...rows] : rows));
}

function rule(width: number): Span {
  return styled("faint", "─".repeat(Math.max(0, width)));
}

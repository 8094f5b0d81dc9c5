import { heading, oneLine, paragraphs, superscript } from "./text.ts";

/** A run of text on a PDF page. `transform` ends with its x and y; y grows upwards. */
export interface Piece {
  str: string;
  transform: number[];
  width: number;
  height: number;
}

interface Line {
  text: string;
  y: number;
  size: number;
  right: number;
  /** It has wide gaps, as a table's row does. */
  row: boolean;
}

/** Rebuilds paragraphs, headings and table rows from where a PDF's text stands. */
export function layOut(pages: Piece[][]): string {
  const linesByPage = withoutMargins(pages.map(linesOf));
  const lines = linesByPage.flat();
  const bodySize = commonest(lines.map((line) => [Math.round(line.size), line.text.length]));
  const blocks: Line[] = [];
  let above: Line | undefined;
  for (const page of linesByPage) {
    const leading = commonest(page.map((line, i) => [Math.round((page[i - 1]?.y ?? 0) - line.y), 1]));
    for (const line of page) {
      const block = blocks.at(-1);
      if (block && above && continues(above, line, leading)) block.text = joined(block.text, line.text);
      else blocks.push({ ...line });
      above = line;
    }
  }
  return paragraphs(
    blocks.map(({ text, size }) =>
      size > bodySize * 1.15 && text.length < 150 ? heading(size > bodySize * 1.5 ? 1 : 2, text) : text,
    ),
  );
}

/** Drops page numbers and the repeats of a running head or foot, which would cut sentences in two. */
function withoutMargins(pages: Line[][]): Line[][] {
  const repeats = new Map<string | number, Line[]>();
  for (const [index, page] of pages.entries()) {
    for (const line of new Set([...page.slice(0, 1), ...page.slice(-1)])) {
      // A page number keeps a fixed distance from the page's index.
      const key = /^\d+$/.test(line.text) ? Number(line.text) - index : line.text;
      repeats.set(key, [...(repeats.get(key) ?? []), line]);
    }
  }
  const margins = new Set(
    [...repeats].flatMap(([key, lines]) => (lines.length < 3 ? [] : lines.slice(typeof key === "number" ? 0 : 1))),
  );
  return pages.map((page) => page.filter((line) => !margins.has(line)));
}

function linesOf(pieces: Piece[]): Line[] {
  const lines: Line[] = [];
  let space = "";
  for (const { str, transform, width, height } of pieces) {
    if (!str.trim()) {
      space ||= str && " ";
      continue;
    }
    const [x = 0, y = 0] = transform.slice(4);
    const line = lines.at(-1);
    if (line && Math.abs(line.y - y) < Math.max(line.size, height) * 0.7) {
      const gap = (x - line.right) / line.size;
      const cell = gap > 1.5 && line.text.length > 0 && !/^(?:[^\p{L}\p{N}]|\d+[.)])$/u.test(line.text);
      const raised = height < line.size * 0.85 && y > line.y + line.size * 0.15;
      line.text += (cell ? " | " : gap > 0.2 ? " " : space) + (raised ? superscript(str) : str);
      line.row ||= cell;
      line.right = x + width;
      if (height > line.size) Object.assign(line, { size: height, y });
    } else {
      lines.push({ text: str, y, size: height, right: x + width, row: false });
    }
    space = "";
  }
  return lines.map((line) => ({ ...line, text: oneLine(line.text) }));
}

function continues(above: Line, line: Line, leading: number): boolean {
  if (above.row || line.row || Math.abs(above.size - line.size) > 1 || /^[•▪◦●]/.test(line.text)) return false;
  const drop = above.y - line.y;
  // The top of the next column or page carries on an unfinished sentence.
  if (drop <= 0) return !/[.!?:]$/.test(above.text);
  return drop <= Math.min(Math.max(leading * 1.2, line.size * 1.3), line.size * 2.5);
}

/** A hyphen at a line's end stays: it may belong to the word. */
function joined(start: string, rest: string): string {
  return /\p{L}-$/u.test(start.slice(-2)) ? start + rest : `${start} ${rest}`;
}

function commonest(weighted: [value: number, weight: number][]): number {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) if (value > 0) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 0;
}

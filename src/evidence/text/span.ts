/** A stretch of a text, by offsets. Passages are cut by offsets alone, which keeps them word for word. */
export interface Span {
  start: number;
  end: number;
}

export interface Line extends Span {
  text: string;
}

/** A piece of a document that can be cited. */
export interface Piece {
  text: string;
  /** The headings, lead-ins, column names or declarations that it stands under. They help to rank it. */
  heading: string;
  /** The first row of the table that it is cut from, if it lacks that row. */
  columns?: string;
  /** Its lines in code, a table or a diff. `path` is null when they are the document's own. */
  range: { path: string | null; first: number; last: number } | null;
  /** It opens a section, starts a paragraph, starts a list item or rows of a table, or goes on with the piece before. */
  role: "opening" | "paragraph" | "item" | "continuation";
}

/** A piece with its place in its source. */
export interface Passage extends Piece {
  position: number;
  /** The position of its section's first passage. */
  section: number;
}

export function linesOf(text: string): Line[] {
  let start = 0;
  return text.split("\n").map((line) => {
    const span = { start, end: start + line.length, text: line };
    start = span.end + 1;
    return span;
  });
}

export function isBlank(line: Line): boolean {
  return !/\S/.test(line.text);
}

/** Where to cut something too long, best first. */
const JOINTS = [/[.;:!?]\s*\n/g, /\n/g, /[;:,]\s|[、，；]/g, /\s/g];

/** Trims a span and cuts it into pieces of at most `longest` characters. A blank span gives none. */
export function bounded(text: string, span: Span, longest: number): Span[] {
  const pieces: Span[] = [];
  let { start } = span;
  while (start < span.end) {
    const window = text.slice(start, Math.min(span.end, start + longest));
    const indent = window.length - window.trimStart().length;
    if (indent > 0) {
      start += indent;
      continue;
    }
    const piece = start + longest >= span.end ? window : window.slice(0, lastJoint(window));
    pieces.push({ start, end: start + piece.trimEnd().length });
    start += piece.length;
  }
  return pieces;
}

function lastJoint(window: string): number {
  for (const joint of JOINTS) {
    const last = [...window.matchAll(joint)].at(-1);
    if (last && last.index > window.length / 3) return last.index + last[0].length;
  }
  const endsInHalfACharacter = /[\ud800-\udbff]$/.test(window);
  return window.length - Number(endsInHalfACharacter);
}

import { oneLine, superscript } from "../text.ts";

/** A run of text on a page. `y` is its baseline, from the top. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  font?: string;
  /** It stands for a whole table, and has no text of its own. */
  grid?: Grid;
  /** Its cells do not line up under its first row, so they get no names from it. */
  isIrregular?: boolean;
}

/** The lines of each cell, by row and column. A merged cell is one array in each place that it covers. */
export type Grid = (Piece[] | undefined)[][];

/** A gap of more than this many times the font's size parts two cells of a table. */
const CELL_GAP = 1.2;
/** Holds the place of a letter that is struck out, so that its line stays whole. */
export const STRUCK = "\uffff";
export const LIST_MARK = /^(?:[•▪◦●○■□※–-]|\(?(?:\d{1,3}(?:\.\d+)*|\p{L}|[ivx]+)[.)]|[①-⑳])(?= |$)/u;
const CLAUSE_NUMBER = /^\d\d?(?:\.\d\d?)+$/;
const RIGHT_TO_LEFT = /[\p{Script=Hebrew}\p{Script=Arabic}]/u;

export function onOneLine(a: Piece, b: Piece): boolean {
  return Math.abs(a.y - b.y) < Math.max(a.size, b.size) * 0.7;
}

/** Joins pieces into lines, but not across a wide gap. */
export function fragmentsOf(pieces: Piece[]): Piece[] {
  const fragments: Piece[] = [];
  let previous: Piece | undefined;
  let [space, wasRaised] = ["", false];
  for (const piece of pieces) {
    if (!piece.text.trim()) {
      space ||= piece.text && " ";
      continue;
    }
    // Some programs make bold by printing the same text again, a little aside.
    const shift = previous ? Math.abs(piece.left - previous.left) + Math.abs(piece.y - previous.y) : 0;
    if (piece.text === previous?.text && shift < piece.size / 8) continue;
    previous = piece;
    const last = fragments.at(-1);
    if (last && goesOn(last, piece, fragments.at(-2))) {
      const isRaised = piece.size < last.size * 0.85 && piece.y < last.y - last.size * 0.15;
      const isApart = piece.left - last.right > last.size / 5 || piece.right < last.left;
      last.text += (isApart ? " " : space) + (isRaised && !wasRaised ? superscript(piece.text) : piece.text);
      last.right = piece.right;
      wasRaised = isRaised;
      if (piece.size > last.size) Object.assign(last, { size: piece.size, y: piece.y });
    } else {
      fragments.push({ ...piece });
      wasRaised = false;
    }
    space = "";
  }
  // A soft hyphen shows at a line's end.
  return fragments
    .map((each) => ({ ...each, text: oneLine(each.text.replaceAll(STRUCK, "").replace(/\u00ad\s*$/, "-")) }))
    .filter(({ text }) => text);
}

function goesOn(last: Piece, piece: Piece, before: Piece | undefined): boolean {
  if (!onOneLine(last, piece)) return false;
  const gap = (piece.left - last.right) / last.size;
  if (gap < -1) return RIGHT_TO_LEFT.test(last.text + piece.text);
  // A bullet or clause number belongs to its text, and a currency sign to its amount, however far off they are set.
  const isMark = () =>
    LIST_MARK.exec(last.text)?.[0] === last.text || (CLAUSE_NUMBER.test(last.text) && /^\p{L}/u.test(piece.text));
  const opensLine = !before || before.y < last.y - last.size / 2;
  const areFigures = /\d$/.test(last.text) && /^\d/.test(piece.text);
  return (
    gap <= (areFigures ? CELL_GAP / 2 : CELL_GAP) || /^\p{Sc}$/u.test(last.text) || (opensLine && gap < 4 && isMark())
  );
}

export function commonest<Value = number>(weighted: [value: Value, weight: number][]): Value | 0 {
  const totals = new Map<Value, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

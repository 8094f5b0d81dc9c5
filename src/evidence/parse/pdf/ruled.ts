import type { Drawing, Rule } from "./drawing.ts";
import { fragmentsOf, onOneLine, type Piece } from "./fragments.ts";

/** Lines that are nearer than this are one line, or meet. */
const NEAR = 4;
/** More than this is a chart or a map. */
const MOST_RULES = 400;

/** A page's fragments, with each table that is drawn with lines as one of them, which holds its cells. */
export function withRuledTables(pieces: Piece[], drawing: Drawing): Piece[] {
  const [level, upright] = [joined(drawing.level), joined(drawing.upright)];
  const tables = new Map<Piece, Piece>();
  for (const frame of level.length + upright.length > MOST_RULES ? [] : framesOf(level, upright)) {
    const { inside, grid } = fill(
      frame,
      pieces.filter((piece) => !tables.has(piece)),
    );
    const first = inside.find(({ text }) => text.trim());
    if (!first || !isTable(grid)) continue;
    const table = { ...first, text: "", grid };
    for (const piece of inside) tables.set(piece, table);
  }
  const runs: Piece[][] = [[]];
  for (const piece of new Set(pieces.map((each) => tables.get(each) ?? each))) {
    if (piece.grid) runs.push([piece], []);
    else runs.at(-1)?.push(piece);
  }
  return runs.flatMap((run) => (run[0]?.grid ? run : fragmentsOf(run)));
}

/** A table's lines are often drawn cell by cell, and twice. */
function joined(rules: Rule[]): Rule[] {
  let at = -Infinity;
  const snapped = rules
    .toSorted((a, b) => a.at - b.at)
    .map((rule) => {
      if (rule.at - at > NEAR) at = rule.at;
      return { ...rule, at };
    });
  const whole: Rule[] = [];
  for (const rule of snapped.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = whole.at(-1);
    if (last?.at === rule.at && rule.from < last.to + NEAR) last.to = Math.max(last.to, rule.to);
    else whole.push(rule);
  }
  return whole;
}

const reaches = (rule: Rule, place: number) => rule.from - NEAR < place && place < rule.to + NEAR;
const meet = (a: Rule, b: Rule) => reaches(a, b.at) && reaches(b, a.at);

type Cells = Piece[][][];
type Frame = [level: Rule[], upright: Rule[]];

/** The sets of lines that hang together, the smallest first, as one may frame another. */
function framesOf(level: Rule[], upright: Rule[]): Frame[] {
  const frames: Frame[] = [];
  const left = new Set(level);
  for (const start of left) {
    const [levels, uprights] = [new Set([start]), new Set<Rule>()];
    for (const rule of levels) {
      left.delete(rule);
      for (const other of upright.filter((each) => !uprights.has(each) && meet(rule, each))) {
        uprights.add(other);
        for (const each of left) if (meet(each, other)) levels.add(each);
      }
    }
    if (uprights.size > 0) frames.push([[...levels], [...uprights]]);
  }
  const height = ([levels]: Frame) => Math.max(...levels.map(({ at }) => at)) - Math.min(...levels.map(({ at }) => at));
  return frames.sort((a, b) => height(a) - height(b));
}

/** Where the lines stand, and where the crossing ones end: a table may have no outer border. */
function edgesOf(rules: Rule[], crossing: Rule[]): number[] {
  const ends = [Math.min(...crossing.map(({ from }) => from)), Math.max(...crossing.map(({ to }) => to))];
  const places = [...new Set(rules.map(({ at }) => at))];
  return [...places, ...ends.filter((end) => places.every((at) => Math.abs(at - end) > NEAR * 2))].sort(
    (a, b) => a - b,
  );
}

function fill([level, upright]: Frame, pieces: Piece[]): { inside: Piece[]; grid: Cells } {
  const [xs, ys] = [edgesOf(upright, level), edgesOf(level, upright)];
  const isDrawn = (rules: Rule[], at = 0, from = 0, to = 0) =>
    rules.some((rule) => rule.at === at && rule.from < (from + to) / 2 && rule.to > (from + to) / 2);
  const grid: Cells = [];
  for (let top = 0; top < ys.length - 1; top++) {
    const row: Piece[][] = [];
    for (let left = 0; left < xs.length - 1; left++) {
      // Where no line parts two places, they are one merged cell.
      const before = isDrawn(upright, xs[left], ys[top], ys[top + 1]) ? undefined : row.at(-1);
      const above = isDrawn(level, ys[top], xs[left], xs[left + 1]) ? undefined : grid.at(-1)?.[left];
      row.push(before ?? above ?? []);
    }
    grid.push(row);
  }
  const inside = pieces.filter((piece) => {
    const row = grid[ys.findLastIndex((y) => y < piece.y - piece.size / 3)];
    return row?.[xs.findLastIndex((x) => x < (piece.left + piece.right) / 2)]?.push(piece);
  });
  for (const cell of new Set(grid.flat())) cell.push(...fragmentsOf(cell.splice(0)));
  return { inside, grid };
}

/** Not a box around text, nor a table that draws only some of its lines, so that one cell would hold several values. */
function isTable(grid: Cells): boolean {
  const rows = grid.map((row) => [...new Set(row)].filter((cell) => cell.length > 0));
  const cells = [...new Set(rows.flat())];
  const holdsColumns = (cell: Piece[]) =>
    cell.some((line, index) => index > 0 && onOneLine(line, cell[index - 1] ?? line));
  const holdsRows = (cell: Piece[]) =>
    cell.filter(({ text }) => /^\P{L}*\d\P{L}*$/u.test(text)).length > 1 || cell.length > 30;
  const crowded = cells.filter((cell) => holdsColumns(cell) || holdsRows(cell));
  return rows.filter((row) => row.length > 1).length > 1 && crowded.length <= cells.length / 20;
}

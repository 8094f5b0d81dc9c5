import type { Drawing, Rule } from "./drawing.ts";
import { type Piece, STRUCK } from "./fragments.ts";

/** How far above the baseline a line strikes text out, in times its font's size. */
const HEIGHT = { least: 0.15, most: 0.5 };
const USUAL_WIDTH = 500;

function crosses({ at, from, to }: Rule, { left, right, y, size }: Piece): boolean {
  return from < right && to > left && y - at > size * HEIGHT.least && y - at < size * HEIGHT.most;
}

/** The middle of each letter. Justified text is stretched at its spaces. */
function middlesOf({ text, left, right, size, font }: Piece, widths: Map<string, number>): number[] {
  const letters = [...text];
  const natural = letters.map((letter) => ((widths.get(`${font} ${letter}`) ?? USUAL_WIDTH) * size) / 1000);
  const spare = right - left - natural.reduce((sum, width) => sum + width, 0);
  const spaces = letters.filter((letter) => letter === " ").length;
  let x = left;
  return natural.map((width, index) => {
    const step = width + (spaces === 0 ? spare / letters.length : letters[index] === " " ? spare / spaces : 0);
    x += step;
    return x - step / 2;
  });
}

/** Blanks the letters that a line is drawn through. A line that runs on past the text belongs to a table or a chart. */
export function withoutStruck(runs: Piece[], { level, glyphs }: Drawing): Piece[] {
  const strikes = level.filter((rule) => {
    const crossed = runs.filter((run) => run.text.trim() && crosses(rule, run));
    const covered = crossed.reduce((sum, run) => sum + Math.min(run.right, rule.to) - Math.max(run.left, rule.from), 0);
    return (
      covered > (rule.to - rule.from) / 2 &&
      crossed.some(({ left, size }) => rule.from > left - size) &&
      crossed.some(({ right, size }) => rule.to < right + size)
    );
  });
  if (strikes.length === 0) return runs;
  const widths = new Map<string, number>();
  for (const { font, shown } of glyphs)
    for (const glyph of shown) if (typeof glyph === "object") widths.set(`${font} ${glyph.unicode}`, glyph.width);
  return runs.map((run) => {
    const through = strikes.filter((rule) => crosses(rule, run));
    if (through.length === 0) return run;
    const isStruck = middlesOf(run, widths).map((x) => through.some(({ from, to }) => from < x && x < to));
    return {
      ...run,
      text: [...run.text].map((letter, at) => (isStruck[at] && letter !== " " ? STRUCK : letter)).join(""),
    };
  });
}

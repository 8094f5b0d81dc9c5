import { stretchesOf } from "./declarations.ts";
import { bounded, isBlank, type Line, linesOf, type Piece } from "./span.ts";

/** Code says less in a character than prose does, and a cut function misleads. */
export const LONGEST_RANGE = 1000;

/** A line with the numbers that it is cited by. Lines with none, such as a diff's headers, take their neighbours'. */
export interface NumberedLine extends Line {
  number: number | null;
}

/** Each function is a section, and so is what stands between two of them. */
export function codePassages(text: string): Piece[] {
  const lines = numberedLines(text);
  return stretchesOf(lines).flatMap(({ from, to, names }) =>
    rangePassages(text, lines.slice(from, to), { longest: LONGEST_RANGE, path: null, heading: names.join(".") }).map(
      (piece, index): Piece => ({
        ...piece,
        role: index === 0 ? "opening" : names.length > 0 ? "continuation" : "paragraph",
      }),
    ),
  );
}

function numberedLines(text: string): NumberedLine[] {
  return linesOf(text).map((line, index) => ({ ...line, number: index + 1 }));
}

/** Cuts lines into ranges that cover them in order, at a blank line where one is near. */
export function rangePassages(
  text: string,
  lines: NumberedLine[],
  { longest, path, heading }: { longest: number; path: string | null; heading: string },
): Piece[] {
  const passages: Piece[] = [];
  for (let from = 0; from < lines.length; ) {
    const to = endOfRange(lines, from, longest);
    const filled = lines.slice(from, to).filter((line) => !isBlank(line));
    from = to;
    const [head, tail] = [filled[0], filled.at(-1)];
    if (!head || !tail) continue;
    const numbers = filled.flatMap((line) => line.number ?? []);
    const range = numbers.length > 0 ? { path, first: Math.min(...numbers), last: Math.max(...numbers) } : null;
    const whole = { start: head.start, end: tail.end };
    for (const { start, end } of whole.end - whole.start > longest ? bounded(text, whole, longest) : [whole]) {
      passages.push({ text: text.slice(start, end), heading, range, role: "paragraph" });
    }
  }
  return passages;
}

function endOfRange(lines: NumberedLine[], from: number, longest: number): number {
  const start = lines[from]?.start ?? 0;
  let best = { index: 0, indent: Infinity };
  for (let index = from + 1; index < lines.length; index++) {
    const [above, line] = [lines[index - 1], lines[index]];
    if (!above || !line) break;
    // The least indented line after a gap is the likeliest start of a declaration.
    const indent = line.text.search(/\S/);
    if (isBlank(above) && indent >= 0 && indent <= best.indent && line.start - start > longest / 4) {
      best = { index, indent };
    }
    if (line.end - start > longest) return best.index || index;
  }
  return lines.length;
}

import { LONGEST_RANGE, type NumberedLine, rangePassages } from "./code.ts";
import { prosePassages } from "./prose.ts";
import { linesOf, type Piece } from "./span.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const NO_FILE = "/dev/null";

export function isDiff(text: string): boolean {
  return /^diff --git |^--- .+\n\+\+\+ .+\n@@ -\d/m.test(text);
}

/** A hunk with the headers above it, or the headers of a file that has no hunk, or text between files. */
interface Part {
  kind: "text" | "header" | "hunk";
  path: string | null;
  lines: NumberedLine[];
}

/** Cuts a unified diff into ranges of its hunks, numbered as in the new file (the old one, if it was deleted). */
export function diffPassages(text: string): Piece[] {
  return partsOf(text).flatMap(({ kind, path, lines }) =>
    kind === "text"
      ? prosePassages(text.slice(lines[0]?.start, lines.at(-1)?.end))
      : rangePassages(text, lines, { longest: LONGEST_RANGE, path, heading: path ?? "" }),
  );
}

/** Each added or removed line, with its file and the number that it is cited by. */
export function changedLines(text: string): { path: string; number: number; text: string; added: boolean }[] {
  return partsOf(text).flatMap(({ path, lines }) =>
    lines.flatMap(({ text, number }) =>
      path && number && /^[-+]/.test(text) ? { path, number, text: text.slice(1), added: text[0] === "+" } : [],
    ),
  );
}

function partsOf(text: string): Part[] {
  const lines = linesOf(text);
  let part: Part = { kind: "text", path: null, lines: [] };
  const parts = [part];
  const begin = (kind: Part["kind"], path: string | null): Part => {
    const next = { kind, path, lines: [] };
    parts.push(next);
    return next;
  };
  let file = { path: null as string | null, deleted: false };
  let hunk = { oldLeft: 0, newLeft: 0, next: 0, last: 0 };

  for (const [index, line] of lines.entries()) {
    const sign = line.text[0] ?? " ";
    const header = HUNK.exec(line.text);
    const below = lines[index + 1]?.text ?? "";
    let number: number | null = null;
    // Counting tells a removed "-- comment" from the header of the next file.
    if (hunk.oldLeft + hunk.newLeft > 0 && " +-".includes(sign)) {
      number = Math.max(1, Math.min(hunk.next, hunk.last));
      if (sign !== "+") hunk.oldLeft--;
      if (sign !== "-") hunk.newLeft--;
      if (sign !== "-" || file.deleted) hunk.next++;
    } else if (header && file.path) {
      const [oldStart = 1, oldLeft = 1, newStart = 1, newLeft = 1] = header.slice(1).map((part) => Number(part ?? 1));
      const [next, count] = file.deleted ? [oldStart, oldLeft] : [newStart, newLeft];
      hunk = { oldLeft, newLeft, next, last: next + Math.max(count, 1) - 1 };
      if (part.kind !== "header") part = begin("hunk", file.path);
      part.kind = "hunk";
    } else if (line.text.startsWith("diff ")) {
      hunk = { ...hunk, oldLeft: 0, newLeft: 0 };
      part = begin("header", null);
    } else if (line.text.startsWith("--- ") && below.startsWith("+++ ")) {
      if (part.kind !== "header") part = begin("header", null);
      file = fileOf(pathOf(line.text), pathOf(below), part.lines[0]?.text.startsWith("diff --git ") ?? false);
      part.path = file.path;
    } else if (part.kind === "hunk" && sign !== "\\") {
      part = begin("text", null);
    }
    part.lines.push({ ...line, number });
  }
  return parts.filter(({ lines }) => lines.length > 0);
}

function fileOf(before: string, after: string, git: boolean): { path: string; deleted: boolean } {
  const deleted = after === NO_FILE;
  const path = deleted ? before : after;
  // Equal paths have no prefix, even in a folder named "b". Git's other prefixes come from diff.mnemonicPrefix.
  return { path: before === after ? path : path.replace(git ? /^[abciow]\// : /^[ab]\//, ""), deleted };
}

/** Git quotes a path that is not ASCII, and writes its bytes in octal. */
function pathOf(header: string): string {
  const path = header.slice(4).split("\t")[0] ?? "";
  if (!path.startsWith('"')) return path.trim();
  return path.slice(1, -1).replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal?: string, escaped?: string) => {
    const bytes = octal?.match(/\d+/g)?.map((byte) => Number.parseInt(byte, 8));
    return bytes ? Buffer.from(bytes).toString().normalize() : (escaped ?? "");
  });
}

import { type Found, isStandIn } from "./found.ts";

const HEADER = /(?<=^|[,;\t|]) ?"?(?:password|passphrase|secret|api[ _]?key|비밀번호)"? ?(?=[,;\t|]|$)/gim;
const LONGEST_ROW = 2000;

function cellsOf(row: string, mark: string): { start: number; value: string }[] {
  const cell = new RegExp(`(?<=^|[${mark}]) *(?:"(?<quoted>(?:[^"]|"")*)"|(?<bare>[^${mark}]*))`, "dg");
  return [...row.matchAll(cell)].map(({ groups, indices }) => ({
    start: (indices?.groups?.quoted ?? indices?.groups?.bare)?.[0] ?? 0,
    value: groups?.quoted ?? groups?.bare?.trimEnd() ?? "",
  }));
}

/** The cells below a table's column that is headed "Password" or the like. */
export function secretColumns(text: string): Found[] {
  const found: Found[] = [];
  for (const { index, 0: name } of text.matchAll(HEADER)) {
    const before = text.slice(Math.max(0, index - LONGEST_ROW), index);
    const from = index - (before.length - before.lastIndexOf("\n") - 1);
    const header = text.slice(from, from + LONGEST_ROW).split("\n", 1)[0] ?? "";
    const mark = /[|\t;,]/.exec(text.charAt(index - 1) + text.charAt(index + name.length))?.[0];
    if (!mark || (found.at(-1)?.end ?? 0) > index || /[=(){}]|[,;.]$/.test(header)) continue;
    const names = cellsOf(header, mark);
    const column = names.findLastIndex(({ start }) => start < index + name.length - from);
    for (let start = from + header.length + 1; start < text.length; ) {
      const end = text.indexOf("\n", start);
      const row = text.slice(start, end < 0 ? undefined : end);
      const cells = row.length > LONGEST_ROW ? [] : cellsOf(row, mark);
      const cell = cells[column];
      if (cells.length !== names.length || !cell) break;
      if (/^(?=.*\w)\S{4,}$/.test(cell.value) && !isStandIn(cell.value))
        found.push({ start: start + cell.start, end: start + cell.start + cell.value.length, kind: "password" });
      start += row.length + 1;
    }
  }
  return found;
}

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
  let [from, lineEnd] = [0, -1];
  for (const { index, 0: name } of text.matchAll(HEADER)) {
    if (index > lineEnd) {
      const next = text.indexOf("\n", index);
      [from, lineEnd] = [text.lastIndexOf("\n", index) + 1, next < 0 ? text.length : next];
    }
    if (lineEnd - from > LONGEST_ROW) continue;
    const header = text.slice(from, lineEnd);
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

import { type Found, isStandIn } from "./found.ts";
import { kindNamed, NAME_HINT } from "./names.ts";

const ENDS_A_CELL = new RegExp(`(?:${NAME_HINT})\\w{0,20}["*\` ]{0,80}(?=[,;\\t|]|$)`, "gim");
/** Bars and tabs first, as their cells may hold the others. */
const CELLS = ["|", "\t", ";", ","].map((mark) => ({
  mark,
  pattern: new RegExp(
    ` *(?:"(?<quoted>(?:[^"]|""){0,10000})" *(?=[${mark}\\n]|$)|(?<bare>[^${mark}\\n]*(?:(?<=\\\\)\\|[^${mark}\\n]*){0,100}))`,
    "dy",
  ),
}));
const LONGEST_HEADER = 10_000;

type Cut = (typeof CELLS)[number];

function rowAt(text: string, from: number, { mark, pattern }: Cut) {
  const cells: { start: number; value: string }[] = [];
  for (let end = from - 1; ; ) {
    pattern.lastIndex = end + 1;
    const { groups, indices } = pattern.exec(text) ?? {};
    const [start = from] = indices?.groups?.quoted ?? indices?.groups?.bare ?? [];
    cells.push({ start, value: groups?.quoted ?? groups?.bare?.trimEnd() ?? "" });
    end = pattern.lastIndex;
    if (text[end] !== mark) return { cells, next: end + 1 };
  }
}

/** A line's cut, and the kind of secret in each column, if it is the header of a table that has some. */
function headerOf(line: string, isTable: boolean) {
  for (const cut of CELLS) {
    // Outside a table's file, commas may be those of a sentence or a program.
    const isSure = isTable || /[|\t]/.test(cut.mark);
    if (!line.includes(cut.mark) || (!isSure && /[=(){}]|[,;.]$/.test(line))) continue;
    const names = rowAt(line, 0, cut).cells.map(({ value }) => value.replace(/[*`]/g, ""));
    const form = isSure ? /^(?:[^\s,;:]+ ){0,2}[^\s,;:]+$/ : /^(?:api )?[^\s,;:]+$/i;
    const kinds = names.map((name) => (form.test(name) ? kindNamed(name) : undefined));
    if (kinds.some(Boolean) && names.filter(Boolean).length > 1) return { cut, kinds };
  }
  return undefined;
}

/** The cells below a column that is headed "Password" or the like. With `isTable`, the whole text is rows. */
export function secretColumns(text: string, isTable: boolean): Found[] {
  const found: Found[] = [];
  let done = 0;
  for (const { index } of text.matchAll(ENDS_A_CELL)) {
    if (index < done) continue;
    done = text.indexOf("\n", index) + 1 || text.length;
    const line = text.slice(text.lastIndexOf("\n", index) + 1, done).trimEnd();
    const header = line.length <= LONGEST_HEADER && headerOf(line, isTable);
    while (header && done < text.length) {
      const { cells, next } = rowAt(text, done, header.cut);
      if (!isTable && cells.length !== header.kinds.length) break;
      for (const [column, { start, value }] of cells.entries()) {
        const kind = header.kinds[column];
        const form = isTable && kind === "password" ? /^.{4,}$/ : /^\S{4,}$/;
        if (kind && form.test(value) && /[\p{L}\d]/u.test(value) && !isStandIn(value))
          found.push({ start, end: start + value.length, kind });
      }
      done = next;
    }
  }
  return found;
}

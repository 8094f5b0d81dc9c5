import type { Span } from "./span.ts";

const LONGEST_COLUMNS = 1000;
/** As the readers of other formats write a row: every cell but the first has its column's name. */
const NAMED_ROW = /^[^|\n].*? \| [^|\n]+?: /;
/** The line under a Markdown table's header. */
const RULE = /^ *\|? *:?-+:? *\|[ :|-]*$/;

/**
 * For each block of a table, what says whose its values are: the table's first row, or the first cell of a row that
 * names its own columns. Null for any other block.
 */
export function tableHeads(text: string, blocks: (Span & { kind: string })[]): (string | null)[] {
  let head: string | null = null;
  let isMarkdown = false;
  return blocks.map(({ start, end, kind }, index) => {
    const [line = "", below = ""] = text.slice(start, Math.min(end + 100, start + LONGEST_COLUMNS)).split("\n", 2);
    const follows = head !== null && blocks[index - 1]?.end === start - 1;
    if (kind === "code" || kind === "heading") head = null;
    else if (follows && (isMarkdown || kind === "row" || line.startsWith("|"))) return head;
    else {
      isMarkdown = RULE.test(below);
      if (!isMarkdown && NAMED_ROW.test(line)) head = line.slice(0, line.indexOf(" | "));
      else head = isMarkdown || kind === "row" || line.startsWith("|") ? line.trim() : null;
    }
    return head;
  });
}

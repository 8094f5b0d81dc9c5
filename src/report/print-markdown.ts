import {
  type Block,
  type Field,
  flatten,
  type Inline,
  type Item,
  joined,
  type Span,
  spansOf,
  styled,
  type TextBlock,
} from "./document.ts";
import { inertCode } from "./inert.ts";

/** Text that a code span can hold anywhere, even in a table. */
const CODE_SAFE = /[^\s`|\\]+|[`|\\]/g;
/** Some renderers link these after undoing every escape, so only a code span keeps them text. */
const AUTOLINK = /\/\/|www\.|@/i;
/** Renderers that link a bare domain know it by these endings. */
const DOMAIN_END =
  /(?<=\S)\.(?=(?:\p{L}{2}|biz|com|edu|gov|net|org|pro|web|xxx|aero|asia|coop|info|museum|name|shop)(?![\p{L}\d])|xn--)/u;
/** `[1]` is harmless unless it goes on to be a link or a definition, and `_` unless it could end an emphasis. */
const SIGNS = /\[\d[\d–, ]*\](?![(:])|[\\`*[\]<>|~#$]|&(?=#?\w+;)|_(?![a-z\d])/u;
const MARKUP = new RegExp(`${SIGNS.source}|${DOMAIN_END.source}`, "giu");
const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", "`": "&#96;" };

/** CommonMark with GitHub's tables, and no HTML. */
export function printMarkdown(blocks: Block[]): string {
  return `${printBlocks(blocks)}\n`;
}

function printBlocks(blocks: Block[]): string {
  return flatten(blocks).map(printBlock).join("\n\n");
}

function printBlock(block: TextBlock): string {
  switch (block.type) {
    case "title":
      return `${printLine(block.text)}\n${"=".repeat(Math.max(3, block.text.length))}`;
    case "heading":
      return `## ${printLine(block.text)}`;
    case "subheading":
      return printLine([styled("sign", "### "), block.text]);
    case "paragraph":
      return printLine(block.text);
    case "quotation":
      return `> ${printLine(block.text)}`;
    case "code": {
      const code = inertCode(block.text).join("\n");
      const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = "`".repeat(longest + 1);
      return `${fence}\n${code}\n${fence}`;
    }
    case "fields":
      return block.fields.map(printField).join("\n");
    case "list":
      return block.items.map(printItem).join(block.items.some(({ blocks }) => blocks.length > 1) ? "\n\n" : "\n");
    case "table": {
      const body = block.rows.map((row) => row.map((cell) => printLine(joined(cell, " · "), true)));
      const rows = [block.head.map((name) => printLine(name)), block.head.map(() => "---"), ...body];
      return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
    }
  }
}

function printField({ label, lines }: Field): string {
  const [first = null, ...rest] = lines;
  const lead = `- ${printLine([styled("strong", `${label}:`), " ", first])}`;
  return [lead, ...rest.map((line) => `  ${printLine(line)}`)].join("  \n");
}

function printItem({ marker, blocks }: Item): string {
  const [first, ...rest] = flatten(blocks);
  const bullet = marker && /^\d+\.$/.test(marker) ? marker : "-";
  const lead = marker && bullet === "-" ? styled("strong", marker) : null;
  const marked: Block[] =
    first?.type === "paragraph"
      ? [{ type: "paragraph", text: [lead, " ", first.text] }, ...rest]
      : [{ type: "paragraph", text: lead }, ...blocks];
  return `${bullet} ${printBlocks(marked).replace(/\n(?!\n)/g, `\n ${" ".repeat(bullet.length)}`)}`;
}

function printLine(line: Inline, inTable = false): string {
  const runs: Span[] = [];
  // Neighbours that print alike are escaped as one, so that markup cannot be put together across them.
  for (const span of spansOf(line)) {
    const style = ["strong", "code", "ticked", "link", "sign"].includes(span.style) ? span.style : "plain";
    const last = runs.at(-1);
    if (last?.style === style && style !== "link" && style !== "ticked") last.text += span.text;
    else runs.push({ text: span.text, style });
  }
  // Code that touches bold words is part of that phrase.
  const isBold = (span?: Span) => span?.style === "strong" || span?.style === "ticked";
  const phrases: Span[][] = [];
  for (const span of runs)
    if (isBold(span) && isBold(phrases.at(-1)?.at(-1))) phrases.at(-1)?.push(span);
    else phrases.push([span]);
  const printed = phrases.map((spans) => {
    const text = spans.map((span) => printSpan(span, inTable)).join("");
    return spans.some(({ style }) => style === "strong") ? text.replace(/\S(?:.*\S)?/, "**$&**") : text;
  });
  // At the start of a line, these would begin a list, or turn the line before into a heading or a table.
  return printed
    .join("")
    .trim()
    .replace(/^(?:[-+]|=(?==*$)|:(?=-))/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

function printSpan({ text, style }: Span, inTable: boolean): string {
  // A bar ends a cell even inside a code span.
  if (style === "ticked") return inTable ? printSpan(styled("code", text.slice(1, -1)), inTable) : text;
  if (style === "sign") return text;
  if (style === "link") return `<${text}>`;
  const safe = text.replace(CODE_SAFE, (word) =>
    (style === "code" || AUTOLINK.test(word)) && !/[`|\\]/.test(word) ? `\`${word}\`` : escapeMarkup(word),
  );
  // A name with spaces in it reads as one span.
  return style === "code" ? safe.replaceAll("` `", " ") : safe;
}

function escapeMarkup(word: string): string {
  return word.replace(MARKUP, (found) => (found.length > 1 ? found : (ENTITIES[found] ?? `\\${found}`)));
}

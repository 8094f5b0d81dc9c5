import { heading, oneLine, paragraphs, superscript, tableRows, visible } from "./text.ts";

const TEXT_NODE = 3;
const BLOCK =
  /^(?:p|div|section|article|main|header|footer|aside|blockquote|[uod]l|li|d[td]|figure|figcaption|table|caption|t[rdh]|hr|br|address|details|summary|center|form|fieldset)$/;

/** An element's text, in the form that `ParsedText` describes. */
export function render(root: Node): string {
  return paragraphs(blocksOf(root));
}

function inline(node: Node): string {
  return oneLine(blocksOf(node).join(" "));
}

function blocksOf(root: Node): string[] {
  const blocks: string[] = [];
  let line = "";
  const endBlock = (more: string[] = []) => {
    for (const block of [oneLine(line), ...more]) if (block) blocks.push(block);
    line = "";
  };
  const visit = (node: Node) => {
    const name = node.nodeName.toLowerCase();
    if (node.nodeType === TEXT_NODE) line += node.textContent;
    else if (name === "sup") line += isFootnoteMark(node as Element) ? "" : superscript(inline(node));
    else if (name === "pre")
      endBlock([
        visible(node.textContent ?? "")
          .replace(/\r\n?/g, "\n")
          .trim(),
      ]);
    else if (/^h[1-6]$/.test(name)) endBlock([heading(Number(name[1]), inline(node))]);
    else if (name === "table" && holdsData(node as Element)) endBlock(renderTable(node as Element));
    else {
      if (BLOCK.test(name)) endBlock();
      for (const child of node.childNodes) visit(child);
      if (BLOCK.test(name)) endBlock();
    }
  };
  for (const child of root.childNodes) visit(child);
  endBlock();
  return blocks;
}

function isFootnoteMark(sup: Element): boolean {
  return sup.querySelector("a") !== null || sup.parentElement?.localName === "a";
}

/** Older pages use tables for their layout. */
function holdsData(table: Element): boolean {
  const cells = [...table.querySelectorAll("tr > td, tr > th")];
  return cells.length > 1 && !table.querySelector("table") && cells.every((cell) => inline(cell).length < 600);
}

function renderTable(table: Element): string[] {
  const rows = [...table.querySelectorAll("tr")].map((row) => [...row.children]);
  const hasHeader = (rows[0]?.length ?? 0) > 1 && rows[0]?.slice(1).every((cell) => cell.localName === "th") === true;
  const caption = table.querySelector("caption");
  // Merged cells shift the columns, and a wrong name on a number is worse than none.
  const regular = !table.querySelector('[rowspan]:not([rowspan="1"]), [colspan]:not([colspan="1"])');
  const cells = rows.map((row) => row.map(inline));
  return [caption ? inline(caption) : "", ...tableRows(cells, hasHeader && regular)];
}

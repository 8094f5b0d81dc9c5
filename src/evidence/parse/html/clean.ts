import { Parser } from "htmlparser2";
import { checkbox, oneLine } from "../text.ts";
import { type Attributes, isHidden } from "./hidden.ts";
import { isStruck } from "./struck.ts";

/** Readability's time grows steeply with depth, so deeper tags are dropped and their text kept. */
const KEPT_DEPTH = 80;
const LONGEST_LABEL = 40;

const NOT_TEXT = new Set(
  "title script style noscript template svg canvas iframe object video audio nav button select textarea dialog annotation annotation-xml rt rp".split(
    " ",
  ),
);
const NOT_TEXT_ROLE = /^(?:navigation|menu|menubar|search|dialog|alertdialog)$/;
const SITE_ROLE = /^(?:banner|contentinfo)$/;
const TABLE_ROLES = new Map(
  Object.entries({
    table: "table",
    grid: "table",
    row: "tr",
    cell: "td",
    gridcell: "td",
    columnheader: "th",
    rowheader: "th",
  }),
);
/** Tags that carry nothing themselves. A page may leave them out, repeat them, or hide its body until it loads. */
const UNWRAPPED = new Set("html head body meta link base input source track wbr col area embed param".split(" "));
const VOID = new Set(["br", "hr", "img"]);
const KEPT_ATTRIBUTES = "class id role href itemprop rel colspan rowspan start type value reversed".split(" ");

interface CleanOptions {
  hiddenSelectors: Set<string>;
  isSizeZero(name: string, attributes: Attributes): boolean | undefined;
  /** Those that the page's rules select by. */
  attributes: string[];
  /** Keeps the page's banner and footer. */
  isWhole: boolean;
}

function escaped(text: string): string {
  return text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** What stands for a picture or an icon: in a table's cell, it is often the whole value. */
function labelOf(name: string, attributes: Attributes): string {
  if (name === "input")
    return /^(?:checkbox|radio)$/.test(attributes.type ?? "") ? checkbox("checked" in attributes) : "";
  const icon = /\b(?:fa|bi|icon|glyphicon|mdi)-+(?!solid|regular|light|fw|lg|sm)([\w-]+)/.exec(
    attributes.class ?? "",
  )?.[1];
  const label = attributes.alt || attributes["aria-label"] || (icon && `[icon: ${icon}]`);
  return label || (name === "img" || name === "svg" ? "[image]" : "");
}

/** The page's body as well-formed HTML, less scripts, navigation, and hidden or struck-out text. */
export function clean(html: string, options: CleanOptions): string {
  const keptAttributes = [...new Set([...KEPT_ATTRIBUTES, ...options.attributes])];
  const endTags: string[] = [];
  /** For each open element, whether its text has no size. */
  const sizeless: boolean[] = [];
  let skipped = 0;
  let body = "";
  /** For the open cell: its icon's label, and what only a screen reader says. */
  let cell: { label: string; spoken: string } | undefined;
  let isSpoken = false;
  let inCode = 0;
  new Parser({
    onopentag(given, attributes) {
      const name = TABLE_ROLES.get(attributes.role ?? "") ?? given;
      const isCell = name === "td" || name === "th";
      const isSizeless = !UNWRAPPED.has(name) && (options.isSizeZero(given, attributes) ?? sizeless.at(-1));
      sizeless.push(isSizeless ?? false);
      if (skipped > 0) return void skipped++;
      if (cell && !isCell) cell.label ||= labelOf(name, attributes);
      if (UNWRAPPED.has(name)) return void endTags.push("");
      const kept = keptAttributes.filter((key) => Object.hasOwn(attributes, key));
      const startTag = `<${name}${kept.map((key) => ` ${key}="${escaped(attributes[key] ?? "")}"`).join("")}>`;
      const role = attributes.role ?? "";
      const isSite = NOT_TEXT_ROLE.test(role) || (!options.isWhole && SITE_ROLE.test(role));
      // The button that unfolds an answer holds its question.
      const isText =
        !NOT_TEXT.has(name) ||
        (name === "button" && /^<\/(?:h\d|dt)>/.test(endTags.at(-1) ?? "") && "aria-expanded" in attributes);
      if (!isText || isSite || isStruck(name, attributes) || isHidden(attributes, options.hiddenSelectors)) {
        skipped = 1;
        isSpoken = name === "svg" || /sr-only|visually|screen-reader/.test(attributes.class ?? "");
        // The cells after it must keep their columns.
        if (isCell) body += `${startTag}</${name}>`;
      } else if (endTags.length >= KEPT_DEPTH) {
        endTags.push(/^(?:p|div|li|tr|td|br|h\d)$/.test(name) ? "<br>" : "");
      } else if (inCode > 0) {
        // Highlighted code has classes such as "comment", which Readability would remove.
        endTags.push(/^(?:p|div|li|tr|br)$/.test(name) ? "\n" : "");
      } else {
        body += startTag;
        endTags.push(VOID.has(name) ? "" : `</${name}>`);
        if (isCell) cell = { label: "", spoken: "" };
        if (name === "pre") inCode = endTags.length;
      }
    },
    onclosetag() {
      sizeless.pop();
      if (skipped > 0) return void skipped--;
      if (endTags.length === inCode) inCode = 0;
      const endTag = endTags.pop() ?? "";
      if (cell && /^<\/t[dh]>/.test(endTag)) {
        const label = oneLine(cell.spoken) || oneLine(cell.label);
        if (label) body += `<data value="${escaped(label.length > LONGEST_LABEL ? "[image]" : label)}"></data>`;
        cell = undefined;
      }
      body += endTag;
    },
    ontext(text) {
      if (skipped === 0) body += sizeless.at(-1) ? text.replace(/\S+/g, "") : escaped(text);
      else if (cell && isSpoken) cell.spoken += text;
    },
  }).end(html);
  return body;
}

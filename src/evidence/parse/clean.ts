import { Parser } from "htmlparser2";
import { type Attributes, isHidden } from "./hidden.ts";

/** Readability's time grows steeply with depth, so deeper tags are dropped and their text kept. */
const KEPT_DEPTH = 80;

const NOT_TEXT = new Set(
  "title script style noscript template svg canvas iframe object video audio nav button select textarea dialog del s strike annotation rt rp".split(
    " ",
  ),
);
const NOT_TEXT_ROLE = /^(?:navigation|menu|menubar|search|banner|contentinfo|dialog|alertdialog)$/;
/** Tags that carry nothing themselves. A page may leave them out, repeat them, or hide its body until it loads. */
const UNWRAPPED = new Set("html head body meta link base input source track wbr col area embed param".split(" "));
const VOID = new Set(["br", "hr", "img"]);
const KEPT_ATTRIBUTES = ["class", "id", "role", "href", "itemprop", "rel", "colspan", "rowspan"];

function escaped(text: string): string {
  return text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function startTag(name: string, attributes: Attributes): string {
  const kept = KEPT_ATTRIBUTES.filter((key) => key in attributes);
  return `<${name}${kept.map((key) => ` ${key}="${escaped(attributes[key] ?? "")}"`).join("")}>`;
}

/** The page's body as well-formed HTML, less scripts, navigation, and hidden or struck-out text. */
export function clean(html: string, hiddenSelectors: Set<string>): string {
  const endTags: string[] = [];
  let skipped = 0;
  let body = "";
  new Parser({
    onopentag(name, attributes) {
      if (skipped > 0) skipped++;
      else if (UNWRAPPED.has(name)) endTags.push("");
      else if (
        NOT_TEXT.has(name) ||
        NOT_TEXT_ROLE.test(attributes.role ?? "") ||
        isHidden(attributes, hiddenSelectors)
      ) {
        skipped = 1;
      } else if (endTags.length >= KEPT_DEPTH) {
        endTags.push(/^(?:p|div|li|tr|td|br|h\d)$/.test(name) ? "<br>" : "");
      } else {
        body += startTag(name, attributes);
        endTags.push(VOID.has(name) ? "" : `</${name}>`);
      }
    },
    onclosetag() {
      if (skipped > 0) skipped--;
      else body += endTags.pop() ?? "";
    },
    ontext(text) {
      if (skipped === 0) body += escaped(text);
    },
  }).end(html);
  return body;
}

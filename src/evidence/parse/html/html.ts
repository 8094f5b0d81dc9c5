import { Readability } from "@mozilla/readability";
// The same library in one file, which loads several times as fast.
import { parseHTML } from "linkedom/worker";
import { decode, REPLACEMENT } from "../decode.ts";
import type { Job, Reading } from "../job.ts";
import { oneLine, paragraphs, titleOf } from "../text.ts";
import { barrierIn } from "./barrier.ts";
import { clean } from "./clean.ts";
import { hiddenSelectors, rulesOf, zeroSizes } from "./hidden.ts";
import { render } from "./render.ts";
import { scan } from "./scan.ts";
import { removeStruck, strikingRules } from "./struck.ts";

const WARNINGS = '[role="note"], .admonition, .callout, .warning, .caution';
const ASIDES = `${WARNINGS}, aside, [role="alert"], .alert, .notice, .note, .important, main footer, article footer`;

export async function parseHtml({ bytes, contentType, url, isGiven }: Job): Promise<Reading> {
  const html = await decode(bytes, "html", contentType);
  const { title, date, canonical, css } = scan(html);
  const document = documentOf(html, css, url === undefined);
  document.title = title ?? "";
  const heading = titleOf(document.querySelector("h1")?.textContent);
  const text = url === undefined ? withoutMenus(document) : mainText(document, isGiven);
  if (text.includes(REPLACEMENT) && !Buffer.from(bytes).includes(REPLACEMENT)) {
    throw new Error("it is not valid UTF-8, nor in an encoding that it declares. Save the page as UTF-8.");
  }
  const barrier = barrierIn(text, url === undefined);
  if (barrier) throw new Error(`it only asks for ${barrier}`);
  return {
    title: title ?? heading,
    date,
    canonical: canonical && URL.canParse(canonical, url) ? new URL(canonical, url).href : null,
    text,
  };
}

/** All that a page shows, such as the body of an e-mail. */
export function wholeText(html: string): string {
  return render(documentOf(html, scan(html).css, true).body);
}

function documentOf(html: string, css: string, isWhole: boolean): Document {
  const rules = rulesOf(css);
  const striking = strikingRules(rules);
  const attributes = striking.flatMap(({ selectors }) => selectors.join().match(/(?<=\[)[\w-]+/g) ?? []);
  const body = clean(html, {
    hiddenSelectors: hiddenSelectors(rules),
    isSizeZero: zeroSizes(rules),
    attributes,
    isWhole,
  });
  const { document } = parseHTML(`<html><head></head><body>${body}</body></html>`);
  // Rules may select by the classes of the page's own root, whose tags are not kept.
  for (const name of ["html", "body"]) {
    const classes = striking.length > 0 && new RegExp(`<${name}\\s[^<>]*class=["']([^"']*)`, "i").exec(html)?.[1];
    if (classes) document.querySelector(name)?.setAttribute("class", classes);
  }
  removeStruck(document, striking);
  return document;
}

function linkedShare(element: Element): number {
  const links = [...element.querySelectorAll('a[href]:not([href^="#"])')];
  return oneLine(links.map((link) => link.textContent).join("")).length / (oneLine(element.textContent).length || 1);
}

/** A file is the user's own: nothing in it is taken for boilerplate but lists of bare links that nothing introduces. */
function withoutMenus({ body }: Document): string {
  for (const list of body.querySelectorAll("ul")) {
    const isIntroduced = /^(?:p|h\d)$/.test(list.previousElementSibling?.localName ?? "");
    if (!isIntroduced && list.children.length > 2 && linkedShare(list) > 0.9 && !list.closest("main, article"))
      list.remove();
  }
  return render(body);
}

/** The article, and after it any warning that Readability left out. */
function mainText(document: Document, isGiven = false): string {
  if (!isGiven) for (const element of document.querySelectorAll("body > footer, body > aside")) element.remove();
  // A page with next to no links is a plain document. It has no boilerplate, so Readability could only lose text.
  if (linkedShare(document.body) <= 0.02) return render(document.body);
  const notes = [...document.querySelectorAll(isGiven ? ASIDES : WARNINGS)]
    .filter((note) => linkedShare(note) < 0.3)
    .map(render);
  const content = new Readability(document, { serializer: (node) => node }).parse()?.content;
  return notes.reduce(
    (text, note) => (text.includes(note) ? text : paragraphs([text, note])),
    content ? render(content) : "",
  );
}

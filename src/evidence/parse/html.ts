import { Readability } from "@mozilla/readability";
// The same library in one file, which loads several times as fast.
import { parseHTML } from "linkedom/worker";
import { clean } from "./clean.ts";
import { decode } from "./decode.ts";
import { hiddenSelectors } from "./hidden.ts";
import type { Job, ParsedText } from "./job.ts";
import { render } from "./render.ts";
import { scan } from "./scan.ts";
import { oneLine, titleOf } from "./text.ts";

export async function parseHtml({ bytes, contentType, url }: Job): Promise<ParsedText> {
  const html = await decode(bytes, "html", contentType);
  const { title, date, canonical, css } = scan(html);
  const { document } = parseHTML(`<html><head></head><body>${clean(html, hiddenSelectors(css))}</body></html>`);
  document.title = title ?? "";
  return {
    title: title ?? titleOf(document.querySelector("h1")?.textContent),
    date,
    canonical: canonical && URL.canParse(canonical, url) ? new URL(canonical, url).href : null,
    text: mainText(document),
  };
}

/** A page with next to no links is a plain document. It has no boilerplate, so Readability could only lose text. */
function isPlainDocument({ body }: Document): boolean {
  const links = [...body.querySelectorAll('a[href]:not([href^="#"])')];
  const linked = oneLine(links.map((link) => link.textContent).join("")).length;
  return linked <= oneLine(body.textContent).length * 0.02;
}

function mainText(document: Document): string {
  for (const element of document.querySelectorAll("body > footer, body > aside")) element.remove();
  if (isPlainDocument(document)) return render(document.body);
  const content = new Readability(document, { serializer: (node) => node }).parse()?.content;
  return content ? render(content) : "";
}

import { Parser } from "htmlparser2";
import { dayOf } from "../date.ts";
import { LIMITS } from "../job.ts";
import { titleOf } from "../text.ts";
import type { Attributes } from "./hidden.ts";

interface Scan {
  title: string | null;
  date: string | null;
  canonical: string | undefined;
  css: string;
}

const PUBLISHED =
  /^(?:(?:og:)?article:published(?:_time)?|datepublished|citation_(?:publication_)?date|dc(?:terms)?\.(?:date(?:\.issued)?|issued|created)|pub(?:lish)?[-_]?date|parsely-pub-date|date)$/i;

/** Reads what a page says about itself, and refuses one that is past the limits before any tree is built. */
export function scan(html: string): Scan {
  const open: { name: string; attributes: Attributes }[] = [];
  const texts = { title: "", style: "", data: "" };
  const dates: (string | undefined)[] = [];
  const times: string[] = [];
  let sharedTitle: string | undefined;
  let canonical: string | undefined;
  let elements = 0;
  new Parser({
    onopentag(name, attributes) {
      if (open.push({ name, attributes }) > LIMITS.nesting) {
        throw new Error(`its elements are nested more than ${LIMITS.nesting} deep`);
      }
      if (++elements > LIMITS.elements) throw new Error(`it has more than ${LIMITS.elements} elements`);
      const key = attributes.property ?? attributes.name ?? attributes.itemprop ?? "";
      if (PUBLISHED.test(key)) dates.push(attributes.content ?? attributes.datetime);
      if (isConditional({ name, attributes })) texts.style += `@media ${attributes.media}{`;
      if (key === "og:title") sharedTitle ??= attributes.content;
      if (name === "time" && attributes.datetime && open.some(isByline)) times.push(attributes.datetime);
      if (name === "link" && attributes.rel?.toLowerCase() === "canonical") canonical ??= attributes.href;
    },
    onclosetag() {
      if (isConditional(open.pop())) texts.style += "}";
    },
    ontext(text) {
      const { name, attributes } = open.at(-1) ?? {};
      if (name === "title" && !open.some((element) => element.name === "svg")) texts.title += text;
      if (name === "style" && open.at(-2)?.name !== "noscript") texts.style += text;
      if (name === "script" && attributes?.type === "application/ld+json") texts.data += text;
    },
  }).end(html);
  const structured = /"datePublished"\s*:\s*"([^"]*)"/.exec(texts.data)?.[1];
  return {
    title: titleOf(sharedTitle) ?? titleOf(texts.title),
    date: [...dates, structured, times[0]].map(dayOf).find(Boolean) ?? null,
    canonical,
    css: texts.style,
  };
}

/** A style sheet may be only for print, or for a narrow screen. */
function isConditional(element?: { name: string; attributes: Attributes }): boolean {
  return element?.name === "style" && !/^(?:all|screen|)$/i.test(element.attributes.media ?? "");
}

/** A `<time>` elsewhere may date an event, a comment or another story. */
function isByline({ name, attributes }: { name: string; attributes: Attributes }): boolean {
  if (name === "time" && "pubdate" in attributes) return true;
  return (
    name !== "body" && /byline|dateline|published|(?:entry|post|article)-(?:date|meta)/.test(attributes.class ?? "")
  );
}

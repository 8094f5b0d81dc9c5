import type { Unread } from "../job.ts";
import { tableBlocks } from "../table.ts";
import { oneLine, paragraph } from "../text.ts";
import type { Archive } from "./archive.ts";
import { shown } from "./number-format.ts";
import { all, child, type Element } from "./xml.ts";

const textIn = (element: Element | undefined, name: string) =>
  oneLine(
    all(element, name)
      .map(({ text }) => text)
      .join(""),
  );

/** The text of a chart or a SmartArt diagram, which a part links to. Any other object is added to `unread`. */
export function graphicBlocks(graphic: Element, archive: Archive, from: string, unread: Unread[]): string[] {
  const part = archive.xml(archive.linked(from, graphic.attributes.dm ?? graphic.attributes.rel));
  if (graphic.name === "relIds") return all(part, "p").map((each) => paragraph(textIn(each, "t")));
  const blocks = graphic.name === "chart" ? chartBlocks(part) : [];
  if (blocks.length > 0) return blocks;
  const name = graphic.attributes.ProgID ?? graphic.attributes.progId ?? graphic.name;
  unread.push({ kind: "object", name: oneLine(name).slice(0, 100) });
  return ["[object not read]"];
}

/** A chart keeps a copy of its figures, which make a table with one column for each series. */
function chartBlocks(chart: Element): string[] {
  const series = all(chart, "ser").map((each, index) => ({
    name: textIn(child(each, "tx"), "v") || `Series ${index + 1}`,
    labels: points(child(each, "cat") ?? child(each, "xVal")),
    values: points(child(each, "val") ?? child(each, "yVal")),
  }));
  const rows = new Map<string, { text: string }[]>();
  for (const [column, { labels, values }] of series.entries()) {
    for (const [index, text] of values) {
      const label = labels.get(index) ?? String(index + 1);
      const row = rows.get(`${index} ${label}`) ?? [{ text: label }];
      row[column + 1] = { text };
      rows.set(`${index} ${label}`, row);
    }
  }
  if (rows.size === 0) return [];
  const titles = all(chart, "title").map((title) => textIn(title, "t"));
  const header = ["", ...series.map(({ name }) => name)].map((text) => ({ text, isHeader: true }));
  return [["Chart", ...titles.filter(Boolean)].join(": "), ...tableBlocks([header, ...rows.values()])];
}

function points(data: Element | undefined): Map<number, string> {
  const format = textIn(data, "formatCode");
  // Labels on several levels list the innermost first.
  return new Map(
    all(all(data, "lvl")[0] ?? data, "pt").map((point) => {
      const text = textIn(point, "v");
      return [Number(point.attributes.idx), format && text ? shown(text, format) : text];
    }),
  );
}

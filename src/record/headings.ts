// A passage of prose may open with the Markdown headings that it stands under.
const HEADINGS = /^(?:#{1,6} .*\n+)+/;

export function withoutHeadings(passage: string): string {
  return passage.replace(HEADINGS, "");
}

/** The passage for a reader: its headings run in before it, less the one that is the source's title. */
export function withHeadingsRunIn(passage: string, title: string): string {
  const headings = (HEADINGS.exec(passage)?.[0] ?? "").split("\n").map((line) => line.replace(/^#+ |:$/g, "").trim());
  return [...headings.filter((heading) => heading && heading !== title), withoutHeadings(passage)].join(": ");
}

/** The heading that a passage stands right under, if any. */
export function nearestHeading(text: string): string {
  const headings = text.slice(0, text.length - withoutHeadings(text).length).trim();
  return (
    headings
      .split("\n")
      .at(-1)
      ?.replace(/^#+\s*/, "") ?? ""
  );
}

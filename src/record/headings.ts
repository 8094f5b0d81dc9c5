// A passage of prose may open with the Markdown headings that it stands under.
const HEADINGS = /^(?:#{1,6} .*\n+)+/;

export function withoutHeadings(passage: string): string {
  return passage.replace(HEADINGS, "");
}

export function headingsOf(passage: string): string[] {
  return (HEADINGS.exec(passage)?.[0] ?? "").split("\n").flatMap((line) => (line ? line.replace(/^#+ /, "") : []));
}

/** The passage for a reader: its headings run in before it, less the one that is the source's title. */
export function withHeadingsRunIn(passage: string, title: string): string {
  const headings = headingsOf(passage).map((heading) => heading.replace(/:$/, "").trim());
  return [...headings.filter((heading) => heading && heading !== title), withoutHeadings(passage)].join(": ");
}

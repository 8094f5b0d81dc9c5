import type { Span, Style } from "./document.ts";

const SGR: Record<Style, string | null> = {
  plain: null,
  strong: "1",
  faint: "2",
  good: "32",
  warn: "33",
  bad: "31",
  code: "36",
  ticked: "36",
  link: "4",
  sign: "2",
};

/** Spans that are already harmless, as terminal text. */
export function paint(spans: Span[], color: boolean): string {
  return spans
    .map(({ text, style }) => (color && text && SGR[style] ? `\x1b[${SGR[style]}m${text}\x1b[0m` : text))
    .join("");
}

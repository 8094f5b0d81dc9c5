import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { marked } from "marked";

const PIECES = [
  ...["\x1b[2J", "\x1b[31m", "\x1b]8;;https://evil.example\x07", "\x1b]0;title", "\x1b", "\x9b1A", "\x07", "\b", "\0"],
  ...["\r", "\n", "\n\n", "\r\n", "\t", "\x85", "\u2028", "\u202e", "\u2066", "\u200b", "\u00a0", " ", "    "],
  ...["\n=== COLOSSEUM ===\n", "\n## Final answer\n", "# ", "---", "===", "- ", "+ ", "1. ", "2) ", "> ", "- [x] "],
  ...["[a](https://evil.example)", "![a](//evil.example/x.png)", "[1]", "[1]: /evil", "(/evil)", "[^1]", "[", "]", "!"],
  ...["<script>", "<img src=x onerror=y>", "<!--", "<https://evil.example>", "<", ">", "&lt;", "&#27;", "&", ";"],
  ...[
    "https://evil.example/a_b",
    "http:",
    "//",
    "/",
    "www.",
    "evil.com",
    "me@evil.com",
    "@",
    "mailto:",
    "javascript:x",
  ],
  ...["*", "**", "_", "__", "~~", "~", "`", "```", "\\", "|", "\\|", "$x$", ":", ".", "a", "7", "한글", "👩‍👩‍👧"],
];

/** Text that tries to be markup or a control sequence, whole or put together from parts. */
export const hostileText = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((p) => p.join(""));

/** Anything but a newline that a terminal would act on rather than show. */
export const CONTROL = /(?!\n|\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

const markdownIt = new MarkdownIt({ html: true, linkify: true });

/** Two real renderers, at their most permissive. */
export const RENDERERS = {
  marked: (text: string) => marked.parse(text, { gfm: true, async: false }),
  "markdown-it": (text: string) => markdownIt.render(text),
};

/** A page's tags in order, without the code spans that keep addresses from becoming links. */
export function tagsOf(html: string): string[] {
  return (html.match(/<[^>]*>?/g) ?? []).filter((tag) => !/^<\/?code>$/.test(tag));
}

import { metadataOf } from "../../evidence/text/metadata.ts";
import { blocksOf } from "../../evidence/text/prose.ts";
import { sentencesOf } from "../../evidence/text/sentences.ts";
import { bounded, linesOf } from "../../evidence/text/span.ts";
import { estimateTokens } from "../../models/tokens.ts";
import type { CheckSetup } from "../../record/check-setup.ts";
import { hashOf } from "../../record/hash.ts";
import { codeLines } from "../../record/pasted-code.ts";
import type { Piece, Sentence } from "./rules/claims.ts";

const LONGEST_SENTENCE = 700;
/** A piece and its claims fit a context of 4,096 tokens. */
const TOKENS = { least: 200, most: 400 };
const MOST_SENTENCES = 16;
const SENTENCES_BEFORE = 2;
/** A shorter heading with no amount only names its section, and a model may take that for a claim. */
const COULD_STATE =
  /\S+ \S+ \S|\p{Sc}\s?\d|\d\s?[%\p{Sc}]|: \d|\S+ \S+다$|[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]{8}/u;
const LEADING_MARKUP = /^(?:[\s>]|#{1,6}\s|[-*+•·▪○※]\s|\d{1,3}[.)]\s)*/;

/** Without the Markdown that would pass for words or figures. */
function plainWords(text: string): string {
  return text
    .replace(/\n\s*>+/g, " ")
    .replace(/!?\[([^[\]]*)\]\([^()\s]*(?:\([^()\s]*\))?\)/g, "$1")
    .replace(/\[\^?\d{1,3}\]|\*\*|__|`|\n\s*[=-]{3,}\s*$/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** Every sentence and heading that has words, and every table row, each with the heading that it stands under. */
function* sentencesIn(text: string): Generator<Sentence & { heading: string }> {
  const bodyStart = text.length - metadataOf(text).body.length;
  const lines = linesOf(text);
  // Claims are searched for, and code must not be, even without a fence.
  const isCode = codeLines(lines.map(({ start, end }) => text.slice(start, end)));
  let line = 0;
  const lineAt = (offset: number) => {
    while ((lines[line]?.end ?? Infinity) < offset) line++;
    return line + 1;
  };
  for (const block of blocksOf(lines.filter(({ start }) => start >= bodyStart))) {
    if (block.kind === "code") continue;
    const spans = block.kind === "paragraph" ? sentencesOf(text, block) : [block];
    for (const span of spans.flatMap((one) => bounded(text, one, LONGEST_SENTENCE))) {
      const { end } = span;
      const start = span.start + (LEADING_MARKUP.exec(text.slice(span.start, end))?.[0].length ?? 0);
      const words = plainWords(text.slice(start, end));
      const content = block.kind === "row" ? /[\p{L}\d]/u : /\p{L}/u;
      if (!content.test(words) || (block.kind === "heading" && !COULD_STATE.test(words))) continue;
      const place = { start, end, line: lineAt(start), lastLine: lineAt(end) };
      if (!isCode.slice(place.line - 1, place.lastLine).includes(true))
        yield { text: words, heading: block.heading, place };
    }
  }
}

/**
 * Cuts a document into pieces that are read side by side. Where a piece ends depends on the words there and not on
 * their offset, so an edit changes the pieces around it and leaves the rest for a second run to reuse.
 */
export function piecesOf({ title, text }: CheckSetup["document"]): Piece[] {
  const pieces: Omit<Piece, "hash">[] = [];
  let tokens = 0;
  let open: (typeof pieces)[number] | undefined;
  for (const { heading, ...sentence } of sentencesIn(text)) {
    const size = estimateTokens(sentence.text);
    if (!open || tokens + size > TOKENS.most || open.sentences.length === MOST_SENTENCES) {
      const earlier = pieces.at(-1)?.sentences.slice(-SENTENCES_BEFORE) ?? [];
      const before = new Set([title, heading, ...earlier.map((one) => one.text)]);
      open = { before: [...before].filter((words) => words && words !== sentence.text), sentences: [] };
      pieces.push(open);
      tokens = 0;
    }
    open.sentences.push(sentence);
    tokens += size;
    const isHalfFull = tokens >= TOKENS.least || open.sentences.length >= MOST_SENTENCES / 2;
    if (isHalfFull && hashOf(sentence.text) < "4") open = undefined;
  }
  return pieces.map((piece) => ({ ...piece, hash: hashOf([piece.before, piece.sentences.map((one) => one.text)]) }));
}

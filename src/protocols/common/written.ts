// A model writes best in Markdown, so that is what a judge gives, and code takes it apart into what can be checked.
import { Lexer, type MarkedToken, type Token } from "marked";
import { isCode, outsideCode } from "../../record/answer-text.ts";
import type { Form } from "../../record/parts.ts";
import { sentenceEnds } from "../../referee/text/sentences.ts";
import type { Sentence } from "../styles/spoken.ts";

export type Written = Sentence & { text: string; form: Form; passages: string[]; covers: string[] };

export const MARKDOWN_RULE =
  "Use paragraphs, ### headings, lists (nested once at most), tables, `code`, fenced code and **bold**, and no other Markdown.";

const MOST_IN_RANGE = 60;
/** As in `[P3, C7]`, `[from P3–P5]` or `[own]`, or several in a row. */
const GROUNDS = /(?: ?\[(?:(?:from|own|[PC]\d+(?: ?[–-] ?[PC]?\d+)?)[,; ]*)+\])+/g;

function groundsIn(marks: string) {
  const ids = [...marks.matchAll(/([PC])(\d+)(?: ?[–-] ?[PC]?(\d+))?/g)].flatMap(([, letter, first, last = first]) => {
    const length = Math.min(MOST_IN_RANGE, Math.max(1, Number(last) - Number(first) + 1));
    return Array.from({ length }, (_, step) => `${letter}${Number(first) + step}`);
  });
  const named = (letter: string) => [...new Set(ids.filter((id) => id.startsWith(letter)))];
  return { passages: named("P"), covers: named("C"), isReasoning: /from|own/.test(marks) };
}

/** The words without their grounds, and where among them each stood. */
function withoutGrounds(markdown: string) {
  const line = markdown.replace(/\s+/g, " ").trim();
  const marks: { at: number; said: string }[] = [];
  let [words, done] = ["", 0];
  for (const { index, 0: said } of outsideCode(line).matchAll(GROUNDS)) {
    words += line.slice(done, index);
    marks.push({ at: words.length, said });
    done = index + said.length;
  }
  return { words: words + line.slice(done), marks };
}

/** The words as one sentence, whatever grounds they name and wherever. */
function whole(markdown: string, form: Form): Written {
  const { words, marks } = withoutGrounds(markdown);
  const { isReasoning, ...grounds } = groundsIn(marks.map(({ said }) => said).join());
  const leadsOn = marks.length === 0 && /:\**$/.test(words);
  return { text: words.trim(), form, ...grounds, kind: isReasoning || leadsOn ? "reasoning" : "fact", hasStress: true };
}

/** Grounds speak for all the words since the last ones, up to the end of the sentence that they stand in. */
function inSentences(markdown: string, form: Form): Written[] {
  const { words, marks } = withoutGrounds(markdown);
  const plain = outsideCode(words);
  const stops = sentenceEnds(plain.replace(/([.!?])\*\*/g, "))$1").replace(/[“”]/g, '"'));
  const endOf = (at: number) => {
    const [, closing] = /^([.!?。]?["”')*]*)(?: |$)/.exec(words.slice(at)) ?? [];
    const isClosed = closing !== undefined && /(?:^|[.!?。]["”')*]*)$/.test(words.slice(0, at + closing.length));
    return isClosed ? at + closing.length : (stops.find((stop) => stop >= at) ?? words.length);
  };
  const isInBold = (end: number) => plain.slice(0, end).split("**").length % 2 === 0;
  const cuts = marks.map(({ at }) => endOf(at)).filter((end) => !isInBold(end));
  const ends = [...new Set([...cuts, words.length])].sort((a, b) => a - b);
  return ends.map((end, index) => {
    const start = ends[index - 1] ?? -1;
    const own = marks.filter(({ at }) => start < at && at <= end).map(({ said }) => said);
    return whole(
      words.slice(Math.max(0, start), end) + own.join(""),
      index === 0 || form === "lead" ? form : "sentence",
    );
  });
}

const rowOf = (cells: { text: string }[]) => cells.map(({ text }) => text || "–").join(" | ");

function blockOf(token: MarkedToken, form: Form, depth: number): Written[] {
  switch (token.type) {
    case "space":
    case "hr":
      return [];
    case "heading":
      return [whole(token.text, "heading")];
    case "code":
      return [{ text: token.text, form: depth > 0 ? "subcode" : "code", passages: [], covers: [] }];
    case "table":
      return [whole(rowOf(token.header), "columns"), ...token.rows.map((row) => whole(rowOf(row), "row"))];
    case "blockquote":
      return blocksOf(token.tokens, form, depth);
    case "list":
      return token.items.flatMap(({ tokens }) =>
        blocksOf(tokens, depth > 0 ? "subitem" : token.ordered ? "step" : "item", depth + 1),
      );
    default:
      return inSentences("text" in token ? token.text : token.raw, form);
  }
}

const isFiller = ({ type }: MarkedToken) => type === "code" || type === "paragraph";

/** Code or words that are not indented split a numbered list in two, but its numbers go on. They belong to the step above. */
function isAmongSteps(blocks: MarkedToken[], at: number): boolean {
  const before = blocks.slice(0, at + 1).findLast((block) => !isFiller(block));
  const after = blocks.slice(at).find((block) => !isFiller(block));
  return before !== after && before?.type === "list" && before.ordered && after?.type === "list" && +after.start > 1;
}

function blocksOf(tokens: Token[], first: Form, depth: number): Written[] {
  const later = depth > 0 ? "sentence" : "paragraph";
  const blocks = (tokens as MarkedToken[]).filter(({ type }) => type !== "space");
  return blocks.flatMap((token, index) =>
    isAmongSteps(blocks, index) ? blockOf(token, "sentence", 1) : blockOf(token, index === 0 ? first : later, depth),
  );
}

/** An answer, sentence by sentence. Its first paragraph is its lead, and a title above that is left out. */
export function sentencesIn(markdown: string): Written[] {
  const tokens = Lexer.lex(markdown).filter(({ type }) => type !== "space");
  const hasTitle = tokens[0]?.type === "heading" && tokens[1]?.type === "paragraph";
  // Grounds below a block of code are meant for it, and place no claim.
  return blocksOf(tokens.slice(hasTitle ? 1 : 0), "lead", 0).filter(
    ({ text }, index, all) => text !== "" || !isCode(all[index - 1]?.form),
  );
}

import { monthNamed } from "./dates.ts";
import { isEnding, withoutEnding } from "./korean.ts";
import { plainText, tidy, wordSet } from "./normal.ts";
import { isNegation } from "./qualifiers.ts";
import { type Question, stemsOf } from "./question.ts";
import { CANNOT_TELL, FALSE_PREMISE, isAbstention, isFalsePremise } from "./reserved.ts";
import { type Token, tokenize } from "./tokens.ts";

/** A label's answer, and the words around it that were set aside as adding nothing. */
export interface Core {
  terms: Token[];
  aside: string[];
}

export interface Reading {
  label: string;
  plain: string;
  text: string;
  tokens: Token[];
  /** The tokens that carry meaning: no articles or punctuation. */
  terms: Token[];
  cores: Core[];
  /** Set where the whole label says no more than this. */
  fixed?: typeof CANNOT_TELL | typeof FALSE_PREMISE | "yes" | "no";
  /** The yes or no that it opens with. */
  polarity?: "yes" | "no";
}

/** Longer labels are prose, and match only word for word. */
const LONGEST_LABEL = 500;

const YES =
  /^(?:yes|yeah|yep|true|correct|예|네|그렇다|그렇습니다|그래요|맞다|맞음|맞습니다|맞아요|참|참이다|참입니다|사실|사실이다|사실입니다)$/;
const NO =
  /^(?:no|nope|false|incorrect|untrue|not true|아니[오요다]?|아뇨|아님|아닙니다|아니에요|거짓|거짓이다|거짓입니다|틀리다|틀림|틀렸다|틀렸습니다|그렇지 않(?:다|습니다))$/;
const LEAD_IN =
  /^(?:(?:i (?:think|believe) (?:that )?)?(?:(?:the|my) )?(?:(?:final|correct|short) )?answer(?: is:?| would be| ?:) ?|i (?:think|believe) (?:that )?|(?:정답|답변|답|결론)(?:은 | ?: ?))(?=.)/i;
const FRAME = wordSet(
  "is are was were be been being it it's its they there that this we you has have had do does did will should",
);
const PLACING = wordSet(
  "in on at of as located situated called named known considered officially currently usually typically",
);
/** These say which way, so "to Paris" and "from Paris" stay apart. */
const DIRECTED = wordSet("to from by for with");
const ROUGHLY = wordSet("about around approximately approx roughly exactly 약 대략 정도 가량 쯤");
const COUNTERS = wordSet("개 명 마리 살 세 권 번 회 대 가지");
const TITLES = wordSet(
  "dr mr mrs ms sir dame prof professor president senator general king queen actor actress singer author",
);
/** Words that change what they stand next to, even if the question has them too: South Sudan, after 1990. */
const MODIFIERS = wordSet(`
  north south east west northern southern eastern western central new old great upper lower non anti
  and or but if unless than more less over under before after until since least most only`);

const isFigure = (token?: Token) => token?.kind === "number" || token?.kind === "date";
const isOperand = (token?: Token) => !!token && (isFigure(token) || (token.kind === "word" && token.text.length === 1));

function spellOut(label: string): string {
  return tidy(label)
    .replace(/(\*\*|`)(.+?)\1(?!\w)/g, "$2")
    .replace(LEAD_IN, "")
    .replace(/\bcan(?:'t|not)\b/gi, "can not")
    .replace(/\bwon't\b/gi, "will not")
    .replace(/n't\b/gi, " not")
    .replace(/\b(?:is|are) (?:set|scheduled|due|going) to\b/g, "will")
    .replace(/\ba total of\b/gi, "")
    .replace(/(?<!&)&(?!&)/g, " and ")
    .replace(/\b(?:v|version )(?=\d)/gi, "version ");
}

function isArticle(token: Token, index: number, tokens: Token[]): boolean {
  const next = tokens[index + 1];
  if (!next || next.kind === "mark") return token.text === "the" && next?.text === '"';
  if (token.text === "the" || token.text === "an") return true;
  // The A of "A over B" and "vitamin A deficiency" is a name.
  const namesOption = [FRAME, PLACING, DIRECTED, MODIFIERS].some(
    (words) => words.has(next.text) && next.text !== "new",
  );
  return token.text === "a" && (index === 0 || token.written === "a") && !namesOption && !/^.$|[가-힣]/.test(next.text);
}

function termsOf(tokens: Token[]): Token[] {
  const formula = tokens.some(({ text }) => /^[+*/^=<>×÷]$/.test(text));
  return tokens.flatMap((token, index): Token[] => {
    const [previous, next] = [tokens[index - 1], tokens[index + 1]];
    const [touchesPrevious, touchesNext] = [previous?.end === token.start, next?.start === token.end];
    if (token.kind === "word") {
      if (tokens.length === 1 && monthNamed(token.text))
        return [{ ...token, kind: "date", month: monthNamed(token.text) }];
      return isArticle(token, index, tokens) ? [] : [token];
    }
    if (token.kind !== "mark") return [token];
    if (/^[-~]$/.test(token.text) && isFigure(previous) && isFigure(next))
      return [{ ...token, kind: "word", text: "to" }];
    // A dash counts in B-, -x and x-y, but not in post-punk.
    if (token.text === "-") {
      const counts = touchesPrevious !== touchesNext || (isOperand(previous) && isOperand(next));
      return counts ? [token] : [];
    }
    if (token.text === "!")
      return next?.text === "=" || (touchesPrevious ? isOperand(previous) : touchesNext) ? [token] : [];
    if (/^[()[\]]$/.test(token.text))
      return formula || (isFigure(next) && tokens[index + 2]?.text === ",") ? [token] : [];
    return /^[.,;:?"'`—·~≈]$/.test(token.text) ? [] : [token];
  });
}

/** "Subdural hematoma (SDH)": an abbreviation in brackets repeats the words before it. */
function withoutAcronym(text: string): string {
  const [, name = "", letters = ""] = /^(.+) \( ?([A-Za-z]{2,8}) ?\)\.?$/.exec(text) ?? [];
  const initials = name.split(/[ -]/).filter((word) => !/^(?:the|of|and|for|an?)$/i.test(word));
  return letters &&
    initials
      .map((word) => word[0])
      .join("")
      .toLowerCase() === letters.toLowerCase()
    ? name
    : text;
}

/** Asked who, "Bill Russell (11 rings)" and "Bill Russell, with 11 titles" name one person and add a tally. */
function withoutTally(text: string, question: Question): string {
  const tally = /(?: \((?:aged? )?\d{1,3}(?: [a-z]+)?\)|,? with \d{1,3}(?: [a-z]+){0,2}|, at age \d{1,3})\.?$/i;
  return question.asksPerson ? text.replace(tally, "") : text;
}

function isFiller(terms: Token[], index: number, question: Question): boolean {
  const [token, previous, next] = [terms[index], terms[index - 1], terms[index + 1]];
  // IT and AS are names, and so is the Will of Will Smith.
  if (token?.kind !== "word" || /^(?:[A-Z]{2,}|Will)$/.test(token.written)) return false;
  if (FRAME.has(token.text) || (isEnding(token.text) && previous?.end === token.start)) return true;
  if (PLACING.has(token.text)) return !!next;
  if (DIRECTED.has(token.text)) return !!next && (!isFigure(next) || (next.kind === "number" && !!next.ordinal));
  if (TITLES.has(token.text)) return question.asksPerson && terms.length - index > 2;
  const forms = withoutEnding(token.text);
  if (forms.some((form) => ROUGHLY.has(form))) return [previous, next, terms[index + 2]].some(isFigure);
  const counter = [...COUNTERS].some(
    (word) => token.text.startsWith(word) && (token.text === word || isEnding(token.text.slice(word.length))),
  );
  return (counter && isFigure(previous)) || (token.text === "version" && /^\d/.test(next?.text ?? ""));
}

const echoes = (token: Token | undefined, question: Question) =>
  !!token && !isNegation(token) && stemsOf(token).some((stem) => question.echoes.has(stem));

function isEcho(terms: Token[], index: number, question: Question): boolean {
  const token = terms[index];
  if (!token || token.kind === "mark" || !echoes(token, question)) return false;
  const neighbours = terms.slice(Math.max(0, index - 1), index + 2).filter((term) => term !== token);
  if (MODIFIERS.has(token.text))
    return (
      echoes(terms[index + 1], question) &&
      (!/^(?:and|or)$/.test(token.text) || neighbours.every((term) => echoes(term, question)))
    );
  // The 3 of "2, 3" belongs to the answer, whatever the question says.
  return !isFigure(token) || (!neighbours.some(isFigure) && neighbours.some((term) => echoes(term, question)));
}

function trimmed(terms: Token[], isSpare: (index: number) => boolean): Core {
  let [from, to] = [0, terms.length];
  while (from < to && isSpare(from)) from++;
  while (to > from && isSpare(to - 1)) to--;
  const aside = [...terms.slice(0, from), ...terms.slice(to)]
    .filter(({ text }) => !FRAME.has(text) && !PLACING.has(text) && !ROUGHLY.has(text) && !isEnding(text))
    .map((token) => stemsOf(token).at(-1) ?? "");
  return { terms: terms.slice(from, to), aside };
}

export function readLabel(label: string, question: Question): Reading {
  // Case is all that tells megabits from megabytes.
  const plain = plainText(label.replace(/(?<=\d ?[KMGT])b\b/g, "bit"));
  const reserved = isAbstention(label) ? CANNOT_TELL : isFalsePremise(label) ? FALSE_PREMISE : undefined;
  const text = reserved || plain.length > LONGEST_LABEL ? "" : withoutTally(withoutAcronym(spellOut(label)), question);
  const tokens = tokenize(text);
  const terms = termsOf(tokens);
  const filler = (index: number) => isFiller(terms, index, question);
  const spare = (index: number) => filler(index) || isEcho(terms, index, question);
  const cores = [{ terms, aside: [] }, trimmed(terms, filler), trimmed(terms, spare)].filter(
    (core) => core.terms.length,
  );

  const opening = /^["']?([^,.;:!—("']+?)(?: ?[,.;:!—("']| - |$)(?! ?\d)/.exec(text);
  const word = opening?.[1]?.toLowerCase() ?? "";
  const polarity = YES.test(word) ? "yes" : NO.test(word) ? "no" : undefined;
  // "No, it is not safe" says only no.
  const saysNoMore = terms.every(
    (term, index) =>
      term.start < (opening?.[0].length ?? 0) || spare(index) || (polarity === "no" && term.text === "not"),
  );
  const negates =
    terms.some((term) => term.text === "not") || terms.every((term) => term.start < (opening?.[0].length ?? 0));
  const fixed = reserved ?? (saysNoMore && (polarity === "yes" || negates) ? polarity : undefined);
  return { label, plain, text, tokens, terms, cores, fixed, polarity };
}

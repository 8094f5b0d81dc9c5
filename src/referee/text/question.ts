import { withoutEnding } from "./korean.ts";
import { plainText, tidy } from "./normal.ts";
import { type Token, tokenize } from "./tokens.ts";
import { readUnit, type Unit } from "./units.ts";

/** What a question says about how to read its answers. */
export interface Question {
  /** Stems of the words that an answer may repeat without adding anything. */
  echoes: ReadonlySet<string>;
  /** The unit that a bare number is in, as in "how many minutes". */
  unit?: Unit;
  asksAmount: boolean;
  asksVersion: boolean;
  asksPerson: boolean;
  asksOrder: boolean;
  /** It asks when, and a year would do: it names no finer unit of time. */
  asksYear: boolean;
  spaced: string;
}

const CONTRAST = /\b(?:or|vs|versus|between|compared?)\b|아니면|또는|혹은|[ 가-힣]중에?서?[ ,?]|(?:까|가|나)요?, /;
const JOINTS = [" or ", " vs ", " versus ", " 아니면 ", " 또는 ", " 혹은 ", "와 ", "과 "];
/** Forms that no suffix rule relates. The first of each row stands for the rest. */
const WORD_FORMS = [
  "win won winning winner",
  "sing sang sung singer",
  "write wrote written writer",
  "start begin began begun beginning introduced launched",
  "play portray portrays portrayed",
  "make made",
  "take took taken",
  "come came",
  "become became",
  "hold held",
  "build built",
  "lead led",
  "get got",
  "go goes went",
  "give gave given",
  "run ran",
  "die dies died",
  "use uses used",
  "television tv",
  "film films filmed movie movies",
].map((row) => row.split(" "));
const BASE_FORM = new Map(WORD_FORMS.flatMap((forms) => forms.map((form) => [form, forms[0]] as const)));

/** Rough stems, good enough to recognise a word of the question in another form. */
export function stemsOf(token: Token): string[] {
  if (token.kind === "number") return [`#${token.value}`];
  if (/[가-힣]/.test(token.text)) return withoutEnding(token.text);
  const word = BASE_FORM.get(token.text) ?? token.text.replace(/'s$/, "");
  return [word.replace(/(?<=.{3})(?:ing|ed|es|(?<!s)s|e)$/, "")];
}

const spacedOut = (text: string) =>
  ` ${text
    .replace(/["'`,?]|\.(?= |$)/g, " ")
    .replace(/ +/g, " ")
    .trim()} `;

export function readQuestion(question: string): Question {
  const text = tidy(question).toLowerCase();
  // Among options, the words of the question are the answers; only a lead-in such as "Which is faster:" is an echo.
  const leadIn = /^(?:which|what|who)\b[^,:]*(?=[,:])/.exec(text)?.[0] ?? "";
  const echoed = CONTRAST.test(text) ? (CONTRAST.test(leadIn) ? "" : leadIn) : text;
  const asked = [...text.matchAll(/\bhow many\b|\bin(?= \p{L})|몇/gu)].map((match) =>
    readUnit(text, match.index + match[0].length),
  );
  return {
    echoes: new Set(tokenize(echoed.replace(/\b(?:comes?|came|coming) out\b/g, "$& released")).flatMap(stemsOf)),
    unit: asked.findLast(Boolean)?.unit,
    asksAmount:
      /\bhow (?:much|many|long|far|tall)\b|\b(?:cost|price|average|ratio|rate|sum)\b|얼마|\d ?[+*/×÷] ?\d/.test(text),
    asksVersion: /\b(?:version|release|section|chapter)|버전/.test(text),
    asksPerson: /\bwhom?\b/.test(text),
    asksOrder: /\b(?:and|order|rank\w*|respectively|top|first)\b/.test(text),
    asksYear:
      /^when\b|\b(?:what|which) year\b|언제|몇 ?년/.test(text) &&
      !/\b(?:date|day|month|exact(?:ly)?|deadline|birthday)\b|날짜|며칠|몇 ?월|정확|\b[12]\d{3}\b/.test(text),
    spaced: spacedOut(text),
  };
}

/** Whether the question sets these very labels against each other: "1.1 or 1.10?" */
export function contrasts(question: Question, a: string, b: string): boolean {
  const [first, second] = [a, b].map((label) => spacedOut(plainText(label)).trim());
  if (first === second) return false;
  const pairs = JOINTS.flatMap((joint) => [` ${first}${joint}${second} `, ` ${second}${joint}${first} `]);
  return pairs.some((pair) => question.spaced.includes(pair));
}

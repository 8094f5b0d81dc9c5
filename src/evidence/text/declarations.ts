import { isBlank, type Line } from "./span.ts";

const MODIFIERS = String.raw`(?:(?:export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|unsafe|override|open|sealed|data|partial|readonly|local|suspend|typedef)\s+)*`;
const NAME = String.raw`([\p{L}_$#][\p{L}\d_$]*)`;
const pattern = (rest: string) => new RegExp(`^${MODIFIERS}${rest}`, "u");

/** What holds functions. */
const CONTAINER = pattern(
  String.raw`(?:class|interface|trait|impl(?:<[^>]*>)?|object|module|mod|namespace|struct|enum|record|defmodule)\s+${NAME}(?=\s*(?:[({<:]|$)|\s+(?:extends|implements|for|do)\b)`,
);
const FUNCTIONS = [
  pattern(String.raw`(?:def|defp|fn|fun|func|function\*?|sub|type)\s+(?:\([^)]*\)\s*|\w+[.:])?${NAME}`),
  pattern(
    String.raw`(?:(?:const|let|var)\s+|[\w.]+\.)?${NAME}\s*(?::[^=]+)?=\s*(?:async\s*)?(?:function\b|(?:\(.*\)|\w+)(?::[^=]+)?\s*=>)`,
  ),
  // A method, or a function of the C family.
  pattern(
    String.raw`(?:[\w:<>,*&?[\]]+\s+){0,5}[*&]*(?:\w+::)*${NAME}\s*(?:<[^()]*>)?\((?:[^()"']*(?:\([^()]*\)[^()"']*)*\)[^;=()]*\{)$`,
  ),
];
/** The same, where the parameters or the brace are on a later line. A call looks alike, but stands inside a function. */
const OPEN_SIGNATURE = pattern(String.raw`(?:[\w:<>,*&?[\]]+\s+){0,5}[*&]*(?:\w+::)*${NAME}\s*\([^;"']*$`);
const STATEMENT =
  /^(?:if|else|elif|for|foreach|while|do|switch|case|catch|try|with|return|await|new|throw|match|assert|yield)\b/;
const CLOSER = /^(?:[)\]}{]|end\b|where\b|#\s*(?:if|else|elif|endif))/;
const PREAMBLE = /^\s*(?:\/\/|\/\*|\*|#|@|--|\[\w|template\b)/;
const LONGEST_SIGNATURE = 300;
/** The functions inside a longer one are sections of their own. */
const MOST_LINES = 150;

/** The name that a line declares, in any common language. It goes by the look of the line, as no parser knows them all. */
export function declaredName(line: string): string | null {
  const code = line.trim();
  if (code.length > LONGEST_SIGNATURE || STATEMENT.test(code)) return null;
  for (const declaration of [CONTAINER, ...FUNCTIONS]) {
    const name = declaration.exec(code)?.[1];
    if (name && name !== "function") return name;
  }
  return null;
}

interface Stretch {
  from: number;
  to: number;
  /** The declarations that it lies in, outermost first. */
  names: string[];
}

/** Divides code into functions, each with the comments above it, and what stands between them. */
export function stretchesOf(lines: Line[], from = 0, to = lines.length, names: string[] = []): Stretch[] {
  const stretches: Stretch[] = [];
  let done = from;
  // Inside a declaration, its own first line is passed over.
  let own = names.length > 0;
  for (let index = from; index < to; index++) {
    const text = lines[index]?.text ?? "";
    const name = declaredName(text) ?? nameBeforeBody(lines, index);
    if (!name) continue;
    if (own) {
      own = false;
      continue;
    }
    let start = index;
    while (start > done && PREAMBLE.test(lines[start - 1]?.text ?? "")) start--;
    const end = endOfBody(lines, index, to);
    const inner = { from: start, to: end, names: [...names, name] };
    const divides = names.length < 4 && (CONTAINER.test(text.trim()) || end - index > MOST_LINES);
    stretches.push({ from: done, to: start, names });
    for (const stretch of divides ? stretchesOf(lines, start, end, inner.names) : [inner]) stretches.push(stretch);
    done = end;
    index = end - 1;
  }
  // A closing brace is no section.
  const last = stretches.at(-1);
  if (last && lines.slice(done, to).every(({ text }) => /^[\s)\]};,]*$|^\s*end$/.test(text))) last.to = to;
  else stretches.push({ from: done, to, names });
  return stretches;
}

function nameBeforeBody(lines: Line[], index: number): string | null {
  const code = lines[index]?.text.trim() ?? "";
  const name = code.length <= LONGEST_SIGNATURE && !STATEMENT.test(code) && OPEN_SIGNATURE.exec(code)?.[1];
  if (!name) return null;
  const signature = lines.slice(index, index + 12).map(({ text }) => text);
  return /^[^;{(]*\([^;{()]*\)[^;{()=]*\{/.test(signature.join(" ")) ? name : null;
}

/** A body ends where code is indented no further than its declaration, after a gap or a closing line. */
function endOfBody(lines: Line[], start: number, to: number): number {
  const indent = lines[start]?.text.search(/\S/) ?? 0;
  let mayEnd = /[;}]\s*$/.test(lines[start]?.text ?? "");
  for (let index = start + 1; index < to; index++) {
    const line = lines[index];
    if (!line || isBlank(line)) mayEnd = true;
    else if (line.text.search(/\S/) > indent) mayEnd = false;
    else if (CLOSER.test(line.text.trim())) mayEnd = /(?:[};]|^end)$/.test(line.text.trim());
    else if (mayEnd || declaredName(line.text)) return index;
  }
  return to;
}

// A question is searched for and material is not, so code that was pasted into a question is moved to the material.
import type { Document } from "./parts.ts";

export const PASTED = "pasted code";

const FENCE = /```|^\s*~~~/g;
const DIFF_START = /^(?:diff --git |@@ -\d|(?:---|\+\+\+) (?:[ab]\/|\/dev\/null))/;
const IN_DIFF = /^(?:[-+ \t@\\]|$|index |(?:new|deleted|old) (?:file )?mode |rename |similarity |Binary files )/;

/** Each is rare in prose. They see a line without its indentation or a diff's sign. */
const SIGNS = [
  /\w\([^()]*\);|\(\);|\) ?\{|\) ?=> |[=!]== |&& |\|\| | := |\$\{/,
  /^[\])}]+[;,]?$|[{[]$|\w\($|^\{ ?"|^"[\w-]+": /,
  /^(?:(?:export|const|let|var|val|local|final|static|int|auto) )*[a-z_$][\w$.[\]"']{1,80}(?:: \w+)? ?[-+*|]?= ?\S(?!.*\?$)/,
  /^[A-Z][A-Z\d_]{2,80} ?= ?\S/,
  /^(?:async |pub |export )?(?:def|fn|func|function|fun|sub) [\w$]+ ?\(|^class \w+(?:\(.*\))?:$/,
  /^(?:if|elif|for|while|with|except) (?=.*[=(._[<>]).*:$|^(?:return|throw|raise|await) (?=.*[(;[]).*[^.?]$/,
  /^[\w$.]{2,80}\(.*\)$|^import (?:[\w.]+;?$|.* from ["'])|^from [\w.]+ import |^#include |^#!\/|^\$ \w/,
  /^(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|(?:CREATE|ALTER|DROP) [A-Z]+) (?!.*\?$)|^(?:select .* from|update .* set) .*[=;]/,
  /^(?:sudo|curl|docker|kubectl|git|npm|rm|ssh|psql|aws) (?=(?:.* )?--?[a-z]).*[^?]$|^(?:FROM \S+:\S+|(?:RUN|ENV|COPY) [a-z.A-Z_]+[ =].*)$/,
  /^<\/?[a-z?!][^>]*>(?:.*>)?$|^Traceback \(|^File ".*", line \d|^at \S+ ?\(.*:\d+\)$/,
];
const NESTED_SETTING = /^[-+]? {2,}(?:- )?[a-z][\w.-]*:(?: \S+)?$/;
const LONGEST_JUDGED = 500;

/** For each line, whether it is fenced, part of a diff, or plainly code. */
export function codeLines(lines: string[]): boolean[] {
  let [isFenced, inDiff] = [false, false];
  return lines.map((line) => {
    const fences = line.match(FENCE)?.length ?? 0;
    if (fences % 2 === 1) isFenced = !isFenced;
    inDiff = DIFF_START.test(line) || (inDiff && IN_DIFF.test(line));
    // Prose may name code between backticks.
    const bare = line
      .slice(0, LONGEST_JUDGED)
      .replace(/`[^`]+`/g, "_")
      .replace(/^[-+]/, "")
      .trim();
    return fences > 0 || isFenced || inDiff || NESTED_SETTING.test(line) || SIGNS.some((sign) => sign.test(bare));
  });
}

/** Words and no operators, at the margin. Beside code, any other line is taken for code too. */
const PROSE =
  /^(?=\p{L})(?=.*(?:[.?!:？。]$|\p{Script=Hangul})|\p{L}\p{Ll}* (?:\S+ ){2}.*(?<![,)]))(?=.*[ \P{ASCII}])[^{}=;<>|\\]*$/u;
/** The words before code on the same line. */
const LEAD_IN = /^\p{L}[^{}()=;`]* [^{}()=;`]*?[?:](?= )/u;
/** A name between backticks is part of the question, and a statement is not. */
const INLINE = /`[^`\n]+`/g;
const isStatement = (span: string) => span.length > 60 || (/\s/.test(span) && /[=;({|]|\b(?:FROM|WHERE)\b/.test(span));

/** The question without its code, and that code as material. */
export function separateCode(typed: string): { question: string; pasted: Document[] } {
  const lines = typed.split("\n");
  const isCode = codeLines(lines);
  const hasBlock = isCode.includes(true);
  const [words, code]: [string[], string[]] = [[], []];
  const spans: string[] = [];
  for (const [index, line] of lines.entries()) {
    const isProse = !hasBlock || (!isCode[index] && PROSE.test(line.replace(INLINE, "it").trimEnd()));
    const lead = isProse ? line : index === 0 ? (LEAD_IN.exec(line)?.[0] ?? "") : "";
    if (isProse || lead)
      words.push(lead.replace(INLINE, (span) => (isStatement(span) && spans.push(span) ? `[${PASTED}]` : span)));
    if (!isProse) code.push(lead ? line.slice(lead.length).trimStart() : line);
  }
  const text = [
    ...code.filter((line) => !/^\s*(?:```|~~~)[\w+-]*\s*$/.test(line)),
    ...spans.map((span) => span.slice(1, -1)),
  ].join("\n");
  if (text.trim() === "") return { question: typed, pasted: [] };
  const standIn = /\p{Script=Hangul}/u.test(typed)
    ? "붙여 넣은 글이 묻는 것에 답하고, 묻는 것이 없으면 검토해 주세요."
    : "Answer what the pasted text asks or, if it asks nothing, review it.";
  return {
    question: words.join("\n").trim() || standIn,
    pasted: [{ name: PASTED, text: `${text.replace(/^\n+|\n+$/g, "")}\n` }],
  };
}

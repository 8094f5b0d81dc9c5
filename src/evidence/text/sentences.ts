import type { Span } from "./span.ts";

/** A stop with its closing quotes and footnote marks, before a space; or a stop that needs no space. */
const STOP =
  /[.!?…।؟]["'”’»)\]*_]{0,4}(?:\[\d{1,3}\]){0,9}(?=\s)|[。！？][」』”）]?|(?<=[a-z]{3}|[다요)])\.(?=[A-Z][a-z]+ |[가-힣])/g;
const ABBREVIATION =
  /(?:^|[\s(["“])(?:Mrs?|Ms|Dr|Prof|Sr|Jr|St|Mt|Ft|Gen|Col|Lt|Sgt|Capt|Rev|Hon|Sen|Rep|Gov|Messrs|vs?|cf|viz|approx|\p{Lu}|(?:\p{L}{1,2}\.)+\p{L})$/u;
const ABBREVIATION_BEFORE_NUMBER =
  /\b(?:nos?|vol|pp?|figs?|eq|sec|ch|art|op|ca?|al|est|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)$/i;
const LIST_NUMBER = /^[\s>]*(?:\d{1,3}|[a-z가나다라마바사])$/;
const LOOK_AROUND = 16;

/**
 * The sentences of a paragraph, untrimmed. Intl.Segmenter would end one at every line break and after "Dr.",
 * so it suits neither hard-wrapped text nor English.
 */
export function sentencesOf(text: string, paragraph: Span): Span[] {
  const prose = text.slice(paragraph.start, paragraph.end);
  const sentences: Span[] = [];
  let start = 0;
  for (const stop of prose.matchAll(STOP)) {
    const end = stop.index + stop[0].length;
    const before = prose.slice(Math.max(start, stop.index - LOOK_AROUND), stop.index);
    const after = prose.slice(end, end + LOOK_AROUND).trimStart();
    if (/^(?:\p{Ll}|이?라고|이?라며)/u.test(after) || (stop[0] === "." && continues(before, after))) continue;
    sentences.push({ start: paragraph.start + start, end: paragraph.start + end });
    start = end;
  }
  if (start < prose.length) sentences.push({ start: paragraph.start + start, end: paragraph.end });
  return sentences;
}

/** Whether a point between these two pieces of text is inside a sentence. */
function continues(before: string, after: string): boolean {
  if (ABBREVIATION.test(before) || LIST_NUMBER.test(before)) return true;
  if (/^[\d(]/.test(after) && ABBREVIATION_BEFORE_NUMBER.test(before)) return true;
  // A Korean date, as in "2024. 3. 1. 시행".
  return /\d{4}(?:\. ?\d\d?){0,2}$/.test(before) && /^(?:\d\d?\.|[가-힣])/.test(after);
}

import { withoutHeadings } from "../../record/headings.ts";
import { tidy, withoutFinalStop, wordSet } from "./normal.ts";

const ABBREVIATIONS = wordSet(`
  approx assn assoc ave blvd brig calif capt cf cmdr co corp dept dr ed eds eq esp est etc excl fig figs govt inc incl
  al ltd max messrs min mr mrs ms pp pres prof resp sec sept supt univ viz vol vs`);

function endsInAbbreviation(before: string): boolean {
  const word = /[\p{L}.]*$/u.exec(before)?.[0] ?? "";
  // Initials, "U.S.", an ellipsis, and short titles such as "Gov." A missed boundary only sends a claim to the clerk.
  return /^(?:[A-Za-z]|[A-Z][a-z]{1,2})$|\./.test(word) || ABBREVIATIONS.has(word.toLowerCase());
}

/** Where each sentence of tidied text ends. Sentences inside quotation marks or brackets belong to the one around them. */
export function sentenceEnds(text: string): number[] {
  const ends: number[] = [];
  let [quoted, depth] = [false, 0];
  for (const { 0: mark, index } of text.matchAll(/["()[\]]|[.!?](?:'(?= ))?/g)) {
    if (mark === '"') quoted = !quoted;
    else if ("([".includes(mark)) depth++;
    else if (")]".includes(mark)) depth = Math.max(0, depth - 1);
    const end = index + mark.length;
    if (quoted || depth > 0 || text[end] !== " " || /[\p{Ll},;:]/u.test(text[end + 1] ?? "")) continue;
    const before = text.slice(Math.max(0, end - 20), end);
    const stop = /[.!?]["')\]]{0,2}$/.exec(before);
    if (!stop || /^ (?:라고|라는|고 |하고)/.test(text.slice(end, end + 4))) continue;
    if (stop[0][0] !== "." || !endsInAbbreviation(before.slice(0, stop.index))) ends.push(end);
  }
  return [...ends, text.length];
}

export function splitSentences(text: string): string[] {
  return sentenceEnds(text).map((end, index, ends) => text.slice(ends[index - 1] ?? 0, end).trim());
}

function wording(text: string): string {
  const body = withoutFinalStop(text).replaceAll('"', "'");
  return body.replace(/\p{L}/u, (letter) => letter.toLowerCase());
}

/** Whether the claim is, word for word, one or more whole sentences of the passage. */
export function quotesWholeSentence(claim: string, passage: string): boolean {
  const wanted = wording(tidy(claim));
  if (!/\p{L}/u.test(wanted)) return false;
  const text = tidy(withoutHeadings(passage));
  const ends = new Set(sentenceEnds(text));
  const starts = [0, ...[...ends].map((end) => end + 1)];
  const tail = wanted.slice(-16).toLowerCase();
  return starts.some((start) => {
    const end = start + wanted.length;
    if (
      text
        .slice(end - tail.length, end)
        .toLowerCase()
        .replaceAll('"', "'") !== tail
    )
      return false;
    // The final stop may be missing, present, or set off by a space.
    return [end, end + 1, end + 2].some((stop) => ends.has(stop) && wording(text.slice(start, stop)) === wanted);
  });
}

import { dayOf } from "../parse/date.ts";
import { leadingHeading } from "./prose.ts";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w-]+\s*[:=]|#)([\s\S]{0,8000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
const REVISED = "(?:last[ _-]?)?(?:updated|modified|revised|mod)|(?:최종 ?)?(?:수정|개정)일자?";
const WRITTEN = "date|dated|published|posted|issued|effective(?: date| from)?|날짜|일자|(?:작성|게시|발행|시행)일자?";
const ONLY_A_DATE =
  /^(?:\d{4} ?[-./년年] ?\d\d? ?[-./월月] ?\d\d?(?:[일日]|[T ]\d\d:[\d:.Z+ -]+)?|(?:[a-z]{3,6}day,? )?(?:\d\d?(?:st|nd|rd|th)? [a-z]+\.?|[a-z]+\.? \d\d?(?:st|nd|rd|th)?),? \d{4})\.?$/i;
const LABELLED = [REVISED, WRITTEN, ""].map((label) => new RegExp(`^(?:${label})(?: on| ?at)? ?[:=]? ?(.+)`, "i"));
const OPENING_LINES = 10;
const LONGEST_DATELINE = 100;

/** What a text says of itself, and the text below its front matter. */
export function metadataOf(text: string): { title: string | null; date: string | null; body: string } {
  const matter = FRONT_MATTER.exec(text);
  const fields = matter?.[2] ?? "";
  const body = text.slice(matter?.[0].length ?? 0);
  const title = /^title[ \t]*[:=][ \t]*(["']?)([^\s>|].{0,299}?)\1[ \t]*$/m.exec(fields)?.[2];
  const opening = body.split(/\n+/, OPENING_LINES);
  return { title: title ?? leadingHeading(body), date: dateIn(fields.split("\n")) ?? dateIn(opening), body };
}

export function isDateline(line: string): boolean {
  return dateIn([line]) !== null;
}

/** A line that holds a date and at most a label. A date inside a sentence is about something else. */
function dateIn(lines: string[]): string | null {
  const plain = lines
    .filter((line) => line.length <= LONGEST_DATELINE)
    .map((line) =>
      line
        .replace(/[*_"']|^[-> ]+/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  for (const labelled of LABELLED) {
    const values = plain.map((line) => labelled.exec(line)?.[1] ?? "").filter((value) => ONLY_A_DATE.test(value));
    const date = values.map(dayOf).find(Boolean);
    if (date) return date;
  }
  return null;
}

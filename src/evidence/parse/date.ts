const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

const FORMS = [
  /^(?<year>\d{4})\s?[-/.년年]\s?(?<month>\d{1,2})\s?[-/.월月]\s?(?<day>\d{1,2})/,
  /^(?:D:)?(?<year>\d{4})(?<month>\d{2})(?<day>\d{2})/,
  /\b(?<day>\d{1,2})(?:st|nd|rd|th)? (?<month>[a-z]{3})[a-z]*\.?,? (?<year>\d{4})/i,
  /\b(?<month>[a-z]{3})[a-z]*\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})/i,
];

/** The day as it is written, whatever its time zone. A partial or ambiguous date, such as 03/04/2020, is null. */
export function dayOf(value: unknown): string | null {
  if (typeof value !== "string") return null;
  for (const form of FORMS) {
    const { year, month, day } = form.exec(value.trim().slice(0, 100))?.groups ?? {};
    // Years 1 and 1601 are the placeholders of common publishing tools.
    if (!year || !month || !day || Number(year) <= 1601) continue;
    const index = /\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.toLowerCase());
    const date = new Date(Date.UTC(Number(year), index, Number(day)));
    if (date.getUTCMonth() === index) return date.toISOString().slice(0, 10);
  }
  return null;
}

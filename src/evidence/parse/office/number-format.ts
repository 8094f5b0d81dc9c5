import { format, getFormatDateInfo, isDateFormat } from "numfmt";

/** The formats that a workbook names by number alone. Those of money depend on the reader's country. */
const BUILT_IN: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  17: "mmm yyyy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  32: "h:mm",
  33: "h:mm:ss",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
const DAYS_FROM_1900_TO_1904 = 1462;

export function builtInFormat(id = "0"): string {
  if (/^(?:[56]|3[78]|4[12])$/.test(id)) return "#,##0";
  if (/^(?:[78]|39|4[034])$/.test(id)) return "#,##0.00";
  return BUILT_IN[id] ?? (/^(?:1[456]|2[789]|3[01456]|5[0-8])$/.test(id) ? "yyyy-mm-dd" : "General");
}

const printers = new Map<string, { pattern: string; isDay: boolean }>();

/** A whole date is written with its year first, as 01/02/24 can be read in three ways. */
function printerOf(given: string) {
  const { year, month, day, hours, seconds } = isDateFormat(given)
    ? getFormatDateInfo(given)
    : ({} as Record<string, undefined>);
  const time = hours ? ` hh:mm${seconds ? ":ss" : ""}` : "";
  const printer = { pattern: month && day ? `yyyy-mm-dd${time}` : given, isDay: Boolean(year || month || day) };
  printers.set(given, printer);
  return printer;
}

/** A stored number as its cell shows it: 0.15 may be 15%, and 45352 a day. */
export function shown(stored: string, cellFormat: string, countsFrom1904 = false): string {
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  const plain = String(Number(number.toPrecision(15)));
  if (/^general$/i.test(cellFormat)) return plain;
  try {
    const { pattern, isDay } = printers.get(cellFormat) ?? printerOf(cellFormat);
    return format(pattern, number + (isDay && countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0), { overflow: plain }).trim();
  } catch {
    return plain;
  }
}

/** One row of the input, before its question is picked out. */
export interface SheetRecord {
  /** Where it starts in the file; null for a row that came from no line. */
  line: number | null;
  fields: Record<string, unknown>;
  /** Why it cannot be used: the cause, then the cure. */
  problem: string | null;
}

export interface Reading {
  records: Iterable<SheetRecord>;
  /** Lines of text above a table's header. */
  skipped?: number;
  /** What separates a table's cells. */
  delimiter?: string;
}

const NAMES = {
  question: /^(questions?|질문)[:*]?$/,
  answer: /^(answers?|정답)[:*]?$/,
  allOf: /^(all[ _-]?of|필수 ?항목)[:*]?$/,
};

export function isNamed(cell: string, name: keyof typeof NAMES): boolean {
  return NAMES[name].test(cell.normalize("NFKC").trim().toLowerCase());
}

/** The key under which a row holds its question or its answer, however it is spelt. */
export function fieldNamed(fields: Record<string, unknown>, name: keyof typeof NAMES): string | undefined {
  return Object.hasOwn(fields, name) ? name : Object.keys(fields).find((key) => isNamed(key, name));
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}

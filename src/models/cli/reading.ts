import { readFile } from "node:fs/promises";
import { parseJson } from "../../common/json.ts";

export async function readIfPresent(path: string): Promise<string> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
    throw error;
  }
}

/** Reads a CLI's settings file, which may hold comments. */
export async function readSettings(path: string): Promise<unknown> {
  const text = await readIfPresent(path);
  if (!text.trim()) return undefined;
  const { jsonrepair } = await import("jsonrepair");
  return JSON.parse(jsonrepair(text));
}

/** The events of a JSON Lines stream, by their `type`. Lines of other output are skipped. */
export function eventsOf(text: string): (type: string) => unknown[] {
  const events = text.split("\n").map((line) => parseJson(line));
  return (type) => events.filter((event) => at(event, "type") === type);
}

// The CLIs' formats change often, so each field is read on its own and a strange one counts as absent.
export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => fieldsOf(inner)[key], value);
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  return Object.values(fieldsOf(at(value, ...path)));
}

/** Adds up the named numbers over some usage records. */
export function sumOf(records: unknown[], ...keys: string[]): number {
  return records
    .flatMap((record) => keys.map((key) => at(record, key)))
    .reduce<number>((sum, value) => sum + (typeof value === "number" ? value : 0), 0);
}

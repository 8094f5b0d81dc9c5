/** Something that does not hold, and where: a path into the exported file. */
export interface Problem {
  place: string;
  fault: string;
}

const LONGEST_SHOWN = 80;

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function shown(value: unknown): string {
  if (isContainer(value)) return Array.isArray(value) ? "a list" : "an object";
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
}

/** Each leaf at which `found` is not `expected`. `origin` words where that comes from, as in "the rules give". */
export function differences(found: unknown, expected: unknown, place: string, origin: string): Problem[] {
  if (found === expected) return [];
  if (!isContainer(found) || !isContainer(expected) || Array.isArray(found) !== Array.isArray(expected))
    return [{ place, fault: `It says ${shown(found)}, but ${origin} ${shown(expected)}.` }];
  const own = (value: Record<string, unknown>, key: string) => (Object.hasOwn(value, key) ? value[key] : undefined);
  return [...new Set([...Object.keys(expected), ...Object.keys(found)])].flatMap((key) => {
    const step = Array.isArray(found) ? `[${key}]` : `${place && "."}${key.slice(0, LONGEST_SHOWN)}`;
    return differences(own(found, key), own(expected, key), place + step, origin);
  });
}

import { type Question, readQuestion } from "./question.ts";
import { type Reading, readLabel } from "./reading.ts";
import { readAlike } from "./sameness.ts";
import { conflict } from "./veto.ts";

export { CANNOT_TELL, FALSE_PREMISE, isAbstention } from "./reserved.ts";

function same(a: Reading, b: Reading, question: Question): boolean {
  return a.plain === b.plain || (readAlike(a, b, question) && !conflict(a, b, question));
}

/**
 * Whether two labels are certainly the same answer to the question. Symmetric, but not transitive.
 * All abstentions are one label here; a tally must not count them as agreement.
 */
export function sameLabel(a: string, b: string, question: string): boolean {
  const asked = readQuestion(question);
  return same(readLabel(a, asked), readLabel(b, asked), asked);
}

/** A veto on the clerk's merges. With the question, it also keeps apart the options that the question contrasts. */
export function certainlyDifferent(a: string, b: string, question = ""): boolean {
  const asked = readQuestion(question);
  return conflict(readLabel(a, asked), readLabel(b, asked), asked);
}

/** Best name first: a reserved label as such, then one that gives its unit, then the shortest. */
function byClarity(a: Reading, b: Reading): number {
  const rank = ({ label, fixed, terms }: Reading) => [
    Number(label !== fixed),
    Number(terms.length === 1 && terms[0]?.kind === "number" && !terms[0].unit),
    Number(/^\W?\.\d/.test(label)),
    label.length,
  ];
  const other = rank(b);
  const difference = rank(a)
    .map((value, index) => value - (other[index] ?? 0))
    .find(Boolean);
  return difference ?? (a.label < b.label ? -1 : 1);
}

/**
 * Groups the distinct labels that mean the same, by code and by the clerk's pairs, whatever the order of either.
 * The first member of a group is its best name. No group holds two labels that are certainly different.
 */
export function groupLabels(labels: string[], question: string, clerkPairs: [string, string][] = []): string[][] {
  const asked = readQuestion(question);
  const readings = [...new Set(labels)].map((label) => readLabel(label, asked)).sort(byClarity);
  const related = (test: typeof same) => {
    const table = new Map(readings.map((a) => [a, new Set(readings.filter((b) => test(a, b, asked)))]));
    return (a: Reading, b: Reading) => table.get(a)?.has(b) === true;
  };
  const [alike, opposed] = [related(same), related(conflict)];
  const groupOf = new Map(readings.map((reading) => [reading, [reading]]));
  const join = (a: Reading, b: Reading, fits: typeof alike) => {
    const [first = [], second = []] = [groupOf.get(a), groupOf.get(b)];
    if (first === second || !first.every((x) => second.every((y) => fits(x, y)))) return;
    const joined = [...first, ...second].sort(byClarity);
    for (const member of joined) groupOf.set(member, joined);
  };
  const pairs = readings.flatMap((a, index) => readings.slice(index + 1).map((b) => [a, b] as const));

  // A bare 5 beside both 5% and $5 could be either, so code gives it to neither.
  const torn = (a: Reading, b: Reading) => readings.some((rival) => alike(a, rival) && opposed(b, rival));
  for (const [a, b] of pairs) if (alike(a, b) && !torn(a, b) && !torn(b, a)) join(a, b, alike);

  const judged = new Set(clerkPairs.flatMap(([a, b]) => [JSON.stringify([a, b]), JSON.stringify([b, a])]));
  for (const [a, b] of pairs) if (judged.has(JSON.stringify([a.label, b.label]))) join(a, b, (x, y) => !opposed(x, y));

  return [...new Set(groupOf.values())].map((group) => group.map(({ label }) => label));
}

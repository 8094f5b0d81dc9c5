import type { Claim, Passage } from "../record/parts.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import { linkTo } from "./inert.ts";

export interface Citation {
  number: number;
  passage: Passage;
  source: Verdict["sources"][number];
}

/** As much of a citation as it takes to say where it is from. */
export interface Quoted {
  passage: Pick<Passage, "lines" | "snippet">;
  source: Omit<Citation["source"], "id">;
}

/** The passages to show beside a claim: those that bore it out, else those that it named. */
export function evidenceOf(claim: Claim): string[] {
  return claim.basis.length ? claim.basis : claim.passages;
}

/** The source's URL; for a file, `path:line` where the passage has lines, else its path. */
export function locationOf({ passage, source }: Quoted): string {
  return linkTo(source.location) ? source.location : (passage.lines ?? source.location);
}

/** Spaces out a `[1]` or a `[notes.md]` that a model typed, so that it cannot pass for a citation. `items[1]` is left alone. */
export function withoutFalseCitations(text: string): string {
  return text
    .replace(/(?<![\w\])])(?:\[\d+(?:–\d+)?\])+/g, (run) => run.replace(/\d+/g, " $& "))
    .replace(/(?<![\w\])])\[(?=[^\s\][]{1,80}(?:\.\p{L}|:\d))/gu, "[ ");
}

/** Ascending numbers as text has them, by the first of each run: three or more in a row are one range, as in "4–7". */
export function runsOf(numbers: number[]): Map<number, string> {
  const runs: number[][] = [];
  for (const number of numbers)
    if (runs.at(-1)?.at(-1) === number - 1) runs.at(-1)?.push(number);
    else runs.push([number]);
  return new Map(
    runs.flatMap((run) =>
      run
        .slice(0, run.length > 2 ? 1 : 2)
        .map((first) => [first, run.length > 2 ? `${first}–${run.at(-1)}` : `${first}`] as const),
    ),
  );
}

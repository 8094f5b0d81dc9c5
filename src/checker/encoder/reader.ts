import { overlap } from "../../evidence/text/terms.ts";
import type { Asker } from "../../prompts/task.ts";
import { oneLine } from "../../prompts/text.ts";
import type { Entailment } from "../../record/entailment.ts";
import type { Excerpt } from "../../record/evidence.ts";
import { withHeadingsRunIn } from "../../record/headings.ts";
import { bearingOf, LEVELS } from "../../referee/entailment.ts";
import { ClerkFailure, type Wording } from "../clerk.ts";

/** An encoder in the clerk's chair. */
export interface Reader {
  asker: Asker;
  model: string;
}

export interface Reading {
  scores: Entailment;
  /** The passages that it needs. */
  basis: Excerpt[];
}

/** A passage is needless if the rest, without it, keep this much of the reading's strength. */
const KEPT = 0.9;

/** Passages as one text. Their source's title and their headings say who "he" is, or call it a myth. */
export function premiseOf(wordings: Wording[]): string {
  const parts = wordings.map((wording, index) => {
    if (typeof wording === "string") return wording;
    const { title } = wording.origin;
    const isNewSource = title !== "" && title !== (wordings[index - 1] as Excerpt | undefined)?.origin?.title;
    return `${isNewSource ? `${title}. ` : ""}${withHeadingsRunIn(wording.text, title)}`;
  });
  return oneLine(parts.join(" ")).trim();
}

/**
 * The share of a statement's words that a text holds; all of them across scripts, where words cannot tell.
 * An encoder takes both texts to be about one thing, and so finds a contradiction in a text about another.
 */
export function sharedWords(text: string, statement: string): number {
  const isLatin = (words: string) =>
    (words.match(/\p{sc=Latin}/gu) ?? []).length * 2 >= (words.match(/\p{L}/gu) ?? []).length;
  return isLatin(text) === isLatin(statement) ? overlap(text, statement) : 1;
}

export async function read({ asker, model }: Reader, premise: Wording[], statement: string): Promise<Entailment> {
  const asked = await asker.entail(model, premiseOf(premise), statement);
  if (asked.value === null) throw new ClerkFailure(asked);
  return asked.value;
}

/** Reads passages together, since many a claim needs two, and then finds which of them the reading needs. */
export async function readTogether(
  reader: Reader,
  passages: Excerpt[],
  statement: string,
  least = LEVELS.likely,
): Promise<Reading> {
  const scores = await read(reader, passages, statement);
  const bearing = bearingOf(scores, least);
  if (bearing === "beside") return { scores, basis: [] };
  const side = bearing === "for" ? "entailed" : "contradicted";
  const suffices = async (some: Excerpt[]) => (await read(reader, some, statement))[side] >= KEPT * scores[side];
  // One passage is usually enough, and short readings are cheap.
  for (const passage of passages) if (await suffices([passage])) return { scores, basis: [passage] };
  let basis = passages;
  for (const passage of passages.toReversed()) {
    const rest = basis.filter((other) => other !== passage);
    if (rest.length > 1 && (await suffices(rest))) basis = rest;
  }
  return { scores, basis };
}

export function bySource<Item>(items: Item[], excerptOf: (item: Item) => Excerpt): Item[][] {
  const location = (item: Item) => excerptOf(item).origin.location;
  return [...new Set(items.map(location))].map((source) => items.filter((item) => location(item) === source));
}

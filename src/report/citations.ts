import type { Claim, Passage } from "../record/parts.ts";
import { byId } from "../record/state.ts";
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

/** By passage id, in the order of their numbers. */
export type Citations = ReadonlyMap<string, Citation>;

/** The passages to show beside a claim: those that bore it out, else those that it named. */
export function evidenceOf(claim: Claim): string[] {
  return claim.basis.length ? claim.basis : claim.passages;
}

/** Numbers every passage that a report shows, the answer's first, so that each format cites alike. */
export function numberCitations(verdict: Verdict): Citations {
  const ofClaims = (ids: (string | null | undefined)[]) =>
    ids.flatMap((id) => (id ? evidenceOf(byId(verdict.claims, id)) : []));
  const ids = new Set([
    ...verdict.sentences.flatMap((sentence) => sentence.passages),
    ...ofClaims([verdict.dissent?.claim, ...verdict.findings]),
    ...verdict.facts.map((fact) => fact.passage),
    ...ofClaims(verdict.conflicts.flatMap(({ target, claim, reply }) => [target, claim, reply?.claim])),
    ...ofClaims([...verdict.agreed, verdict.objection?.claim]),
  ]);
  return new Map(
    [...ids].map((id, index) => {
      const passage = byId(verdict.passages, id);
      return [id, { number: index + 1, passage, source: byId(verdict.sources, passage.source) }];
    }),
  );
}

/** The citations of these passages, each once and in order. */
export function citationsOf(citations: Citations, passageIds: string[]): Citation[] {
  return [...citations.values()].filter(({ passage }) => passageIds.includes(passage.id));
}

/** The source's URL; for a file, `path:line` where the passage has lines, else its path. */
export function locationOf({ passage, source }: Quoted): string {
  return linkTo(source.location) ? source.location : (passage.lines ?? source.location);
}

/** Spaces out a `[1]` that a model typed, so that it cannot pass for a citation. `items[1]` is left alone. */
export function withoutFalseCitations(text: string): string {
  return text.replace(/(?<![\w\])])(?:\[\d+\])+/g, (run) => run.replace(/\d+/g, " $& "));
}

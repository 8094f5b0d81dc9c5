import type { CheckedClaim, CheckReport } from "../result-schema.ts";

/** A blank line, or the line break before a heading, a list item or a table row. */
const BREAK = /\n(?=[ \t]*(?:\n|[#|>]|[-*+•] |\d{1,3}[.)] ))/;

/** A sentence with its claims, or the text between two such. */
export interface Stretch {
  text: string;
  claims: CheckedClaim[];
}

function stretchesOf({ document: { text }, claims }: CheckReport): Stretch[] {
  const stretches: Stretch[] = [];
  let reached = 0;
  for (const claim of claims) {
    if (claim.start < reached) stretches.at(-1)?.claims.push(claim);
    else {
      stretches.push({ text: text.slice(reached, claim.start), claims: [] }, { text: claim.wording, claims: [claim] });
      reached = claim.end;
    }
  }
  return [...stretches, { text: text.slice(reached), claims: [] }];
}

/** The whole document as paragraphs, each cut at the sentences that hold claims. */
export function annotatedParagraphs(report: CheckReport): Stretch[][] {
  const paragraphs: Stretch[][] = [[]];
  for (const { text, claims } of stretchesOf(report))
    for (const [index, part] of (claims.length > 0 ? [text] : text.split(BREAK)).entries()) {
      if (index > 0) paragraphs.push([]);
      const words = paragraphs.at(-1)?.length ? part : part.trimStart();
      if (words) paragraphs.at(-1)?.push({ text: words, claims });
    }
  return paragraphs.filter((stretches) => stretches.length > 0);
}

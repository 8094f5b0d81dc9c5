import type { Verdict } from "../record/verdict-schema.ts";
import { numberCitations } from "./citations.ts";
import type { Block } from "./document.ts";
import { labelsFor } from "./labels.ts";
import { agreed, drafts, objection, rounds, rulings, unresolved } from "./sections/debate.ts";
import { details } from "./sections/details.ts";
import { factBase, finalAnswer, findings, otherPassages } from "./sections/evidence.ts";
import { critique, mindChanges, proposals, tally } from "./sections/panel.ts";
import { opening, reprise, summary } from "./sections/summary.ts";

const BODIES = {
  colosseum: [
    findings,
    factBase,
    drafts,
    rounds,
    rulings,
    agreed,
    unresolved,
    objection,
    finalAnswer,
    otherPassages,
    details,
  ],
  panel: [findings, proposals, critique, mindChanges, tally, otherPassages, details],
};

/** The report on a verdict, ready for either printer. */
export function composeReport(verdict: Verdict, options: { brief: boolean; repeatAnswer: boolean }): Block[] {
  const report = { verdict, labels: labelsFor(verdict.lang), citations: numberCitations(verdict) };
  const body = options.brief ? [] : [...BODIES[verdict.protocol], ...(options.repeatAnswer ? [reprise] : [])];
  return [opening, summary, ...body].flatMap((write) => write(report));
}

import { RULES_VERSION } from "../referee/rules.ts";
import { inert } from "../report/inert.ts";
import type { Quotation } from "./online.ts";
import type { Verification } from "./verify.ts";

const MOST_SHOWN = 20;

function describeRecord({ id, ok, depth, rulesVersion, events, decisions, problems }: Verification): string[] {
  const more = problems.length - MOST_SHOWN;
  const recomputed = depth === "full" ? `, and ${decisions} decisions come out the same when recomputed` : "";
  return [
    ok ? `Run ${id} is intact: ${events} events match their hashes${recomputed}.` : `Run ${id} does NOT verify.`,
    ...problems.slice(0, MOST_SHOWN).map(({ place, fault }) => `  ${place}: ${fault}`),
    more > 0 && `  And ${more} more; --json lists them all.`,
    ok && depth === "quotations" && "Every quotation comes from a recorded search. The marks were not recomputed.",
    depth === "hashes" &&
      `It was decided under version ${rulesVersion} of the rules, and this is version ${RULES_VERSION}, so its events were checked by their hashes only.`,
    ok && "This detects edits, not forgery.",
  ].filter((line) => line !== false);
}

function describeQuotations(quotations: Quotation[]): string[] {
  const present = quotations.filter(({ status }) => status === "present").length;
  return [
    `${present} of ${quotations.length} quotations were found on their pages.`,
    ...quotations.map(
      ({ passage, status, location, reason }) =>
        `  ${passage.padEnd(4)} ${status.padEnd(10)} ${location}${reason ? ` (${reason})` : ""}`,
    ),
  ];
}

/** The result for a terminal, ending in a newline. */
export function describeVerification(verification: Verification, quotations: Quotation[] | undefined): string {
  const lines = [...describeRecord(verification), ...(quotations ? describeQuotations(quotations) : [])];
  return `${lines.map(inert).join("\n")}\n`;
}

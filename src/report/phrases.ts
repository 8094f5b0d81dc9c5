// What each format says about a part of the record, as plain text that still has to be escaped.
import { PROFILES, type ProtocolName } from "../protocols/registry.ts";
import { wordNote } from "../record/notes.ts";
import type { Attack, Claim, Conflict, Decision, Move, Objection, Retrial, RoundClose } from "../record/parts.ts";
import { byId } from "../record/state.ts";
import { CANNOT_TELL, FALSE_PREMISE } from "../referee/text/reserved.ts";
import type { Quoted } from "./citations.ts";
import { formatPercent } from "./format.ts";
import { type Labels, labelsFor } from "./labels.ts";

type Result = Pick<Decision, "outcome" | "stopReason"> & { protocol: ProtocolName };

export function describeEnding({ protocol, outcome, stopReason }: Result, { stop }: Labels): string {
  const agreed = ["consensus", "substantial-consensus", "remaining-seats-agree"].includes(stopReason);
  if (agreed && outcome === "conditional") return stop.overturned;
  if (!PROFILES[protocol].searches && (stopReason === "exhausted" || stopReason === "deadlock")) return stop.tallied;
  return stop[stopReason];
}

/** A null stance is an abstention. */
export function stanceName(stance: string | null, labels: Labels): string {
  if (stance === null || stance === CANNOT_TELL) return labels.stance.abstained;
  if (stance === FALSE_PREMISE) return labels.stance.falsePremise;
  const word = /^(yes|no|true|false)\.?$/i.exec(stance)?.[1]?.toLowerCase();
  return word ? labels.word[word as keyof Labels["word"]] : stance;
}

/** How a claim fared with the clerk. Reasoning that cites nothing was never a matter for sources. */
export function describeMark(claim: Claim, { mark }: Labels): string {
  return claim.kind === "reasoning" && claim.passages.length === 0 ? mark.reasoning : mark[claim.mark];
}

/** Why a claim no longer counts, whatever its mark. */
export function describeSetback({ withdrawn, ruledAgainst }: Claim, { mark }: Labels): string | null {
  return withdrawn ? mark.withdrawn : ruledAgainst ? mark.ruledAgainst : null;
}

export function describeAim({ aim, target, stance }: Attack, claims: Claim[], labels: Labels): string {
  if (target) return `“${byId(claims, target).text}”`;
  return labels.conflict[aim === "premise" ? "premise" : "stance"](stanceName(stance, labels));
}

/** Conflicts are known to the reader by their place in the record, from 1. */
export function conflictNumber(conflicts: Conflict[], id: string): number {
  return conflicts.findIndex((conflict) => conflict.id === id) + 1;
}

/** Who won, and whether the jury was split or corrected; without the judge's reason. */
export function describeRuling({ struck, ruling, reply }: Conflict, labels: Labels): string {
  const words = labels.conflict;
  if (struck) return words.struck;
  if (!ruling) return reply?.answer === "concede" ? words.conceded : words.unruled;
  const split = new Set(ruling.opinions).size > 1;
  return [labels.winner[ruling.winner], split && words.jurySplit, ruling.corrected && words.corrected]
    .filter(Boolean)
    .join(" ");
}

export function describeMove({ earned, from, to }: Move, who: string, labels: Labels): string {
  return labels.move[earned ? "earned" : "conformity"](who, stanceName(from, labels), stanceName(to, labels));
}

/** Convergence, open conflicts and independence. */
export function describeClose({ tally, openConflicts, independence }: RoundClose, { close }: Labels): string[] {
  return [
    close.convergence(formatPercent(tally.agreement)),
    close.open(openConflicts.length),
    close.independence(formatPercent(independence)),
  ];
}

export function describeRetrial({ kind, skipped }: Retrial, lang: string): string {
  const { retrial } = labelsFor(lang);
  return skipped ? retrial.skipped(retrial[kind], wordNote(skipped, lang)) : retrial.ran(retrial[kind]);
}

export function describeFate({ sustained, reason }: Objection, lang: string): string {
  return labelsFor(lang).objection[sustained ? "sustained" : "dismissed"](wordNote(reason, lang));
}

/** What the passages came to, counted by source too. */
export function describeFound(ids: string[], passages: { id: string; source: string }[], labels: Labels): string {
  const sources = new Set(ids.map((id) => byId(passages, id).source));
  return labels.amount.found(new Set(ids).size, sources.size);
}

/** A source's date, and how far it can be trusted. */
export function describeSource({ passage, source }: Quoted, { source: words }: Labels): string {
  if (source.kind !== "web") return [source.date, words[source.kind]].filter(Boolean).join(" · ");
  const date = source.date ?? `${words.undated}, ${words.retrieved(source.retrievedAt.slice(0, 10))}`;
  return `${date} · ${passage.snippet ? words.snippet : words[source.reliability]}`;
}

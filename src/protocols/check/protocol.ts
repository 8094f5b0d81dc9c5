import type { DocumentClaim } from "../../record/check-setup.ts";
import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import { redecideClerk } from "../../referee/marks.ts";
import { type Debate, warn } from "../debate.ts";
import type { Protocol } from "../protocol.ts";
import { styleOf } from "../styles/style.ts";
import { type Court, courtOf, inGroups, inOrder } from "./hearing.ts";
import { findClaims } from "./reading.ts";
import { checkEnding, checkSetupOf } from "./result.ts";
import { isContested, isFinal, notChecked } from "./rules/findings.ts";
import { debateClaim, type Judged, type Outcome, settle } from "./settling.ts";

const HEARINGS_AT_ONCE = 6;
const DEBATES_AT_ONCE = 2;

/** Records a finding for its claim, and for every repeat of that claim in the document. */
type Recorder = (judged: Judged) => void;

export const protocol: Protocol = { play, redecide: (_, event) => redecideClerk(event), summarise: checkEnding };

/** Checks a document: finds its claims, settles the plain ones by a search and the clerk, and debates the contested. */
async function play(check: Debate): Promise<Event> {
  const { state } = check;
  const court = courtOf(check);
  if (String(state.setup.search) === "wikipedia") warn(check, note("wikipedia-only"));

  const repeats = byStatement(await findClaims(check));
  const record: Recorder = ({ claim: { statement }, finding }) => {
    for (const claim of repeats.get(statement) ?? []) check.emit({ type: "claim-judged", claim, finding });
  };
  const known = new Map(checkSetupOf(state).known.findings.map(({ statement, finding }) => [statement, finding]));
  const fresh: DocumentClaim[] = [];
  for (const [claim] of repeats.values()) {
    const finding = known.get(claim.statement);
    if (finding) record({ claim, finding });
    else fresh.push(claim);
  }

  const settled = await settleAll(check, court, fresh, record);
  const contested = settled.filter(({ finding }) => isContested(finding));
  for (const group of inGroups(contested, DEBATES_AT_ONCE)) {
    if (state.spentLimit) break;
    await hear(group, (judged) => debateClaim(court, judged), record);
  }

  const { pieces, findings } = state.check;
  const isLeft = Object.values(findings).some((finding) => !isFinal(finding));
  if ((isLeft && (state.clerk !== null || state.spentLimit)) || pieces.some(({ claims }) => claims === null))
    warn(check, note("check-left"));
  return { type: "check-finished" };
}

function byStatement(claims: DocumentClaim[]) {
  const groups = new Map<string, [DocumentClaim, ...DocumentClaim[]]>();
  for (const claim of claims) {
    const group = groups.get(claim.statement);
    if (group) group.push(claim);
    else groups.set(claim.statement, [claim]);
  }
  return groups;
}

/** Holds hearings side by side, and records what comes of each in the order asked. */
async function hear<Item>(items: Item[], hold: (item: Item) => Promise<Outcome>, record: Recorder): Promise<Outcome> {
  const all: Outcome = { judged: [], hearings: [] };
  for await (const { judged, hearings } of inOrder(items, hold)) {
    for (const hearing of hearings) hearing.close();
    judged.forEach(record);
    all.judged.push(...judged);
    all.hearings.push(...hearings);
  }
  return all;
}

/** The first hearing sits alone, because it tests the clerk for the rest. They end when the budget or the clerk does. */
async function settleAll(check: Debate, court: Court, claims: DocumentClaim[], record: Recorder): Promise<Judged[]> {
  const batches = inGroups(claims, styleOf(check.state).claimsAHearing);
  const settled: Judged[] = [];
  let stop: "claim-no-budget" | "claim-clerk-away" | null = null;
  for (const group of [batches.slice(0, 1), ...inGroups(batches.slice(1), HEARINGS_AT_ONCE)]) {
    if (stop) {
      for (const claim of group.flat()) record({ claim, finding: notChecked(check.state.setup, stop) });
      continue;
    }
    const { judged, hearings } = await hear(group, (batch) => settle(court, batch), record);
    const reasons = judged.map(({ finding }) => finding.reason.code);
    if (hearings.some(({ state }) => state.spentLimit)) stop = "claim-no-budget";
    else if (reasons.length > 0 && reasons.every((reason) => reason === "claim-clerk-away")) stop = "claim-clerk-away";
    settled.push(...judged);
  }
  return settled;
}

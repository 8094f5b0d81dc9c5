import { z } from "zod";
import { CheckSetup, ClaimStatus, claimsIn, type DocumentClaim, Place, Quote } from "./check-setup.ts";
import { Origin } from "./evidence.ts";
import { wordNote } from "./notes.ts";
import { Usage } from "./parts.ts";
import { FORMAT_VERSION, languageOf, type State } from "./state.ts";
import { toVerdict } from "./verdict.ts";
import type { Verdict } from "./verdict-schema.ts";

const CheckedClaim = Place.extend({
  id: z.string(),
  /** The document's own sentence. */
  wording: z.string(),
  /** The claim as it was checked: self-contained, with its time words spelt out. */
  text: z.string(),
  status: ClaimStatus,
  reason: z.string(),
  /** Word for word from the record, those that contradict first. */
  quotes: z.array(Quote.omit({ origin: true }).extend({ source: Origin.omit({ sketch: true }) })),
  correction: z.string().nullable(),
  debate: z.object({ answer: z.string(), rounds: z.number(), reasons: z.array(z.string()) }).nullable(),
  /** The run that checked it: this one, or an earlier check of the same document. */
  run: z.string(),
});
export type CheckedClaim = z.infer<typeof CheckedClaim>;

/** What `check --json` prints, and what the library, the HTTP API and the MCP server return for a check. */
export const CheckReport = z.object({
  formatVersion: z.number(),
  id: z.string(),
  protocol: z.literal("check"),
  lang: z.string(),
  createdAt: z.string(),
  document: CheckSetup.shape.document,
  counts: z.record(ClaimStatus, z.number()),
  /** In the document's order. */
  claims: z.array(CheckedClaim),
  /** Stretches that no model read, so their claims are unknown. */
  unread: z.array(Place),
  warnings: z.array(z.string()),
  models: z.array(z.string()),
  clerk: z.string().nullable(),
  /** The search services, and the trusted documents. */
  searched: z.array(z.string()),
  usage: Usage,
  elapsedMs: z.number(),
});
export type CheckReport = z.infer<typeof CheckReport>;

export function checkSetupOf({ setup }: Pick<State, "setup">): CheckSetup {
  if (!setup.check) throw new Error(`Run ${setup.id} is a debate, not a check of a document.`);
  return setup.check;
}

export function toCheckedClaim(state: State, { id, place, statement }: DocumentClaim): CheckedClaim {
  const finding = state.check.findings[id];
  if (!finding) throw new Error(`The record has no finding for ${id}.`);
  const { status, reason, quotes, correction, debate, run } = finding;
  const lang = languageOf(state);
  return {
    id,
    ...place,
    wording: checkSetupOf(state).document.text.slice(place.start, place.end),
    text: statement,
    status,
    reason: wordNote(reason, lang),
    quotes: quotes.map(({ origin: { sketch: _, ...source }, ...quote }) => ({ ...quote, source })),
    correction,
    debate: debate && { ...debate, reasons: debate.reasons.map((note) => wordNote(note, lang)) },
    run,
  };
}

function countStatuses({ check }: State): CheckReport["counts"] {
  const counts = { refuted: 0, disputed: 0, unverified: 0, "not checked": 0, supported: 0 };
  for (const { status } of Object.values(check.findings)) counts[status]++;
  return counts;
}

function unreadPlaces({ check }: State): Place[] {
  const places: Place[] = [];
  for (const [index, { place, claims }] of check.pieces.entries()) {
    if (claims) continue;
    const open = check.pieces[index - 1]?.claims === null ? places.pop() : undefined;
    places.push(open ? { ...place, start: open.start, line: open.line } : place);
  }
  return places;
}

/** What a list of runs shows of a finished check: its worst mark, and its counts. */
export function checkEnding(state: State): { outcome: string; answer: string } {
  const found = Object.entries(countStatuses(state)).filter(([, count]) => count > 0);
  const worst = found.find(([status]) => status !== "supported")?.[0];
  return {
    outcome: worst ?? (unreadPlaces(state).length > 0 ? "not checked" : (found[0]?.[0] ?? "no claims")),
    answer: found.map(([status, count]) => `${count} ${status}`).join(", "),
  };
}

/** A finished check, read from its events alone. */
export function toCheckReport(state: State): CheckReport {
  const { setup } = state;
  const { document } = checkSetupOf(state);
  if (state.status !== "finished") throw new Error(`Check ${setup.id} has no report.`);
  const lang = languageOf(state);
  return {
    formatVersion: FORMAT_VERSION,
    id: setup.id,
    protocol: "check",
    lang,
    createdAt: state.startedAt,
    document,
    counts: countStatuses(state),
    claims: claimsIn(state.check).map((claim) => toCheckedClaim(state, claim)),
    unread: unreadPlaces(state),
    warnings: state.warnings.map((warning) => wordNote(warning, lang)),
    models: setup.models,
    clerk: state.clerk,
    searched: [...setup.recipients.queries, ...setup.sources, ...setup.attachments],
    usage: state.usage,
    elapsedMs: state.elapsedMs,
  };
}

/** What a finished run of either kind comes to. Its `protocol` tells which. */
export function toResult(state: State): Verdict | CheckReport {
  return state.setup.check ? toCheckReport(state) : toVerdict(state);
}

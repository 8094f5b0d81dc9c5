import type { Event } from "../../../record/events.ts";
import { languageOf, type State } from "../../../record/state.ts";
import { type Inline, styled } from "../../../report/document.ts";
import { claimsIn, toCheckedClaim } from "../result.ts";
import { statusSpan } from "./compose.ts";
import { checkLabelsFor } from "./labels.ts";

/** How many times the reading of a long document reports how far it is. */
const REPORTS = 10;

/** What a check says before anything is spent: that its claims are searched for, and where. */
export function checkOpening(state: State): string {
  const labels = checkLabelsFor(languageOf(state));
  const { queries } = state.setup.recipients;
  return queries.length > 0 ? labels.opening(queries.join(", ")) : labels.openingAtHome;
}

/** The progress lines for one of a check's own events, given the state after it. */
export function checkProgress(event: Event, state: State, clip: (text: string) => string): Inline[] {
  const lang = languageOf(state);
  const labels = checkLabelsFor(lang);
  if (event.type === "piece-read") {
    const { pieces } = state.check;
    if (pieces.length === event.pieces) return [labels.found(claimsIn(state.check).length)];
    const isDue = event.pieces > 2 && pieces.length % Math.ceil(event.pieces / REPORTS) === 0 && event.claims;
    return isDue ? [styled("faint", labels.read(pieces.length, event.pieces))] : [];
  }
  if (event.type !== "claim-judged" || event.finding.status === "not checked") return [];
  const { id, status, line, lastLine, text, correction } = toCheckedClaim(state, event.claim);
  return [
    [`${id} `, statusSpan(status, lang), styled("faint", ` · ${labels.lines(line, lastLine)} · `), clip(text)],
    ...(correction ? [styled("faint", `${id} ${labels.correction}: ${clip(correction)}`)] : []),
  ];
}

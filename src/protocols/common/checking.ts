import { pickControls } from "../../checker/controls.ts";
import { consultClerk, possibleClerks } from "../../checker/examine.ts";
import type { Event } from "../../record/events.ts";
import { note } from "../../record/notes.ts";
import type { Claim } from "../../record/parts.ts";
import { copyState, languageOf, type State } from "../../record/state.ts";
import { bearingBySide } from "../../referee/marks.ts";
import { type Debate, emitAll } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import { gatherUnchecked } from "./unchecked.ts";

/** Checks all that is unchecked in `state`. A model must pass the controls before its marks count. */
async function check(debate: Debate, key: string, state: State): Promise<Event[]> {
  const { checklist, record, isEmpty } = gatherUnchecked(state);
  if (isEmpty && (state.clerk !== null || possibleClerks(state).length === 0)) return [];
  const controls = pickControls(state.setup.seed, languageOf(state));
  const { readings, events, isLimited } = await consultClerk(debate, key, state, checklist, controls);
  if (!readings && !isLimited) events.push({ type: "warned", note: note("no-clerk") });
  // The clerk is not at fault when the budget runs out, but what it has not seen wins nothing.
  const bearing = (claim: Claim, stance: string) => (isLimited ? "beside" : bearingBySide(state, claim, stance));
  return [...events, record(readings, { mark: "unchecked", bearing })];
}

/**
 * Has the clerk check what was said so far while the next speaker works. Its findings are recorded afterwards,
 * whichever finishes first. `state` stands in for the debate's own when claims are to be checked afresh.
 * Among speakers who quote, the clerk goes first, since their turn needs it too.
 */
export async function besideClerk(
  debate: Debate,
  key: string,
  speak?: () => Promise<void>,
  state = copyState(debate.state),
) {
  const goesFirst = styleOf(state).quotes;
  const [events] = await Promise.all([check(debate, `clerk/${key}`, state), goesFirst || speak?.()]);
  emitAll(debate, events);
  if (goesFirst) await speak?.();
}

/** Guesses the clerk's pending findings, for a forecast: every cited claim holds for its side, or none does. */
export function assumeFindings(forecast: Debate, allHold: boolean): void {
  const { state } = forecast;
  const bearing = (claim: Claim, stance: string) => bearingBySide(state, claim, stance);
  forecast.emit(gatherUnchecked(state).record(null, { mark: allHold ? "supported" : "unchecked", bearing }));
}

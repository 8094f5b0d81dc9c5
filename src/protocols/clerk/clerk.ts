import { isSmall } from "../../models/model.ts";
import type { Event } from "../../record/events.ts";
import { type Note, note } from "../../record/notes.ts";
import type { Claim } from "../../record/parts.ts";
import { copyState, languageOf, type State } from "../../record/state.ts";
import { bearingBySide } from "../../referee/marks.ts";
import { CLERK_FAILS_AT_MISSES } from "../../referee/rules.ts";
import { understudies } from "../../referee/seating.ts";
import { type Debate, failureNote, warn } from "../debate.ts";
import { arguesByQuoting } from "../roles/sizes.ts";
import { ClerkFailure } from "./clerk-task.ts";
import { CONTROL_COUNT, pickControls } from "./controls.ts";
import { openDocket } from "./docket.ts";
import { examine } from "./examine.ts";

/** Checks all that is unchecked in `state`. A model must pass the controls before its marks count. */
async function check(debate: Debate, key: string, state: State): Promise<Event[]> {
  const { docket, record, isEmpty } = openDocket(state);
  const { seed } = state.setup;
  const waiting = understudies(state, state.setup.clerk).filter((model) => !state.formerClerks.includes(model));
  if (isEmpty && (state.clerk !== null || waiting.length === 0)) return [];

  const events: Event[] = [];
  const say = (warning: Note) => events.push({ type: "warned", note: warning });
  const bySide = {
    mark: "unchecked" as const,
    bearing: (claim: Claim, stance: string) => bearingBySide(state, claim, stance),
  };
  for (const model of new Set([...(state.clerk ? [state.clerk] : []), ...waiting])) {
    const controls = model === state.clerk ? null : pickControls(seed, languageOf(state));
    try {
      const findings = await examine({ debate, model }, key, docket, { seed, controls });
      const passed = findings.misses < CLERK_FAILS_AT_MISSES;
      const small = isSmall(debate.traits(model));
      if (controls)
        events.push({ type: "clerk-tested", model, misses: findings.misses, passed, ...(small && { small }) });
      if (passed) return [...events, record(findings, bySide)];
      say(note("clerk-failed", model, findings.misses, CONTROL_COUNT));
    } catch (error) {
      if (!(error instanceof ClerkFailure)) throw error;
      say(failureNote("clerk", error.asked));
      // The clerk is not at fault when the budget runs out, but what it has not seen wins nothing.
      if (error.asked.limit) return [...events, record(null, { mark: "unchecked", bearing: () => "beside" })];
      events.push({ type: "clerk-lost", model });
    }
  }
  say(note("no-clerk"));
  return [...events, record(null, bySide)];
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
  const goesFirst = arguesByQuoting(state);
  const [events] = await Promise.all([check(debate, `clerk/${key}`, state), goesFirst || speak?.()]);
  for (const event of events)
    if (event.type === "warned") warn(debate, event.note);
    else debate.emit(event);
  if (goesFirst) await speak?.();
}

/** Guesses the clerk's pending findings, for a forecast: every cited claim holds for its side, or none does. */
export function assumeFindings(forecast: Debate, allHold: boolean): void {
  const { state } = forecast;
  const bearing = (claim: Claim, stance: string) => bearingBySide(state, claim, stance);
  forecast.emit(openDocket(state).record(null, { mark: allHold ? "supported" : "unchecked", bearing }));
}

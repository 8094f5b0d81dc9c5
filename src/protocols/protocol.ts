import type { Event } from "../record/events.ts";
import type { State } from "../record/state.ts";
import type { Debate } from "./debate.ts";

export interface Protocol {
  /** Plays a run to its end, and returns its last event. */
  play(debate: Debate): Promise<Event>;
  /** For `verify`: the event that the rules would write from the state before it, or null if it is not theirs. */
  redecide(state: State, event: Event): Event | null;
  /** What a list of runs shows of a finished one. */
  summarise(state: State): { outcome: string; confidence: string | null; answer: string };
}

import { languageOf, type State } from "../../record/state.ts";
import { sameStance } from "../../referee/stances.ts";
import { LONGEST_QUERY } from "../common/passages.ts";
import type { Debate } from "../debate.ts";
import { styleOf } from "../styles/style.ts";

/**
 * What the devil's advocate asks a search service: the best argument against the stance, in its own holder's words.
 * Unlike the judge's draft, that is known early. Undefined where there is none, or it may not leave the machine.
 */
export function counterQuery(state: State, stance: string | null): string | undefined {
  const { setup, parse, drafts } = state;
  if (setup.guardQueries || setup.search.length === 0 || styleOf(state).guided) return undefined;
  const argued = drafts.filter(({ counter }) => counter);
  const draft = argued.find((one) => sameStance(state, one.stance, stance)) ?? argued[0];
  return draft && [...(parse?.keywords ?? []), draft.counter].join(" ").slice(0, LONGEST_QUERY).toWellFormed();
}

/** Has the advocate's pages waiting, in case the stance that leads the blind vote is the one that the judge writes for. */
export function foreseeCounterSearch(debate: Debate): void {
  const { state } = debate;
  const outward = counterQuery(state, state.blind?.leader ?? null);
  if (!outward) return;
  const query = { text: outward, outward, topics: state.parse?.keywords ?? [], lang: languageOf(state), limit: 1 };
  debate.lookAhead((forecast) => forecast.search("jury/advocate", query));
}

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Entry, Event } from "../../record/events.ts";
import { byId, languageOf, type State } from "../../record/state.ts";
import { toVerdict } from "../../record/verdict.ts";
import type { Verdict } from "../../record/verdict-schema.ts";
import { type Citations, evidenceOf, numberCitations } from "../citations.ts";
import { type Labels, labelsFor } from "../labels.ts";
import { type Words, wordsFor } from "./words.ts";

/** What every component is drawn from. */
export interface Scene {
  state: State;
  verdict: Verdict | null;
  /** The events that the state was derived from: those since the last resume. */
  events: Event[];
  /** More events are on their way. */
  live: boolean;
  citations: Citations;
  /** The language of the labels, which need not be the debate's. */
  lang: string;
  spokenLang: string;
  labels: Labels;
  words: Words;
}

/** The verdict's numbers, as in every other format, and then whatever else was cited. */
function numberAll(state: State, verdict: Verdict | null): Citations {
  const citations = new Map(verdict ? numberCitations(verdict) : []);
  for (const id of [...state.facts.map(({ passage }) => passage), ...state.claims.flatMap(evidenceOf)]) {
    if (citations.has(id)) continue;
    const passage = byId(state.passages, id);
    citations.set(id, { number: citations.size + 1, passage, source: byId(state.sources, passage.source) });
  }
  return citations;
}

export function setScene(state: State, entries: Entry[], { lang = languageOf(state), live = false } = {}): Scene {
  const events = entries.map(({ event }) => event);
  const verdict = state.decision ? toVerdict(state) : null;
  return {
    state,
    verdict,
    events: events.slice(events.findLastIndex(({ type }) => type === "resumed") + 1),
    live,
    citations: numberAll(state, verdict),
    lang,
    spokenLang: languageOf(state),
    labels: labelsFor(lang),
    words: wordsFor(lang),
  };
}

export const SceneContext = createContext<Scene | null>(null);

export function useScene(): Scene {
  const scene = useContext(SceneContext);
  if (!scene) throw new Error("A part of the report was drawn outside of a report.");
  return scene;
}

import type { Profile } from "../protocols/profile.ts";
import { PROFILES } from "../protocols/registry.ts";
import { withAddedSecrets } from "../record/added-secrets.ts";
import type { Entry, Event } from "../record/events.ts";
import type { Draft, Tally } from "../record/parts.ts";
import { languageOf, type State } from "../record/state.ts";
import { toVerdict } from "../record/verdict.ts";
import type { Verdict } from "../record/verdict-schema.ts";
import type { Citation } from "./citations.ts";
import type { Card } from "./document.ts";
import { type Words, wordsFor } from "./labels/words.ts";
import { type Labels, labelsFor } from "./labels.ts";

/** What a view is written from: a verdict, a journal at any stage, or both. */
export interface Scene {
  record: State | Verdict;
  verdict: Verdict | null;
  state: State | null;
  /** The events that the state was derived from: those since the last resume. */
  events: Event[];
  /** More events are on their way. */
  live: boolean;
  /** Null until the drafts are revealed. */
  blind: Tally["ballots"] | null;
  profile: Profile;
  /** The language of the labels, which need not be the debate's. */
  lang: string;
  labels: Labels;
  words: Words;
  /** A report that quotes no passages cites their places by name. */
  citesPlaces?: boolean;
  /** The shortest report is for acting on, and leaves out or puts last what would not change that. */
  isBrief?: boolean;
  /** By passage id, or by file. Both fill as the view is written, so it holds only what it cites. */
  citations: Map<string, Citation>;
  cards: Map<string, Card>;
}

function blank(lang: string) {
  return { lang, labels: labelsFor(lang), words: wordsFor(lang), citations: new Map(), cards: new Map() };
}

export function sceneOf(verdict: Verdict): Scene {
  const blind = verdict.seats.filter(({ votes }) => votes).map((seat) => ({ seat: seat.id, stance: seat.firstStance }));
  const journal = { state: null, events: [], live: false };
  return { ...blank(verdict.lang), ...journal, record: verdict, verdict, blind, profile: PROFILES[verdict.protocol] };
}

export function sceneOfRun(state: State, entries: Entry[], { lang = languageOf(state), live = false } = {}) {
  const events = entries.map(({ event }) => event);
  return {
    ...blank(lang),
    record: withAddedSecrets(state, lang),
    verdict: state.decision ? toVerdict(state, lang) : null,
    state,
    events: events.slice(events.findLastIndex(({ type }) => type === "resumed") + 1),
    live,
    blind: (state.decision?.blind ?? state.blind)?.ballots ?? null,
    profile: PROFILES[state.setup.protocol],
  } satisfies Scene;
}

/** Before the verdict, this is how the record shows that a question is open. */
export function hasNoStances(drafts: Draft[], blind: Tally["ballots"]): boolean {
  return drafts.some(({ shape }) => shape === "open") && blind.every(({ stance }) => stance === null);
}

export function isOpenShape({ verdict, record, blind }: Scene): boolean {
  return verdict ? verdict.shape === "open" : hasNoStances(record.drafts, blind ?? []);
}

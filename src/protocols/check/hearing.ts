import type { Query } from "../../evidence/evidence.ts";
import { sketchOf } from "../../evidence/text/sketch.ts";
import type { CheckSetup } from "../../record/check-setup.ts";
import type { Event } from "../../record/events.ts";
import { apply } from "../../record/fold.ts";
import type { NoteCode } from "../../record/notes.ts";
import type { Setup } from "../../record/parts.ts";
import { FORMAT_VERSION, initialState } from "../../record/state.ts";
import { type Debate, warn } from "../debate.ts";
import { checkSetupOf } from "./result.ts";
import { couldKnow } from "./rules/findings.ts";

/** How many times more excerpts are asked for when some may prove too old. */
const SPARE = 3;
/** The warnings of a hearing that concern the whole check. */
const SHARED: NoteCode[] = [
  "cost-spent",
  "time-spent",
  "job-failed",
  "seat-lost",
  "search-failed",
  "words-only",
  "clerk-failed",
];

/**
 * A part of a check with a small record of its own, so that the clerk and the debate work on it as they do on one
 * question, at a cost that does not grow with the document. Its steps are the check's: same journal, same budget.
 */
export interface Hearing extends Debate {
  /** The same hearing, with its searches held to sources that are dated from this day on, or not at all. */
  since(day: string | null): Debate;
  /** Hands the check its warnings, and what it learnt of the clerk. */
  close(): void;
}

export type Court = (key: string, matter?: Partial<Pick<Setup, "protocol" | "question" | "follows">>) => Hearing;

/** What no search may return. The empty location stands for the document's copies on the web. */
export function barredBy({ document, locations }: Omit<CheckSetup, "known">): Query["except"] {
  const sketch = sketchOf(document.text);
  return ["", ...locations].map((location) => ({ location, sketch }));
}

/** Opens hearings for a check. No search of theirs can return the document under check. */
export function courtOf(check: Debate): Court {
  const { check: _, intake: __, ...setup } = check.state.setup;
  const except = barredBy(checkSetupOf(check.state));

  return (prefix, matter = {}) => {
    const { startedAt: at, rulesVersion, clerk, formerClerks } = check.state;
    const start = { type: "started", formatVersion: FORMAT_VERSION, rulesVersion } as const;
    const blank = initialState({ at, event: { ...start, setup: { ...setup, ...matter } } });
    const state = { ...blank, clerk, formerClerks: [...formerClerks] };
    const events: Event[] = [];

    const since = (day: string | null): Debate => ({
      state,
      traits: check.traits,
      affordableTokens: check.affordableTokens,
      entail: check.entail,
      emit(event) {
        events.push(event);
        apply(state, { event, at });
      },
      ask: (key, model, task) => check.ask(`${prefix}/${key}`, model, task),
      async search(key, query) {
        const limit = day === null ? query.limit : query.limit * SPARE;
        const found = await check.search(`${prefix}/${key}`, { ...query, limit, except });
        return { ...found, excerpts: found.excerpts.filter((one) => couldKnow(one, day)).slice(0, query.limit) };
      },
      // A forecast buys speed with money, which the other claims need.
      lookAhead() {},
    });

    function close(): void {
      // One failed call must not cost a long document its only clerk: the next hearing asks it again.
      const keepsClerk = clerk !== null && state.clerk === null;
      for (const event of events) {
        const now = check.state;
        if (event.type === "limit-reached") check.emit(event);
        else if (event.type === "warned") {
          if (SHARED.includes(event.note.code) || (event.note.code === "no-clerk" && !keepsClerk))
            warn(check, event.note);
        } else if (event.type === "clerk-lost" || event.type === "clerk-tested") {
          const isOpen = now.clerk === null || (event.type === "clerk-lost" && now.clerk === event.model);
          const isNews = isOpen && !now.formerClerks.includes(event.model);
          if (isNews && !keepsClerk) check.emit(event);
        }
      }
    }

    return { ...since(null), since, close };
  };
}

/** Starts all the work at once, and gives its results in the order asked, each as soon as it can. */
export async function* inOrder<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const started = items.map(work);
  // When the run is stopped all of them reject, and only the first is awaited.
  for (const promise of started) promise.catch(() => {});
  for (const promise of started) yield await promise;
}

export function inGroups<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

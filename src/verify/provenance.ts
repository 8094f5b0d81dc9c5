import { materialExcerpts, materialHolds } from "../evidence/material.ts";
import type { Event, EventOf } from "../record/events.ts";
import type { Excerpt, Origin } from "../record/evidence.ts";
import { hashOf } from "../record/hash.ts";
import { byId, type State } from "../record/state.ts";
import { declaredStance } from "../referee/stances.ts";
import { CANNOT_TELL } from "../referee/text/labels.ts";
import type { Problem } from "./differences.ts";

const passageKey = ({ location, kind }: Origin, { text, lines, snippet }: Omit<Excerpt, "origin">) =>
  hashOf([location, kind, text, lines, snippet]);

/** What came into a run from outside, against which its quotations and ballots are held. */
export class Provenance {
  readonly #origins = new Set<string>();
  readonly #passages = new Set<string>();
  readonly #stancesSaid = new Set<string>();

  readonly #material: State["setup"]["material"];

  constructor({ setup, startedAt }: State) {
    this.#material = setup.material;
    this.#learn([...(setup.follows?.excerpts ?? []), ...materialExcerpts(setup.material, startedAt)]);
    this.#learn(setup.check?.known.findings.flatMap(({ finding }) => finding.quotes) ?? []);
  }

  #learn(excerpts: Excerpt[]): void {
    for (const excerpt of excerpts) {
      this.#origins.add(hashOf(excerpt.origin));
      this.#passages.add(passageKey(excerpt.origin, excerpt));
    }
  }

  #knows(excerpt: Excerpt): boolean {
    return this.#passages.has(passageKey(excerpt.origin, excerpt)) || materialHolds(this.#material, excerpt);
  }

  /** Takes the events in order, each with the state before it. */
  check(state: State, event: Event, place: string): Problem[] {
    switch (event.type) {
      case "searched":
        this.#learn(event.result.excerpts);
        return [];
      case "called": {
        // A turn's key ends in its seat.
        const { stance, shortAnswer } = (event.value ?? {}) as Record<string, unknown>;
        for (const label of [stance, shortAnswer]) this.#stancesSaid.add(hashOf([event.key.split("/").at(-1), label]));
        return [];
      }
      case "admitted":
        return this.#checkAdmitted(state, event, place);
      case "claim-judged":
        return event.finding.quotes.flatMap((quote, index) =>
          this.#knows(quote)
            ? []
            : { place: `${place}.finding.quotes[${index}]`, fault: "No search returned this quotation." },
        );
      case "drafted":
        return event.drafts.flatMap((draft, index) => this.#checkBallot(state, draft, `${place}.drafts[${index}]`));
      case "voted":
        return this.#checkBallot(state, event.vote, `${place}.vote`);
      default:
        return [];
    }
  }

  #checkAdmitted(state: State, { sources, passages }: EventOf<"admitted">, place: string): Problem[] {
    const known = [...state.sources, ...sources];
    const fault = (what: string) => `No search returned this ${what}, and the user's material does not hold it.`;
    return [
      ...sources.flatMap(({ id: _, ...origin }, index) =>
        this.#origins.has(hashOf(origin)) ? [] : { place: `${place}.sources[${index}]`, fault: fault("source") },
      ),
      ...passages.flatMap((passage, index) =>
        this.#knows({ ...passage, origin: byId(known, passage.source) })
          ? []
          : { place: `${place}.passages[${index}]`, fault: fault("passage") },
      ),
    ];
  }

  #checkBallot(state: State, { seat, stance }: { seat: string; stance: string }, place: string): Problem[] {
    const kept = declaredStance(state, byId(state.seats, seat)) ?? CANNOT_TELL;
    if (stance === kept || this.#stancesSaid.has(hashOf([seat, stance]))) return [];
    return [{ place: `${place}.stance`, fault: "No reply of this seat's holds that stance." }];
  }
}

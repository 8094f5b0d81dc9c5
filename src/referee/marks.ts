import type { Event, EventOf } from "../record/events.ts";
import type { Bearing, Claim, Mark } from "../record/parts.ts";
import { byId, columnsOf, DRAFT, type State, sourceOf } from "../record/state.ts";
import { CLERK_FAILS_AT_MISSES } from "./rules.ts";
import { sameStance, stanceName } from "./stances.ts";
import { claimsOf } from "./standing.ts";
import { checkFigures } from "./text/figure-check.ts";
import { flipsComparison, quotesWholeSentence } from "./text/quotes.ts";

export interface Marking {
  mark: Mark;
  basis: string[];
  figuresConfirmed?: boolean | undefined;
}

/** Repeating the material under review proves only that it says so, and that is for the clerk to see. */
function quotedPassages(state: State, { text, passages }: Claim): string[] {
  return passages.filter(
    (id) => sourceOf(state, id).kind !== "material" && quotesWholeSentence(text, byId(state.passages, id).text),
  );
}

function wasRetried({ passages, cited }: Claim): boolean {
  return passages.length > cited.length;
}

/** The mark that code can give by itself; null when it takes the clerk. */
export function markByCode(state: State, claim: Claim): Marking | null {
  const struck = state.conflicts.some((conflict) => conflict.struck && conflict.claim === claim.id);
  if (struck || claim.passages.length === 0)
    return { mark: claim.kind === "fact" ? "unsupported" : "unchecked", basis: [] };
  // The clerk reads what a retrial found even for a quotation, which may gain a better source by it.
  const basis = wasRetried(claim) ? [] : quotedPassages(state, claim);
  return basis.length > 0 ? { mark: "supported", basis } : null;
}

function wordsOf(state: State, ids: string[]): string[] {
  return ids.map((id) => byId(state.passages, id)).map(({ text, lines }) => `${text}\n${lines ?? ""}`);
}

const NUMBERED_ROWS = /^(?:#|No\.?|번호) \| /i;

/** How a fact's figures stand against some passages. A passage speaks within its source's title and date. */
export function figuresOf(state: State, { id, text }: Claim, ids: string[]) {
  const isNumbered = NUMBERED_ROWS.test(columnsOf(state, id) ?? "");
  const sources = [...new Set(ids.map((id) => sourceOf(state, id)))];
  return checkFigures(
    isNumbered ? text.replace(/^\d+\.? \| /, "") : text,
    [...wordsOf(state, ids), ...sources.map(({ title, date }) => `${title}\n${date ?? ""}`)],
    sources.length,
  );
}

/** A figure that conflicts overrules the clerk. One that is only absent needs the clerk's word for it. */
function misstates(state: State, claim: Claim, basis: string[], isConfirmed = false): boolean {
  if (claim.kind !== "fact") return flipsComparison(claim.text, wordsOf(state, basis));
  const { standing } = figuresOf(state, claim, basis);
  // A fault is shown by an input that its finder makes up.
  return standing === "conflicts" || (standing === "absent" && !isConfirmed && !claim.fault);
}

/** The clerk's mark, within what code knows: a quotation is supported, and figures must be those of the basis. */
export function capMark(state: State, claim: Claim, { mark, basis, figuresConfirmed }: Marking): Marking {
  const quoted = wasRetried(claim) ? quotedPassages(state, claim) : [];
  if (quoted.length > 0) {
    const gained = mark === "supported" ? basis.filter((id) => !misstates(state, claim, [id])) : [];
    return { mark: "supported", basis: [...new Set([...quoted, ...gained])] };
  }
  if (mark !== "supported") return { mark, basis: mark === "partial" || mark === "contradicted" ? basis : [] };
  return { mark: misstates(state, claim, basis, figuresConfirmed) ? "partial" : mark, basis };
}

/** What the clerk never read is unchecked, but a quotation stays supported. */
export function markWithoutClerk(state: State, claim: Claim): Marking {
  return capMark(state, claim, { mark: "unchecked", basis: [] });
}

/** With no clerk, a claim is taken to be on its speaker's side. */
export function bearingBySide(state: State, claim: Claim, stance: string): Bearing {
  if (stance === DRAFT) {
    const drafted = claimsOf(state, state.answers.at(-1)?.sentences ?? []).flatMap(({ cited }) => cited);
    const ownSide = state.claims.filter(({ side }) => sameStance(state, side, state.answers.at(-1)?.stance ?? null));
    const used = [...drafted, ...ownSide.flatMap(({ basis }) => basis)];
    // Quoting the draft's own evidence back at it is no objection.
    return claim.passages.some((id) => !used.includes(id)) ? "against" : "beside";
  }
  if (stanceName(state, claim.side) === null) return "beside";
  return sameStance(state, claim.side, stance) ? "for" : "against";
}

/** One wrong merge of labels is enough to fail: it would fake agreement. */
export function passesAsClerk({
  misses,
  wrongMerges,
}: Pick<EventOf<"clerk-tested">, "misses" | "wrongMerges">): boolean {
  return misses < CLERK_FAILS_AT_MISSES && !wrongMerges;
}

export function redecideClerk(event: Event): Event | null {
  return event.type === "clerk-tested" ? { ...event, passed: passesAsClerk(event) } : null;
}

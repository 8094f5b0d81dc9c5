import type { Checklist, Readings, SupportItem } from "../../checker/clerk.ts";
import { oneLine } from "../../prompts/text.ts";
import { inBlocks, isFraming } from "../../record/answer-text.ts";
import type { EventOf } from "../../record/events.ts";
import type { Bearing, Claim } from "../../record/parts.ts";
import { columnsOf, DRAFT, excerptFrom, type State } from "../../record/state.ts";
import { textOf } from "../../record/verdict.ts";
import { capMark, figuresOf, type Marking, markByCode, markWithoutClerk } from "../../referee/marks.ts";
import { allStances, doubtfulLabels, sameStance } from "../../referee/stances.ts";
import { claimsOf } from "../../referee/standing.ts";
import { splitSentences } from "../../referee/text/sentences.ts";
import { weighsPassages } from "../styles/weighing.ts";
import { inContext, wordingOf } from "./briefing.ts";
import { gatherUnpooled } from "./unpooled.ts";

type Checked = EventOf<"checked">;

const pairOf = (claim: Claim) => JSON.stringify([claim.text, claim.passages.toSorted()]);

/** What is known without asking: code's own mark, or the clerk's earlier one for the same claim and passages. */
function knownMark(state: State, claim: Claim): (Marking & { by: "code" | "clerk" }) | null {
  const own = markByCode(state, claim);
  if (own) return { ...own, by: "code" };
  const twin = state.claims.find((other) => other.markedBy === "clerk" && pairOf(other) === pairOf(claim));
  // The twin may have been reasoning, whose figures are not checked.
  return twin
    ? { ...capMark(state, claim, twin), by: "clerk", ...(twin.figuresConfirmed && { figuresConfirmed: true }) }
    : null;
}

function bearingFor(state: State, claim: Claim, stance: string) {
  return claim.bearings.find((entry) => sameStance(state, entry.stance, stance));
}

function knownBearing(state: State, claim: Claim, stance: string) {
  const twins = state.claims.filter(
    (other) => other.text === claim.text && inContext(state, other) === inContext(state, claim),
  );
  return twins.map((twin) => bearingFor(state, twin, stance)).find(Boolean);
}

/** What the asker says of their own case, without what they ask. */
function givensOf(question: string): string[] {
  const sentences = splitSentences(oneLine(question));
  return sentences.length > 1 ? sentences.filter((sentence) => !sentence.endsWith("?")) : [];
}

/** A table's row means something only under its columns' names. */
function withColumns(state: State, { id, text }: Claim): string {
  const columns = columnsOf(state, id);
  return columns ? `(A row under "${columns}") ${text}` : text;
}

const LONGEST_LEAD_IN = 160;

/** What a sentence of the latest answer leans on: the words before it or, for an item, those that open its list. */
function leadInTo(state: State, { id }: Claim): string | undefined {
  const { sentences = [], forms = [] } = state.answers.at(-1) ?? {};
  const at = sentences.indexOf(id);
  if (at < 1 || !forms[at] || forms[at] === "row") return undefined;
  const isItem = forms[at] === "item" || forms[at] === "step";
  const listStart = (inBlocks(forms.slice(0, at + 1).map((form, index) => ({ form, index }))).at(-1)?.sentences ??
    [])[0];
  const [before] = claimsOf(state, [sentences[(isItem && listStart ? listStart.index : at) - 1] ?? null]);
  return before?.text.slice(-LONGEST_LEAD_IN).toWellFormed();
}

/** Everything in the state that has not been checked yet: what to ask, and how to record the answer. */
export function gatherUnchecked(state: State) {
  const unmarked = state.claims
    .filter((claim) => claim.markedBy === null)
    .map((claim) => ({ claim, known: knownMark(state, claim) }));
  const items = new Map<string, SupportItem>();
  for (const { claim, known } of unmarked)
    if (!known)
      items.set(pairOf(claim), {
        claim: withColumns(state, claim),
        follows: leadInTo(state, claim),
        passages: claim.passages.toSorted().map((id) => excerptFrom(state, id)),
        // A document's claims are put as reasoning only to spare their dates the check on figures.
        isInference: claim.kind === "reasoning" && claim.speaker !== "document",
        figures: claim.kind === "fact" && !claim.fault ? figuresOf(state, claim, claim.passages).figures : [],
      });

  // Only a claim that may yet stand can bear on anything; the judge's are read too, in case they undercut the answer.
  const framing = state.answers.flatMap(({ sentences, forms }) => sentences.filter((_, at) => isFraming(forms?.[at])));
  const matters = (claim: Claim) => {
    if (framing.includes(claim.id)) return false;
    const known = unmarked.find((entry) => entry.claim === claim)?.known;
    if (weighsPassages(state) && (known?.by ?? claim.markedBy) === "code") return false;
    const mark = known?.mark ?? (claim.markedBy ? claim.mark : "supported");
    return !state.parse?.selfContained && !claim.withdrawn && (mark === "supported" || claim.speaker === "judge");
  };
  const cells = state.claims
    .filter(matters)
    .flatMap((claim) =>
      [...allStances(state), ...(claim.speaker === "advocate" ? [DRAFT] : [])]
        .filter((stance) => !bearingFor(state, claim, stance))
        .map((stance) => ({ claim, stance, known: knownBearing(state, claim, stance) })),
    );
  const open = cells.filter(({ known }) => !known);
  const stances = [...new Set(open.map(({ stance }) => stance))];
  const weighed = new Map(open.map(({ claim }) => [inContext(state, claim), wordingOf(state, claim)]));
  const pairs = doubtfulLabels(state);

  const pool = gatherUnpooled(state);
  const checklist: Checklist = {
    question: state.setup.question,
    support: [...items.values()],
    givens: givensOf(state.setup.question),
    stances: stances.map((stance) =>
      stance === DRAFT ? textOf(state, state.answers.at(-1)?.sentences ?? []) : stance,
    ),
    answers: allStances(state),
    claims: [...weighed.values()],
    pairs,
    pool: { question: state.setup.question, claims: pool.texts, known: pool.known },
  };

  function mark(claim: Claim, readings: Readings | null, assumed: "supported" | "unchecked") {
    const item = items.get(pairOf(claim));
    const found = item && readings?.support[checklist.support.indexOf(item)];
    if (!found && assumed === "supported")
      return { mark: assumed, basis: claim.passages.toSorted(), by: "code" as const };
    if (!found) return { ...markWithoutClerk(state, claim), by: "code" as const };
    const basis = claim.passages.toSorted().filter((_, position) => found.basis.includes(position));
    return {
      ...capMark(state, claim, { ...found, basis }),
      by: "clerk" as const,
      ...(found.flaw && { flaw: found.flaw }),
      ...(found.figuresConfirmed && { figuresConfirmed: true }),
      ...(found.scores && { scores: found.scores }),
    };
  }

  /** With no readings, what the clerk would have said is filled in from `otherwise`. */
  function record(
    readings: Readings | null,
    otherwise: { mark: "supported" | "unchecked"; bearing(claim: Claim, stance: string): Bearing },
  ): Checked {
    return {
      type: "checked",
      marks: unmarked.map(({ claim, known }) => ({
        claim: claim.id,
        passages: claim.passages,
        ...(known ?? mark(claim, readings, otherwise.mark)),
      })),
      bearings: cells.map(({ claim, stance, known }) => {
        const cell = <Value>(table?: Value[][]) =>
          table?.[[...weighed.keys()].indexOf(inContext(state, claim))]?.[stances.indexOf(stance)];
        const scores = known ? known.scores : cell(readings?.scores);
        const bearing = known?.bearing ?? cell(readings?.bearings) ?? otherwise.bearing(claim, stance);
        return { claim: claim.id, stance, bearing, ...(scores && { scores }) };
      }),
      labels: pairs.map(([a, b], index) => ({
        a,
        b,
        same: readings?.same[index] ?? false,
        ...(readings?.compatible?.[index] && { compatible: true }),
      })),
      ...pool.record(readings?.pooling),
    };
  }

  return { checklist, record, isEmpty: unmarked.length + cells.length + pairs.length + pool.texts.length === 0 };
}

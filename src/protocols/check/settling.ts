import { failureEvents } from "../../prompts/task.ts";
import type { DocumentClaim, Finding } from "../../record/check-setup.ts";
import { Outage, RunError } from "../../record/errors.ts";
import { note } from "../../record/notes.ts";
import type { Statement } from "../../record/parts.ts";
import { byId, languageOf } from "../../record/state.ts";
import { understudies } from "../../referee/seating.ts";
import { claimsOf } from "../../referee/standing.ts";
import { plainText } from "../../referee/text/quotes.ts";
import { protocol as colosseum } from "../colosseum/protocol.ts";
import { describePassage } from "../common/briefing.ts";
import { besideClerk } from "../common/checking.ts";
import { admit, LONGEST_QUERY } from "../common/passages.ts";
import { withoutTypedCitations } from "../common/turns.ts";
import { askInTurn, type Debate, emitAll, warn } from "../debate.ts";
import { styleOf } from "../styles/style.ts";
import type { Court, Hearing } from "./hearing.ts";
import { afterDebate, type Gap, weighReadings, withCorrection } from "./rules/findings.ts";
import { correctionTask } from "./tasks.ts";

export interface Judged {
  claim: DocumentClaim;
  finding: Finding;
}

/** What came of some claims, and the hearings that are to be closed when it is recorded. */
export interface Outcome {
  judged: Judged[];
  hearings: Hearing[];
}

function putToClerk(hearing: Debate, text: string, kind: Statement["kind"], cited: string[]): string {
  const id = `C${hearing.state.claims.length + 1}`;
  hearing.emit({ type: "claimed", claim: { id, speaker: "document", round: 0, text, kind, cited, side: null } });
  return id;
}

function searchFor(hearing: Hearing, { id, text, topic, since }: DocumentClaim) {
  const query = plainText(text).includes(plainText(topic)) ? text : `${topic} ${text}`;
  return hearing.since(since).search(id, {
    text: query,
    outward: query.slice(0, LONGEST_QUERY).toWellFormed(),
    topics: topic ? [topic] : [],
    lang: languageOf(hearing.state),
    limit: styleOf(hearing.state).passagesAClaim,
  });
}

/** Has a correction written for each refuted claim, and keeps those that the clerk finds supported. */
async function correct(hearing: Hearing, judged: Judged[]): Promise<Judged[]> {
  const { state } = hearing;
  const drafts = await Promise.all(
    judged.map(async ({ claim, finding }) => {
      if (finding.status !== "refuted") return null;
      const cited = admit(
        hearing,
        finding.quotes.filter(({ says }) => says === "contradicts").map(({ says: _, ...excerpt }) => excerpt),
      );
      const passages = cited.map((id) => describePassage(state, id));
      const writers = understudies(state, state.clerk);
      const asked = await askInTurn(hearing, `correction/${claim.id}`, writers, () =>
        correctionTask(claim.text, passages),
      );
      return { ...asked, cited, wrong: claim.text };
    }),
  );
  const ids = drafts.map((draft) => {
    for (const failure of draft?.failures ?? []) emitAll(hearing, failureEvents("corrector", failure));
    if (!draft?.value || plainText(draft.value.correction) === plainText(draft.wrong)) return null;
    return putToClerk(hearing, withoutTypedCitations(state, draft.value.correction), "fact", draft.cited);
  });
  if (ids.some(Boolean)) await besideClerk(hearing, "corrections");
  return judged.map(({ claim, finding }, index) => ({
    claim,
    finding: withCorrection(state, finding, claimsOf(state, [ids[index]])[0]),
  }));
}

/** Searches for each claim, and has the clerk read it against each source apart, so that a disagreement shows. */
export async function settle(court: Court, claims: DocumentClaim[]): Promise<Outcome> {
  const hearing = court(`settle/${claims[0]?.id}`);
  const { state } = hearing;
  const hadClerk = state.clerk !== null;
  const searched = await Promise.all(claims.map(async (claim) => ({ claim, ...(await searchFor(hearing, claim)) })));
  const cases = searched.map(({ claim, excerpts, failures, wordsOnly }) => {
    if (wordsOnly) warn(hearing, note("words-only"));
    for (const failure of failures) warn(hearing, note("search-failed", failure));
    const passages = admit(hearing, excerpts);
    const sourceOf = (id: string) => byId(state.passages, id).source;
    // Put as reasoning, since the days that code spelt out are not figures for a source to state. The referee
    // holds the claim's own figures to its passages afterwards.
    const readings = [...new Set(passages.map(sourceOf))].map((source) =>
      putToClerk(
        hearing,
        claim.statement,
        "reasoning",
        passages.filter((id) => sourceOf(id) === source),
      ),
    );
    return { claim, readings, searchFailed: failures.length > 0 };
  });

  await besideClerk(hearing, "readings");
  const absent: Gap = hadClerk ? "claim-clerk-away" : "claim-no-clerk";
  const gap = state.spentLimit ? "claim-no-budget" : state.clerk === null ? absent : null;
  const judged = cases.map(({ claim, readings, searchFailed }) => ({
    claim,
    finding: weighReadings(state, claim, claimsOf(state, readings), { gap, searchFailed }),
  }));
  return { judged: await correct(hearing, judged), hearings: [hearing] };
}

/** Debates a claim on which the sources disagree, with both sides' passages in the fact base. */
export async function debateClaim(court: Court, { claim, finding }: Judged): Promise<Outcome> {
  const excerpts = finding.quotes.map(({ says: _, ...excerpt }) => excerpt);
  const debate = court(`debate/${claim.id}`, {
    protocol: "colosseum",
    question: `True or false: ${claim.statement}`,
    follows: { id: finding.run, question: claim.statement, answer: "The sources disagree.", excerpts },
  });
  const aftermath = court(`debated/${claim.id}`);
  try {
    debate.emit(await colosseum.play(debate.since(claim.since)));
  } catch (error) {
    // A debate that cannot be held leaves its claim disputed, and its warnings say why.
    if (!(error instanceof RunError) || error instanceof Outage || debate.state.warnings.length === 0) throw error;
  }
  const judged = await correct(aftermath, [{ claim, finding: afterDebate(finding, debate.state) }]);
  return { judged, hearings: [debate, aftermath] };
}

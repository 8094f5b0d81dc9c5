import type { Attempt, StoredRun } from "../batch/job.ts";
import type { Entry } from "../record/events.ts";
import { fold } from "../record/fold.ts";
import type { Usage } from "../record/parts.ts";
import { byId, noUsage, type State } from "../record/state.ts";
import { toVerdict } from "../record/verdict.ts";
import { CANNOT_TELL } from "../referee/text/labels.ts";
import type { Ballot, Marker } from "./marking.ts";
import type { DebateTrial, Spending, Trial } from "./report/evaluation.ts";

/** Its answer is a text, with no stance. */
export function isOpen(state: State | undefined): boolean {
  return state?.decision?.outcome === "decided" && state.decision.stance === null;
}

export function spendingOf({ calls, inputTokens, outputTokens, costUsd }: Usage, ms: number): Spending {
  return { calls, tokens: inputTokens + outputTokens, costUsd, ms };
}

export function trialOf(ballots: Ballot[], mark: Marker, spending: Spending): Trial {
  return { ...mark(ballots), failed: ballots.length === 0, ...spending };
}

/** A run as far as its first event of a type, or all of it. */
export function upTo(entries: Entry[], type: Entry["event"]["type"]): Entry[] {
  const end = entries.findIndex(({ event }) => event.type === type);
  return end < 0 ? entries : entries.slice(0, end + 1);
}

/** The vote of a run's blind drafts, with what the run had spent by then. */
export function blindVote(run: StoredRun | null, mark: Marker): Trial {
  if (!run) return trialOf([], mark, spendingOf(noUsage(), 0));
  const { decision, blind } = run.state;
  const { usage, elapsedMs, drafts, claims } = fold(upTo(run.entries, "revealed"));
  // The decision's tally has the clerk's merges of labels, so the vote gains from them as the verdict does.
  const ballots = ((decision?.blind ?? blind)?.ballots ?? []).map(({ seat, stance }) => ({
    stance: stance ?? CANNOT_TELL,
    sentences: drafts
      .filter((draft) => draft.seat === seat)
      .flatMap((draft) => [draft.position, ...draft.claims.map((id) => byId(claims, id).text)]),
  }));
  return trialOf(ballots, mark, spendingOf(usage, elapsedMs));
}

export function debateTrial(attempt: Attempt, mark: Marker): DebateTrial {
  const state = attempt.run?.state;
  const decision = state?.decision;
  const sentences = state && decision ? toVerdict(state).sentences.map(({ text }) => text) : [];
  const given = { stance: decision?.stance ?? null, sentences };
  const isUnverified = decision?.outcome === "unverified";
  const ballots = isUnverified
    ? [{ stance: CANNOT_TELL, sentences: [] }]
    : decision?.outcome === "decided"
      ? [given]
      : [];
  const leans = isUnverified && (given.stance !== null || isOpen(state));
  return {
    ...trialOf(ballots, mark, spendingOf(state?.usage ?? noUsage(), state?.elapsedMs ?? 0)),
    failed: !decision,
    id: state?.setup.id ?? null,
    error: attempt.status === "done" ? null : attempt.error,
    outcome: decision?.outcome ?? null,
    level: decision?.level ?? null,
    leaning: leans ? { stance: given.stance, right: mark([given]).right } : null,
    blind: {
      right: blindVote(attempt.run, mark).right,
      unanimous: (decision?.blind ?? state?.blind)?.agreement === 100,
    },
  };
}

import type { Attempt, StoredRun } from "../batch/job.ts";
import type { Entry } from "../record/events.ts";
import { fold } from "../record/fold.ts";
import type { Usage } from "../record/parts.ts";
import { noUsage } from "../record/state.ts";
import { CANNOT_TELL, sameLabel } from "../referee/text/labels.ts";
import { plurality } from "./methods.ts";
import type { DebateTrial, Spending, Trial } from "./report/evaluation.ts";

/** Whether a stance is one of a question's known answers. */
export type Marker = (stance: string | null) => boolean;

export function markerFor(question: string, answers: string[]): Marker {
  return (stance) => stance !== null && answers.some((answer) => sameLabel(stance, answer, question));
}

export function spendingOf({ calls, inputTokens, outputTokens, costUsd }: Usage, ms: number): Spending {
  return { calls, tokens: inputTokens + outputTokens, costUsd, ms };
}

export function trialOf(stance: string | null, isRight: Marker, spending: Spending): Trial {
  return { stance, right: isRight(stance), failed: stance === null, ...spending };
}

/** A run as far as its first event of a type, or all of it. */
export function upTo(entries: Entry[], type: Entry["event"]["type"]): Entry[] {
  const end = entries.findIndex(({ event }) => event.type === type);
  return end < 0 ? entries : entries.slice(0, end + 1);
}

/** The vote of a run's blind drafts, with what the run had spent by then. */
export function blindVote(run: StoredRun | null, isRight: Marker): Trial {
  if (!run) return trialOf(null, isRight, spendingOf(noUsage(), 0));
  const { decision, blind, setup } = run.state;
  // The decision's tally has the clerk's merges of labels, so the vote gains from them as the verdict does.
  const ballots = (decision?.blind ?? blind)?.ballots.map(({ stance }) => stance ?? CANNOT_TELL) ?? [];
  const { usage, elapsedMs } = fold(upTo(run.entries, "revealed"));
  return trialOf(plurality(ballots, setup.question), isRight, spendingOf(usage, elapsedMs));
}

export function debateTrial(attempt: Attempt, isRight: Marker): DebateTrial {
  const state = attempt.run?.state;
  const decision = state?.decision;
  const isUnverified = decision?.outcome === "unverified";
  const stance = isUnverified ? CANNOT_TELL : (decision?.stance ?? null);
  return {
    ...trialOf(stance, isRight, spendingOf(state?.usage ?? noUsage(), state?.elapsedMs ?? 0)),
    failed: !decision,
    id: state?.setup.id ?? null,
    error: attempt.status === "done" ? null : attempt.error,
    outcome: decision?.outcome ?? null,
    level: decision?.level ?? null,
    leaning: isUnverified && decision.stance ? { stance: decision.stance, right: isRight(decision.stance) } : null,
    blind: {
      right: blindVote(attempt.run, isRight).right,
      unanimous: (decision?.blind ?? state?.blind)?.agreement === 100,
    },
  };
}

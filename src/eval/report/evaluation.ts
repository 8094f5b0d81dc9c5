import type { QuestionProtocol } from "../../protocols/registry.ts";
import type { Level, Outcome } from "../../record/parts.ts";

export const BASELINES = ["one-call", "blind-vote", "equal-vote"] as const;
export type Baseline = (typeof BASELINES)[number];
export type MethodName = QuestionProtocol | Baseline;

/** A share from 0 to 1, with its 95% interval. Of nothing, the share is null and the interval is all of it. */
export interface Rate {
  count: number;
  of: number;
  share: number | null;
  low: number;
  high: number;
}

/** One method's accuracy less another's, on the same questions, with its 95% interval. */
export interface Difference {
  against: Baseline;
  estimate: number;
  low: number;
  high: number;
  shows: "gain" | "loss" | "nothing";
}

export interface Spending {
  calls: number;
  tokens: number;
  /** Null when a price is unknown, or a subscription pays. */
  costUsd: number | null;
  ms: number;
}

export interface Mark {
  /** Null when it failed, or gave an open or a conditional answer. */
  stance: string | null;
  right: boolean;
  /** Only for a question with items that must all be in the answer. */
  items?: { found: number; of: number };
}

/** What one method made of one question. */
export interface Trial extends Mark, Spending {
  failed: boolean;
}

export interface DebateTrial extends Trial {
  id: string | null;
  error: string | null;
  outcome: Outcome | null;
  level: Level | null;
  /** The stance of an `unverified` outcome, which is null for an open answer. */
  leaning: { stance: string | null; right: boolean } | null;
  blind: { right: boolean; unanimous: boolean };
}

export interface ScoredQuestion {
  row: number;
  question: string;
  answers: string[];
  allOf: string[];
  protocols: Partial<Record<QuestionProtocol, DebateTrial>>;
  baselines: Record<Baseline, Trial>;
}

export interface MethodScore<Name extends MethodName = MethodName> {
  name: Name;
  accuracy: Rate;
  /** Of the items of all the questions that list any, those that its answers hold. */
  items: { found: number; of: number };
  failed: number;
  /** For one question, on average. */
  mean: Spending;
}

export interface ProtocolScore extends MethodScore<QuestionProtocol> {
  difference: Difference;
  /** `unverified` outcomes that lean somewhere: how often the leaning is right, and the score if it counted. */
  leanings: { right: Rate; accuracy: Rate; difference: Difference };
  /** Of all questions, the decided answers at each level; and how many of those are wrong. */
  levels: { level: Level; coverage: Rate; errors: Rate }[];
  unanimousBlind: { coverage: Rate; errors: Rate };
  /** Verdicts that are conditional or unverified. */
  undecided: number;
  /** From the protocol's own blind vote to its verdict. */
  changes: { wrongToRight: number; rightToWrong: number; rightToUndecided: number };
}

/** What `colosseum eval --json` prints. */
export interface Evaluation {
  models: string[];
  /** Whether the baselines had passages to read. */
  searched: boolean;
  /** The protocol whose opening, drafts and size the baselines take. */
  reference: QuestionProtocol;
  protocols: ProtocolScore[];
  baselines: MethodScore<Baseline>[];
  /** Rows that are in no figure. */
  leftOut: { row: number; line: number | null; status: "invalid" | "not-run"; error: string }[];
  questions: ScoredQuestion[];
}
